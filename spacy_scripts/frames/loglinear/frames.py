"""Stage two: a log-linear model of a target's frame, with a latent lexical unit summed out.

    p(f | t, x) = sum over the units l of f of exp(theta . g(f, l, t, x)) / Z

The features g are of two kinds: the target's context with the frame, and the target's WordNet
relation to the unit. The second kind gives a frame to a target that the lexicon lacks.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...analysis import Tree
from ...linear import Choices, Gradient
from ..lexicon import Lexicon, head_of, keys_of, part_of_speech
from ..types import Target
from .columns import Columns, beside
from .hashing import NO_KEY, code, extract, gradient, score
from .words import RelatedUnits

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


class TargetWord(NamedTuple):
    """A target as WordNet would list it ("call up.v"), and the units that it spells."""

    entry: str
    units: tuple[str, ...]


class FrameOptions(NamedTuple):
    """A word's possible frames. A row stands for one unit, or for all a frame's unrelated ones."""

    frames: list[str]
    keys: np.ndarray
    frame_of_row: np.ndarray
    features: np.ndarray
    log_count: np.ndarray


class FrameExample(NamedTuple):
    """A target to learn from."""

    word: TargetWord
    context: np.ndarray
    frame: str
    weight: float = 1.0


class OptionFeatures(NamedTuple):
    """g(f, l, t, x) for each row of a target's options, as the learner takes it."""

    table_size: int
    options: FrameOptions
    context: np.ndarray

    def scores(self, weights: np.ndarray) -> np.ndarray:
        by_frame = score(weights, self.context[None], self.options.keys)[0]
        return by_frame[self.options.frame_of_row] + score(weights, self.options.features)[:, 0]

    def gradient(self, errors: np.ndarray) -> Gradient:
        size, options, context = self
        by_frame = np.bincount(options.frame_of_row, errors)
        of_units = gradient(size, options.features, NO_KEY, errors[:, None])
        return [of_units, gradient(size, context[None], options.keys, by_frame[None])]


def context_features(
    columns: Columns, located: np.ndarray, groups: Collection[str], source: int = 0
) -> np.ndarray:
    """A row for each target. `source` sets some features apart for the exemplars."""
    head, first, last = located
    rows = {
        "": head,
        "governor": columns["head"][head],
        "complement": columns["content"][columns["preposition"][head]],
        "opener": columns["marker"][columns["clause"][head]],
        "before": beside(columns, first, -1),
        "after": beside(columns, last, 1),
    }
    atoms = {"source": np.full(len(head), source)}
    for offset in _BAG:
        near = beside(columns, head, offset)
        atoms[f"near#{offset}"] = columns["lemma"][near]
        atoms[f"topic#{offset}"] = columns["medium"][near]
    templates = [one for group, some in TEMPLATES.items() if group in groups for one in some]
    for name in {name for template in templates for name in template.split()} - set(atoms):
        # Any other word, as in "subject_lemma", is a dependent of the target's head.
        word, _, column = name.rpartition("_")
        atoms[name] = columns[column][rows[word] if word in rows else columns[word][head]]
    return extract(templates, atoms)


class FrameModel:
    """Chooses each target's frame, independently of the other targets."""

    # For the units' features and for the context's, set by judgement. With 0.05 for both, the
    # accuracy on unseen words halves.
    LEARNING_RATE = (0.15, 0.05)

    def __init__(self, lexicon: Lexicon, weights: np.ndarray) -> None:
        self.weights = weights
        self.lexicon = lexicon
        self._related = RelatedUnits(lexicon)
        self.options = lru_cache(maxsize=20_000)(self._options)
        every = [frame for frame in lexicon.frames if lexicon.units[frame]]
        self._open_options = cache(partial(self._options_among, every, seen=False, relations={}))

    def word(self, tree: Tree, target: Target) -> TargetWord:
        """What WordNet and the lexicon call a target."""
        entry = f"{keys_of(tree, target)[0]}.{part_of_speech(tree, head_of(tree, target))}"
        return TargetWord(entry, tuple(self.lexicon.units_for(tree, target)))

    def best(self, word: TargetWord, context: np.ndarray) -> tuple[str, np.ndarray]:
        """The likeliest frame, and the scores of all that the word may have."""
        known = self.lexicon.frames_with(word.units)
        if len(known) == 1:
            return known[0], np.zeros(1)
        options = self.options(word)
        features = OptionFeatures(len(self.weights), options, context)
        scores = features.scores(self.weights) + options.log_count
        odds = np.bincount(options.frame_of_row, np.exp(scores - scores.max()))
        return options.frames[odds.argmax()], np.log(odds)

    def choices(self, examples: Iterable[FrameExample]) -> Iterator[Choices]:
        """Each ambiguous target's choice of a unit, where all of the gold frame's are right."""
        for word, context, frame, weight in examples:
            options = self.options(word)
            if len(options.frames) > 1 and frame in options.frames:
                right = options.frame_of_row == options.frames.index(frame)
                features = OptionFeatures(len(self.weights), options, context)
                yield Choices(features, np.array([len(right)]), right, options.log_count, weight)

    def _options(self, word: TargetWord) -> FrameOptions:
        """The frames of the word's own units; failing that of related units; failing that all."""
        pos = word.entry.rpartition(".")[2]
        relations = self._related(word.entry) | dict.fromkeys(word.units, "itself")
        if not relations:
            return self._open_options(pos)
        frames = self.lexicon.frames_with(word.units or relations)
        return self._options_among(frames, pos, seen=bool(word.units), relations=relations)

    def _options_among(
        self, frames: list[str], pos: str, seen: bool, relations: dict[str, str]
    ) -> FrameOptions:
        lexicon = self.lexicon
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
        return FrameOptions(frames, keys, np.array(rows), np.array(features), np.log(counts))
