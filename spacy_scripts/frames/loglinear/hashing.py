"""Hashed features, and the tables of weights that they index.

A table has one weight for each pairing of a feature with a key, such as a frame.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

Atoms = Mapping[str, np.ndarray]
"""Named columns of integers, which templates combine into features."""

NO_KEY = np.zeros(1, np.int64)
"""The keys for features that are paired with nothing."""

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: 2 ** 64 over the golden ratio.
_INT8_SCALE = 64  # Part of the file format: saved weights lie between -2 and 2.
# Set by judgement. Skipping smaller errors makes training faster, and the table sparser.
_MIN_ERROR = 0.01


def mix(state: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Hashes of `values` following on from the hashes in `state`."""
    state = (state ^ values.astype(np.uint64, copy=False)) * _MULTIPLIER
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


def to_int8(weights: np.ndarray) -> np.ndarray:
    """The weights, rounded for saving."""
    return np.rint(weights * _INT8_SCALE).clip(-127, 127).astype(np.int8)


def from_int8(rounded: np.ndarray) -> np.ndarray:
    """The weights that `to_int8` rounded."""
    return rounded.astype(np.float32) / _INT8_SCALE


def score(weights: np.ndarray, features: np.ndarray, keys: np.ndarray = NO_KEY) -> np.ndarray:
    """For each row of features and each key, the sum of their weights."""
    mask = len(weights) - 1
    return weights.take((features & mask)[:, None, :] ^ (keys & mask)[:, None]).sum(axis=2)


def gradient(
    size: int, features: np.ndarray, keys: np.ndarray, errors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Indexes into a table of this size with their gradients, given the errors of `score`."""
    rows, columns = np.nonzero(np.abs(errors) > _MIN_ERROR)
    indexes = (features[rows] ^ keys[columns, None]) & (size - 1)
    return indexes.ravel(), errors[rows, columns].repeat(features.shape[1])
