"""Stage two: a log-linear model of a target's frame, with a latent lexical unit summed out.

    p(f | t, x) = sum over the units l of f of exp(theta . g(f, l, t, x)) / Z

The features g are of two kinds: the target's context with the frame, and the target's WordNet
relation to the unit. The second kind gives a frame to a target that the lexicon lacks.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon import Lexicon, keys_of, part_of_speech
from ..types import Annotation, Target
from .hashing import NO_KEY, Weights, code, extract
from .trees import Trees
from .words import Relatives

_BAG = range(-8, 9)
_DEPENDENTS = ("subject", "object", "attribute", "governor", "complement", "modifier")
TEMPLATES = {
    "basic": (
        "source", "source lemma pos", "source word tag", "tag", "dep", "valency", "lemma valency",
        "lemma dep", "shape", "preposition_lemma", "lemma preposition_lemma", "particle_lemma",
        "determiner_lemma", "marker_lemma", "clause_tag", "before_word", "after_word",
        "before_tag", "after_tag", "lemma before_tag", "lemma after_tag", "lemma before_word",
        "lemma after_word", "dep governor_lemma", "lemma object_tag", "opener_word",
        "attribute_tag", "object_tag", "lemma voice", "lemma object_dep attribute_dep",
        *(f"{token}_lemma" for token in _DEPENDENTS),
        *(f"near#{offset}" for offset in _BAG if offset),
    ),
    "ontology": (
        *(f"{token}_{column}" for token in _DEPENDENTS for column in ("category", "types")),
        "category", "preposition_lemma complement_category", "lemma object_category",
    ),
    "distributional": (
        *(f"{token}_{column}" for token in _DEPENDENTS for column in ("coarse", "medium")),
        "medium", "fine", *(f"topic#{offset}" for offset in _BAG if offset),
    ),
}  # fmt: skip


class Word(NamedTuple):
    """A target as WordNet would list it ("call up.v"), and the units that it spells."""

    entry: str
    units: tuple[str, ...]


class Choices(NamedTuple):
    """A word's possible frames. A row stands for one unit, or for all a frame's unrelated ones."""

    frames: list[str]
    keys: np.ndarray
    frame_of_row: np.ndarray
    features: np.ndarray
    log_count: np.ndarray


class FrameCase(NamedTuple):
    """A target to learn from."""

    word: Word
    context: np.ndarray
    frame: str
    weight: float = 1.0


def context_features(
    trees: Trees, targets: Sequence[Sequence[Target]], groups: Collection[str], source: int = 0
) -> np.ndarray:
    """A row for each target. `source` sets some features apart for the exemplars."""
    head, first, last = trees.locate(targets)
    tokens = {slot: children[head] for slot, children in trees.child.items()}
    tokens |= {
        "": head,
        "governor": trees.head[head],
        "complement": trees.content[tokens["preposition"]],
        "opener": trees.child["marker"][tokens["clause"]],
        "before": trees.beside(first, -1),
        "after": trees.beside(last, 1),
    }
    atoms = {"source": np.full(len(head), source)}
    for offset in _BAG:
        near = trees.beside(head, offset)
        atoms |= {f"near#{offset}": trees.lemma[near], f"topic#{offset}": trees.medium[near]}
    templates = [one for group, some in TEMPLATES.items() if group in groups for one in some]
    for name in {name for template in templates for name in template.split()} - set(atoms):
        token, _, column = name.rpartition("_")
        atoms[name] = getattr(trees, column)[tokens[token]]
    return extract(templates, atoms)


class FrameModel:
    """Chooses each target's frame, independently of the other targets."""

    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        self.weights = weights
        self._lexicon = lexicon
        self._relatives = Relatives(lexicon)
        self.choices = lru_cache(maxsize=20_000)(self._choices)

    @classmethod
    def untrained(cls, lexicon: Lexicon) -> "FrameModel":
        """A model whose weights are all zero."""
        return cls(lexicon, Weights.zeros(22))

    def words(self, trees: Trees, targets: Sequence[Sequence[Target]]) -> Iterator[Word]:
        """The batch's targets as words."""
        heads = iter(trees.locate(targets)[0].tolist())
        for sentence, some in zip(trees.sentences, targets, strict=True):
            for target in some:
                lemmas = keys_of([sentence[i] for i in target])[0]
                entry = f"{lemmas}.{part_of_speech(trees.tokens[next(heads)])}"
                yield Word(entry, tuple(self._lexicon.units_for(sentence, target)))

    def own_frames(self, word: Word) -> set[str]:
        """The frames that the lexicon lists the word under."""
        return {frame for unit in word.units for frame in self._lexicon.frames_of_unit[unit]}

    def best(self, target: Target, word: Word, context: np.ndarray) -> Annotation:
        """The target with its likeliest frame."""
        known = self.own_frames(word)
        if len(known) == 1:
            return Annotation(target, known.pop())
        choices = self.choices(word)
        probabilities = np.bincount(choices.frame_of_row, self._joint(choices, context))
        best = probabilities.argmax()
        return Annotation(target, choices.frames[best], (), min(probabilities[best].item(), 1.0))

    def learn(self, case: FrameCase, rate: float) -> None:
        """One step up the marginal likelihood of the gold frame."""
        choices = self.choices(case.word)
        if len(choices.frames) > 1 and case.frame in choices.frames:
            joint = self._joint(choices, case.context)
            posterior = (joint + 1e-30) * (choices.frame_of_row == choices.frames.index(case.frame))
            gradient = case.weight * (joint - posterior / posterior.sum())
            by_frame = np.bincount(choices.frame_of_row, gradient)
            self.weights.update(choices.features, NO_KEY, gradient[:, None], 3 * rate)
            self.weights.update(case.context[None], choices.keys, by_frame[None], rate)

    def _joint(self, choices: Choices, context: np.ndarray) -> np.ndarray:
        """p(f, l | t, x) for each row."""
        scores = self.weights.score(context[None], choices.keys)[0, choices.frame_of_row]
        scores = scores + self.weights.score(choices.features, NO_KEY)[:, 0] + choices.log_count
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()

    def _choices(self, word: Word) -> Choices:
        """The frames of the word's own units; failing that of related units; failing that all."""
        lexicon = self._lexicon
        pos = word.entry.rpartition(".")[2]
        relations = self._relatives(word.entry) | dict.fromkeys(word.units, "itself")
        frames = sorted({f for u in word.units or relations for f in lexicon.frames_of_unit[u]})
        frames = frames or [frame for frame in lexicon.frames if lexicon.units[frame]]
        seen = bool(word.units)
        rows, features, counts = [], [], []
        for number, frame in enumerate(frames):
            related = [
                (unit, relations[unit]) for unit in lexicon.units[frame] if unit in relations
            ]
            unrelated = len(lexicon.units[frame]) - len(related)
            for unit, relation in [*related, ("", "none")] if unrelated else related:
                how = f"{seen} {relation}"
                names = (how, f"{how} {pos} {unit.rpartition('.')[2]}", f"{how} {frame} {unit}")
                rows.append(number)
                features.append([code(name) for name in names])
                counts.append(1 if unit else unrelated)
        keys = np.array([code(frame) for frame in frames])
        return Choices(frames, keys, np.array(rows), np.array(features), np.log(counts))
