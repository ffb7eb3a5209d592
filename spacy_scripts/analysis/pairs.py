"""Pairs of words for the encoder's heads to judge, with what the pipeline's parse says of each."""

from typing import NamedTuple

import numpy as np

from ..encoder.windows import LABELS, Arrays

SLOT_REACH = 30
"""An argument is at most this many words from its predicate."""
LINK_REACH = 200
"""An antecedent is at most this many words before its mention."""

_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 45, 70, 110])
_SIZES = (2 * len(_DISTANCES) + 1, 6 * LABELS, 12)
PAIR_FEATURES = sum(_SIZES)


class Syntax(NamedTuple):
    """For each word: its head, its label's number, its sentence, and a number for its lemma."""

    heads: np.ndarray
    labels: np.ndarray
    sentences: np.ndarray
    lemmas: np.ndarray

    def features(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """For each pair: its distance, its path in the parse, and its sentences and lemmas."""
        heads, labels = self.heads, self.labels
        distance = np.searchsorted(_DISTANCES, abs(right - left), side="right")
        distance = len(_DISTANCES) + np.sign(right - left) * distance
        above_left, above_right = heads[left], heads[right]
        paths = [
            above_right == left,
            above_left == right,
            above_left == above_right,
            heads[above_right] == left,
            heads[above_left] == above_right,
        ]
        path = np.select(paths, range(1, len(paths) + 1))
        path = (path * LABELS + labels[np.where(path == 2, left, right)]) * (path > 0)
        apart = np.minimum(abs(self.sentences[right] - self.sentences[left]), 5)
        alike = self.lemmas[left] == self.lemmas[right]
        return np.stack([distance, path, 2 * apart + alike], 1) + np.cumsum((0, *_SIZES[:-1]))


class Pairs(NamedTuple):
    """Pairs as places in two lists of words. They are in order of `left`, then of `right`."""

    lefts: np.ndarray
    rights: np.ndarray
    left: np.ndarray
    right: np.ndarray

    @classmethod
    def within(cls, lefts: np.ndarray, rights: np.ndarray, before: int, after: int) -> "Pairs":
        """Each left word with the right words from so many words before it to so many after."""
        starts = np.searchsorted(rights, lefts - before)
        sizes = np.searchsorted(rights, lefts + after, side="right") - starts
        left = np.repeat(np.arange(len(lefts)), sizes)
        return cls(
            lefts, rights, left, np.arange(len(left)) + (starts + sizes - sizes.cumsum())[left]
        )

    @classmethod
    def arcs(cls, words: np.ndarray, heads: np.ndarray) -> "Pairs":
        """Each word with its head."""
        distinct, places = np.unique(heads, return_inverse=True)
        return cls(words, distinct, np.arange(len(words)), places)

    def words(self) -> tuple[np.ndarray, np.ndarray]:
        """The two words of each pair."""
        return self.lefts[self.left], self.rights[self.right]

    def inputs(self, syntax: Syntax) -> Arrays:
        """What a head takes beside the states of `lefts` and `rights`."""
        return {"left": self.left, "right": self.right, "features": syntax.features(*self.words())}
