"""Operations on arrays that NumPy lacks."""

import numpy as np


def ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Many ranges laid end to end: for each member, the index of its range, and its value."""
    sizes = stops - starts
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (stops - sizes.cumsum())[owner]


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return np.flatnonzero(begins)
