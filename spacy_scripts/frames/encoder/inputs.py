"""From spaCy's tokens to the arrays that the network reads, in training and at run time alike."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span, Token
from tokenizers import Tokenizer

from ..lexicon import Lexicon
from ..types import Target
from .syntax import LABELS, Tree

WINDOW = 120
PIECES_PER_WORD = 4
"""With `WINDOW`, this keeps every input within the encoder's 512 positions."""
WORD_FEATURES = 2 * LABELS + 8
EXEMPLAR = WORD_FEATURES - 1

Arrays = dict[str, np.ndarray]


class Window:
    """Words that the encoder reads together. `tokens` gives their indexes in the sentence."""

    def __init__(
        self, tokens: list[int], pieces: Sequence[list[int]], features: np.ndarray, heads: list[int]
    ) -> None:
        self.tokens = tokens
        self.pieces = np.array([piece for word in pieces for piece in word])
        sizes = [len(word) for word in pieces]
        self.features = np.repeat(np.pad(features, ((1, 1), (0, 0))), sizes, axis=0)
        starts = np.cumsum(sizes)
        self.ends = np.stack([starts[:-2], starts[1:-1] - 1], axis=1)
        self.word_of = {token: word for word, token in enumerate(tokens)}
        self._parse = [self.word_of.get(head, i) for i, head in enumerate(heads)], features[:, 0]

    @cached_property
    def tree(self) -> Tree:
        """The parse. A word whose head is outside the window is a root."""
        return Tree(np.array(self._parse[0]), self._parse[1])

    def words(self, target: Target) -> Target:
        """The target, counted in this window's words."""
        return tuple(self.word_of[token] for token in target if token in self.word_of)


class Reader(NamedTuple):
    """Makes windows. `labels` numbers the tags and dependency labels seen in training, from 1."""

    tokenizer: Tokenizer
    labels: dict[str, int]

    def window(self, sentence: Span, tokens: list[int], exemplar: bool = False) -> Window:
        """The window over the given tokens of the sentence."""
        words = [sentence[i] for i in tokens]
        encoding = self.tokenizer.encode([word.text for word in words], is_pretokenized=True)
        ids = encoding.ids
        pieces: list[list[int]] = [[] for _ in words]
        for piece, word in zip(ids[1:-1], encoding.word_ids[1:-1], strict=True):
            # A word of very many pieces is known by its first few and its last.
            pieces[word or 0][PIECES_PER_WORD - 1 :] = [piece]
        unknown = [self.piece("[UNK]")]
        return Window(
            tokens,
            [ids[:1], *(word or unknown for word in pieces), ids[-1:]],
            np.array([(*self._features(word), EXEMPLAR * exemplar) for word in words]),
            [word.head.i - sentence.start for word in words],
        )

    def windows(self, sentence: Span) -> list[Window]:
        """One window, or for a long sentence several that overlap by half. Blanks are left out."""
        tokens = [i for i, token in enumerate(sentence) if not token.is_space]
        last = max(len(tokens) - WINDOW, 0)
        starts = [*range(0, last, WINDOW // 2), last] if tokens else []
        return [self.window(sentence, tokens[start : start + WINDOW]) for start in starts]

    def piece(self, text: str) -> int:
        """The number of a special piece, such as "[MASK]"."""
        return self.tokenizer.token_to_id(text) or 0

    def _features(self, token: Token) -> tuple[int, int, int]:
        case = 2 if token.is_upper else int(token.is_title)
        dep, tag = self.labels.get(token.dep_, 0), self.labels.get(token.tag_, 0)
        return dep, LABELS + tag, 2 * LABELS + case


def share_out(windows: Sequence[Window], targets: Sequence[Target]) -> list[list[int]]:
    """For each window, the indexes of the targets that are nearer its middle than any other's."""
    middles = np.array([window.tokens[len(window.tokens) // 2] for window in windows])
    shares: list[list[int]] = [[] for _ in windows]
    for index, target in enumerate(targets):
        shares[abs(middles - target[0]).argmin() if len(windows) > 1 else 0].append(index)
    return shares


def stack(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """The arrays along a new first axis, padded with zeros to one length."""
    stacked = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[: len(array)] = array
    return stacked


def encoder_inputs(windows: Sequence[Window]) -> Arrays:
    """What `network.Encoder` takes."""
    return {
        name: stack([getattr(window, name) for window in windows])
        for name in ("pieces", "features", "ends")
    }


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
