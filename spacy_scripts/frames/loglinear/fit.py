"""Whether the frame that stage two chose fits at all: it may be a sense that the lexicon lacks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...linear import Choices, Gradient
from .frames import TargetWord
from .hashing import code, gradient, score

# These were set by judgement.
_PRIOR_ODDS = 2.0  # The log odds for a frame that training has not met. Most frames fit.
_WORD_VALUE = 3.0  # A saved weight is at most 2, and the word alone may have to rule a frame out.


class FitExample(NamedTuple):
    """A target with a frame, and the chance that the frame is right."""

    word: TargetWord
    context: np.ndarray
    frame: str
    chance: float


class FitFeatures(NamedTuple):
    """The word and its context, each paired with the frame, as the learner takes them.

    There are two equal rows, so that an example can count partly for each answer.
    """

    table_size: int
    word: np.ndarray
    context: np.ndarray
    key: np.ndarray

    def scores(self, weights: np.ndarray) -> np.ndarray:
        own = _WORD_VALUE * score(weights, self.word, self.key)
        return (own + score(weights, self.context, self.key))[0].repeat(2)

    def gradient(self, errors: np.ndarray) -> Gradient:
        size, word, context, key = self
        error = errors.sum().reshape(1, 1)
        return [gradient(size, word, key, _WORD_VALUE * error), gradient(size, context, key, error)]


@dataclass
class FitModel:
    """A logistic regression over the features of stage two."""

    LEARNING_RATE = (0.2, 0.03)  # For the word and for its context. Set by judgement.

    weights: np.ndarray

    def odds(self, word: TargetWord, context: np.ndarray, frame: str) -> float:
        """The log odds that the frame fits."""
        return _PRIOR_ODDS + self._features(word, context, frame).scores(self.weights).item(0)

    def choices(self, examples: Iterable[FitExample]) -> Iterator[Choices]:
        """For each example, the choice of its frame or of none."""
        sizes, right = np.ones(2, int), np.array([True, False])
        for word, context, frame, chance in examples:
            features, shares = self._features(word, context, frame), np.array([chance, 1 - chance])
            yield Choices(features, sizes, right, _PRIOR_ODDS, shares, optional=True)

    def _features(self, word: TargetWord, context: np.ndarray, frame: str) -> FitFeatures:
        own, key = np.array([[code(word.entry)]]), np.array([code(frame)])
        return FitFeatures(len(self.weights), own, context[None], key)
