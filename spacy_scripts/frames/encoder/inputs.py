"""From spaCy's tokens to the arrays that the network reads, in training and at run time alike."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from spacy.tokens import Span

from ...encoder.windows import Arrays, Vocabulary, stack
from ..lexicon import Lexicon
from ..types import Target
from .syntax import Tree

WINDOW = 120
"""Words. Even at four pieces each, they fit the encoder's positions."""


class SentenceWindow:
    """Words that the encoder reads together. `tokens` gives their indexes in the sentence."""

    def __init__(
        self, vocabulary: Vocabulary, sentence: Span, tokens: list[int], exemplar: bool = False
    ) -> None:
        words = [sentence[i] for i in tokens]
        texts, deps, tags = zip(*((w.text, w.dep_, w.tag_) for w in words), strict=True)
        self.tokens, self.inputs = tokens, vocabulary.window(texts, deps, tags, exemplar)
        self.word_of = {token: word for word, token in enumerate(tokens)}
        self._heads = [self.word_of.get(w.head.i - sentence.start, i) for i, w in enumerate(words)]

    @cached_property
    def tree(self) -> Tree:
        """The parse. A word whose head is outside the window is a root."""
        return Tree(np.array(self._heads), self.inputs.features[self.inputs.ends[:, 0], 0])

    def words(self, target: Target) -> Target:
        """The target, counted in this window's words."""
        return tuple(self.word_of[token] for token in target if token in self.word_of)


def windows_of(vocabulary: Vocabulary, sentence: Span) -> list[SentenceWindow]:
    """One window, or for a long sentence several that overlap by half. Blanks are left out."""
    tokens = [i for i, token in enumerate(sentence) if not token.is_space]
    last = max(len(tokens) - WINDOW, 0)
    starts = [*range(0, last, WINDOW // 2), last] if tokens else []
    return [SentenceWindow(vocabulary, sentence, tokens[i : i + WINDOW]) for i in starts]


def share_out(windows: Sequence[SentenceWindow], targets: Sequence[Target]) -> list[list[int]]:
    """For each window, the indexes of the targets that are nearer its middle than any other's."""
    middles = np.array([window.tokens[len(window.tokens) // 2] for window in windows])
    shares: list[list[int]] = [[] for _ in windows]
    for index, target in enumerate(targets):
        shares[abs(middles - target[0]).argmin() if len(windows) > 1 else 0].append(index)
    return shares


def pooling(targets: Sequence[Target], size: int) -> np.ndarray:
    """The matrix that averages the states of each target's words, out of `size`."""
    weights = np.zeros((len(targets), size), np.float32)
    for row, target in zip(weights, targets, strict=True):
        for word in target:
            row[word] = 1 / len(target)
    return weights


def role_inputs(tree: Tree, targets: Sequence[Target]) -> Arrays:
    """What `network.RoleHead` takes from the parse."""
    return {"paths": tree.paths(targets), "spans": tree.spans, "places": tree.places(targets)}


def role_table(lexicon: Lexicon) -> np.ndarray:
    """For each frame, the numbers of its roles, which run from 1. The rest of a row is 0."""
    ends = np.cumsum([1, *(len(lexicon.roles[frame]) for frame in lexicon.frames)])
    return stack([np.append(np.arange(start, end), 0) for start, end in pairwise(ends)])


def trimmed(roles: np.ndarray) -> np.ndarray:
    """Rows of `role_table` without the columns that none of them uses, but never empty."""
    return roles[:, : max(roles.any(axis=0).sum(), 1)]
