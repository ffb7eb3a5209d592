"""From words to the arrays that the encoder reads, in training and at run time alike."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

STORY_PIECES = 256
"""The usual most pieces of a story's window. Most stories fit, and attention is still cheap."""
CONTEXT_PIECES = 40
"""About how much of the text before a window is read with it: two sentences."""
PIECES_PER_WORD = 4
"""A word of more pieces is known by its first few and its last."""
LABELS = 128
"""The most tags and dependency labels that have a vector."""
WORD_FEATURES = 2 * LABELS + 8

Arrays = dict[str, np.ndarray]


class Window(NamedTuple):
    """Words that the encoder reads together. `ends` has each word's first and last piece."""

    pieces: np.ndarray
    features: np.ndarray
    ends: np.ndarray


class Vocabulary:
    """The word pieces, and `labels`, which numbers the tags and dependency labels from 1."""

    def __init__(self, tokenizer: Tokenizer, labels: dict[str, int]) -> None:
        self.tokenizer, self.labels = tokenizer, labels
        self.pieces = lru_cache(maxsize=50_000)(self._pieces)
        self._opening, self._closing = tokenizer.encode("").ids

    def __reduce__(self) -> tuple:
        return type(self), (self.tokenizer, self.labels)

    def window(self, texts: Sequence[str], deps: Sequence[str], tags: Sequence[str]) -> Window:
        """The window over some words."""
        words = [(self._opening,), *map(self.pieces, texts), (self._closing,)]
        sizes = list(map(len, words))
        features = np.zeros((len(words), 4), np.int64)  # Saved graphs take a fourth, unused one.
        features[1:-1, 0] = [self.labels.get(dep, 0) for dep in deps]
        features[1:-1, 1] = [LABELS + self.labels.get(tag, 0) for tag in tags]
        features[1:-1, 2] = [2 * LABELS + (2 if t.isupper() else t.istitle()) for t in texts]
        starts = np.cumsum(sizes)
        return Window(
            np.fromiter(chain.from_iterable(words), np.int64),
            np.repeat(features, sizes, axis=0),
            np.stack([starts[:-2], starts[1:-1] - 1], axis=1),
        )

    def special(self, name: str) -> int:
        """The number of a special piece, such as "[MASK]"."""
        return self.tokenizer.token_to_id(name) or 0

    def _pieces(self, word: str) -> tuple[int, ...]:
        ids = self.tokenizer.encode(word, add_special_tokens=False).ids or [self.special("[UNK]")]
        return (*ids[:-1][: PIECES_PER_WORD - 1], ids[-1])


def stack(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """The arrays along a new first axis, padded with zeros to one length."""
    stacked = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[: len(array)] = array
    return stacked


def encoder_inputs(windows: Sequence[Window]) -> Arrays:
    """A batch of windows, as the encoder's graph takes it."""
    return dict(zip(Window._fields, map(stack, zip(*windows, strict=True)), strict=True))


def cut(sizes: Sequence[int], sentences: Sequence[int]) -> list[tuple[int, int, int]]:
    """The windows over a story, from each word's number of pieces and its sentence.

    A window is `(first, start, end)`: it reads the words `first:end`, and answers for `start:end`.
    Windows are of like size, and break between sentences unless one is too long for that.
    """
    offsets = np.cumsum([0, *sizes])
    openings = np.flatnonzero(np.diff(sentences, prepend=-1))
    windows = []
    start = 0
    while start < len(sizes):
        left = offsets[-1] - offsets[start]
        end = len(sizes)
        if left > STORY_PIECES:
            ideal = offsets[start] + left / np.ceil(left / STORY_PIECES)
            end = _break_near(ideal, CONTEXT_PIECES, offsets, openings)
        reach = offsets[start] - CONTEXT_PIECES
        first = _break_near(reach, CONTEXT_PIECES - 1, offsets, openings) if start else 0
        windows.append((first, start, end))
        start = end
    return windows


def _break_near(piece: float, slack: int, offsets: np.ndarray, openings: np.ndarray) -> int:
    """The nearest word that opens a sentence within `slack` pieces, or else the nearest word."""
    word = int(np.searchsorted(offsets, piece))
    after = int(np.searchsorted(openings, word))
    near = openings[max(after - 1, 0) : after + 1].tolist()
    best: int = min(near, key=lambda opening: abs(offsets[opening] - piece))
    return best if abs(offsets[best] - piece) <= slack else word
