"""From a sentence to the arrays that the network reads, in training and at run time alike."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...analysis import Tree
from ...encoder.windows import Arrays, Vocabulary, stack
from ..lexicon import Lexicon
from ..types import Sentence, Target
from .syntax import syntax_features

WINDOW = 120
"""Words. Even at four pieces each, they fit the encoder's positions."""


class SentenceWindow:
    """Some `words` of a sentence that the encoder reads together."""

    def __init__(self, vocabulary: Vocabulary, tree: Tree, words: range) -> None:
        own = slice(words.start, words.stop)
        self.words, self._heads = words, tree.heads[own]
        self.inputs = vocabulary.window(tree.texts[own], tree.deps[own], tree.tags[own])

    def positions(self, words: Sequence[int]) -> Target:
        """Those of the words that are in the window, counted from its start."""
        return tuple(word - self.words.start for word in words if word in self.words)

    def syntax(self, targets: Sequence[Target]) -> Arrays:
        """The parse's features, for targets as `positions`. A word with no head here is a root."""
        pairs = zip(self.words, self._heads, strict=True)
        heads = np.array([head if head in self.words else word for word, head in pairs])
        labels = self.inputs.features[self.inputs.ends[:, 0], 0]
        return syntax_features(heads - self.words.start, labels, targets)


def windows_of(vocabulary: Vocabulary, sentence: Sentence) -> list[SentenceWindow]:
    """One window, or for a long sentence several that overlap by half."""
    tree, words = sentence
    last = max(len(words) - WINDOW, 0)
    starts = [*range(0, last, WINDOW // 2), last]
    return [SentenceWindow(vocabulary, tree, words[start : start + WINDOW]) for start in starts]


def assign(windows: Sequence[SentenceWindow], targets: Sequence[Target]) -> list[list[int]]:
    """For each window, the indexes of the targets that are nearer its middle than any other's."""
    middles = np.array([window.words[len(window.words) // 2] for window in windows])
    assigned: list[list[int]] = [[] for _ in windows]
    for index, target in enumerate(targets):
        assigned[abs(middles - target[0]).argmin() if len(windows) > 1 else 0].append(index)
    return assigned


def pooling(targets: Sequence[Target], size: int) -> np.ndarray:
    """The matrix that averages the states of each target's words, out of `size`."""
    weights = np.zeros((len(targets), size), np.float32)
    for row, target in zip(weights, targets, strict=True):
        for word in target:
            row[word] = 1 / len(target)
    return weights


def role_table(lexicon: Lexicon) -> np.ndarray:
    """For each frame, the numbers of its roles, which run from 1. The rest of a row is 0."""
    ends = np.cumsum([1, *(len(lexicon.roles[frame]) for frame in lexicon.frames)])
    return stack([np.append(np.arange(start, end), 0) for start, end in pairwise(ends)])


def trimmed(roles: np.ndarray) -> np.ndarray:
    """Rows of `role_table` without the columns that none of them uses, but never empty."""
    return roles[:, : max(roles.any(axis=0).sum(), 1)]
