"""Features as hashes, and the table of weights that they index."""

from collections.abc import Mapping, Sequence

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

Atoms = Mapping[str, np.ndarray]
"""Named columns of integers, from which features are made."""

_ODD = np.uint64(0x9E3779B97F4A7C15)
_STEPS_A_UNIT = 64
# Skipping smaller gradients makes training several times faster, and the table sparser.
_NEGLIGIBLE = 0.01


def mix(state: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Hashes of `values` following on from the hashes in `state`."""
    state = (state ^ values.astype(np.uint64, copy=False)) * _ODD
    return state ^ (state >> np.uint64(32))


def code(text: str) -> int:
    """A feature or a key for a string."""
    return hash_string(text) >> 33


def extract(templates: Sequence[str], atoms: Atoms) -> np.ndarray:
    """A feature for each row of the atoms and each template, such as "path voice".

    Atoms that differ only after a "#" share their weights, which makes a bag of them.
    """
    columns = []
    for template in templates:
        state = np.array([hash_string(template.partition("#")[0])], np.uint64)
        for name in template.split():
            state = mix(state, atoms[name])
        columns.append((state >> np.uint64(33)).astype(np.int32))
    return np.stack(columns, axis=1)


class Weights:
    """One weight for each pairing of a feature with a key (a frame, say), learnt by AdaGrad."""

    def __init__(self, table: np.ndarray) -> None:
        self._table = table
        self._mask = len(table) - 1
        self._squares: np.ndarray | None = None

    @classmethod
    def zeros(cls, bits: int) -> "Weights":
        """An untrained table of 2 ** bits weights."""
        return cls(np.zeros(1 << bits, np.float32))

    @classmethod
    def from_int8(cls, steps: np.ndarray) -> "Weights":
        """The weights that `to_int8` rounded."""
        return cls(steps.astype(np.float32) / _STEPS_A_UNIT)

    def to_int8(self) -> np.ndarray:
        """The weights, rounded for saving."""
        return np.rint(self._table * _STEPS_A_UNIT).clip(-127, 127).astype(np.int8)

    def score(self, features: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """For each row of features and each key, the sum of their weights."""
        slots = (features & self._mask)[:, None, :] ^ (keys & self._mask)[:, None]
        return self._table.take(slots).sum(axis=2)

    def update(
        self, features: np.ndarray, keys: np.ndarray, gradient: np.ndarray, rate: float
    ) -> None:
        """Step against the gradient of a loss with respect to `score(features, keys)`."""
        if self._squares is None:
            self._squares = np.ones_like(self._table)
        rows, columns = np.nonzero(np.abs(gradient) > _NEGLIGIBLE)
        slots = ((features[rows] ^ keys[columns, None]) & self._mask).ravel()
        steps = gradient[rows, columns].astype(np.float32).repeat(features.shape[1])
        np.add.at(self._squares, slots, steps * steps)
        np.add.at(self._table, slots, -rate * steps / np.sqrt(self._squares.take(slots)))


NO_KEY = np.zeros(1, np.int64)
"""The keys for features that are paired with nothing."""
