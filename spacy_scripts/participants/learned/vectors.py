"""Small word vectors of our own, so that results do not depend on the pipeline's."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, repeat

import numpy as np

from ... import storage

PATH = storage.DATA / "labeler" / "vectors.npz"
KIND = "vector table"
WIDTH = 64
_COMMON = 12_000  # The table has the commonest words first.
SCALE = 127  # The vectors have length 1, and are stored as bytes.


@cache
def _table() -> tuple[dict[str, int], np.ndarray]:
    meta, arrays = storage.load(PATH, KIND)
    words = meta["words"].split()
    return dict(zip(words, range(1, len(words) + 1), strict=True)), arrays["vectors"]


def bag_vectors(bags: Sequence[Sequence[str]]) -> np.ndarray:
    """A row for each bag of words: their vectors' sum over the root of their number."""
    if not bags:
        return np.zeros((0, WIDTH), np.float32)
    rows, table = _table()
    sizes = np.array([len(bag) for bag in bags])
    found = table[[*map(rows.get, chain.from_iterable(bags), repeat(0)), 0]]
    sums = np.add.reduceat(found.astype(np.float32), np.cumsum(sizes) - sizes)
    return sums * ((sizes > 0) / SCALE / np.sqrt(sizes.clip(1))).astype(np.float32)[:, None]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1, unless it is zero."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)


def directions(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors for cosines, less what all common words share. A row of zeros stays so."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit(vectors - lengths * _common_part())


@cache
def _common_part() -> np.ndarray:
    return _table()[1][1:_COMMON].mean(axis=0, dtype=np.float32) / SCALE
