"""Stage three: one log-linear model that fills each role with a span or with nothing.

    p(s | x, t, f, r) = exp(psi . h(x, t, f, r, s)) / Z

A feature in h is a property of the span paired with a key of the role. The empty span scores 0.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from math import exp
from typing import NamedTuple

import numpy as np
from spacy.util import minibatch

from ...linear import Choices, Gradient
from ..lexicon import Lexicon
from ..types import Annotation, Role
from .candidates import Candidates, SpanAtoms, Spans, fillers
from .columns import Columns
from .hashing import code, extract, gradient, score

TEMPLATES = {
    "basic": (
        # Gildea and Jurafsky's: position, path, voice, head word, phrase type, governing category.
        "position voice", "path", "path voice", "route voice", "lemma", "content_lemma",
        "position pos", "dep position", "descent position voice", "route target_lemma voice",
        # Where the span's edges lie.
        "position cut", "route cut", "position distance", "size position", "first_word",
        "last_word",
        "first_tag position", "last_tag position", "before_word position", "after_word position",
        "before_tag first_tag", "last_tag after_tag", "position within_left within_right",
        "position length",
        # What kind of phrase it is, and how it suits this target.
        "tag dep", "content_tag content_shape", "marker_word dep tag", "route valency",
        "route top_lemma", "route target_tag target_dep", "position target_pos cut",
        "position target_lemma", "target_lemma lemma", "route lemma", "route particle_word",
        "position distance target_pos pos", "first_word position voice",
        "source", "source position", "source route", "source position target_lemma",
    ),
    "ontology": (
        "content_category", "content_types", "content_types route voice",
        "content_category descent position", "content_category first_word",
    ),
    "distributional": (
        "content_coarse", "content_medium", "content_fine", "content_coarse descent position",
        "target_medium route",
    ),
}  # fmt: skip
# Added to a span's log odds, so that a role is filled at odds of 3 to 10, where F1 was highest.
_FILL_BIAS = 1.2


class RoleExample(NamedTuple):
    """A gold frame to learn from, with its candidates and their features."""

    gold: Annotation
    spans: Spans
    features: np.ndarray
    weight: float = 1.0


class RoleKeys(NamedTuple):
    """A frame's roles, their keys, and a matrix of which key belongs to which role."""

    roles: list[str]
    keys: np.ndarray
    membership: np.ndarray


class RoleFeatures(NamedTuple):
    """h(x, t, f, r, s) as the learner takes it: by frame, then by role, then by span."""

    table_size: int
    frames: list[tuple[np.ndarray, RoleKeys]]

    def scores(self, weights: np.ndarray) -> np.ndarray:
        tables = (score(weights, spans, own.keys) @ own.membership for spans, own in self.frames)
        return np.concatenate([table.T.ravel() for table in tables])

    def gradient(self, errors: np.ndarray) -> Gradient:
        parts, end = [], 0
        for spans, (roles, keys, membership) in self.frames:
            start, end = end, end + len(roles) * len(spans)
            by_key = membership @ errors[start:end].reshape(len(roles), len(spans))
            parts.append(gradient(self.table_size, spans, keys, by_key.T))
        indexes, values = zip(*parts, strict=True)
        return [(np.concatenate(indexes), np.concatenate(values))]


def span_features(
    columns: Columns, candidates: Candidates, groups: Collection[str], source: int = 0
) -> np.ndarray:
    """A row for each candidate. `source` sets some features apart for the exemplars."""
    atoms = SpanAtoms(columns, candidates)
    atoms["source"] = np.full(len(candidates.owner), source)
    return extract([t for group, some in TEMPLATES.items() if group in groups for t in some], atoms)


def role_probabilities(roles: Sequence[Role]) -> list[float]:
    """For each of `RoleModel.roles`, its probability beside the role's other spans and none."""
    odds = [exp(role.score - _FILL_BIAS) for role in roles]
    totals: dict[str, float] = {}
    for role, own in zip(roles, odds, strict=True):
        totals[role.name] = totals.get(role.name, 1) + own
    return [own / totals[role.name] for role, own in zip(roles, odds, strict=True)]


class RoleModel:
    """Scores spans for roles. Roles share weights by name, and as `groups` says.

    With "types", roles of one semantic type share, which makes selectional restrictions. With
    "relations", a role shares with those that frame relations map it to.
    """

    LEARNING_RATE = 0.05  # Set by judgement.
    BATCH_SIZE = 16  # Frames in a step. On the development documents it scores as 1 does, sooner.

    def __init__(self, lexicon: Lexicon, weights: np.ndarray, groups: Collection[str]) -> None:
        self.weights = weights
        self._lexicon = lexicon
        self._typed = "types" in groups
        self._parents = lexicon.parents if "relations" in groups else {}
        self.keys = cache(self._keys)

    def roles(self, frame: str, spans: Spans, features: np.ndarray) -> list[Role]:
        """Each pairing of a span with a role that does better than leaving the role empty."""
        keys = self.keys(frame)
        scores = score(self.weights, features, keys.keys) @ keys.membership + _FILL_BIAS
        rows, columns = np.nonzero(scores > 0)
        return [
            Role(keys.roles[column], *spans[row], scores.item(row, column))
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
        ]

    def choices(self, examples: Iterable[RoleExample]) -> Iterator[Choices]:
        """Each role's choice of a span or of none, for a few frames at a time."""
        usable = (one for one in examples if one.spans and self.keys(one.gold.frame).roles)
        for batch in minibatch(usable, self.BATCH_SIZE):
            frames, right, sizes, weights = [], [], [], []
            for gold, spans, features, weight in batch:
                keys = self.keys(gold.frame)
                filled = np.zeros((len(keys.roles), len(spans)), bool)
                for span, role in fillers(spans, gold):
                    filled[keys.roles.index(role), span] = True
                frames.append((features, keys))
                right.append(filled.ravel())
                sizes += [len(spans)] * len(filled)
                weights += [weight] * len(filled)
            yield Choices(
                RoleFeatures(len(self.weights), frames),
                np.array(sizes),
                np.concatenate(right),
                importance=np.array(weights),
                optional=True,
            )

    def _keys(self, frame: str) -> RoleKeys:
        types = self._lexicon.roles.get(frame, {})
        owned = []
        for role, (core, semantic_type) in types.items():
            names = [f"{frame}.{role}", f"named {role}", f"core {core}"]
            names += [f"of type {semantic_type}"] if self._typed and semantic_type else []
            names += [".".join(parent) for parent in self._parents.get((frame, role), ())]
            owned.append(names)
        every = list(dict.fromkeys(name for names in owned for name in names))
        membership = np.array([[name in names for names in owned] for name in every], np.float32)
        keys = np.array([code(name) for name in every], np.int64)
        return RoleKeys(list(types), keys, membership.reshape(len(every), len(types)))
