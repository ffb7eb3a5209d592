"""Adapting the frozen network to a script: corrections to its logits, fitted to some stories."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from ... import storage
from .network import Logits, Reader

# Chosen on InScript's development stories and on real reviews and reports.
PREDICATE_PRIOR, ASKED_PRIOR, FILLER_PRIOR = 1.0, 3.0, 1.0
RIDGE, NEWTON_STEPS, STEP_SIZE = 60, 2, 0.7
_UNITS = {"biases": 1 / 8, "affinities": 1 / 8, "weights": 1 / 256}


class Adaptation(NamedTuple):
    """What is added to the logits. All is rounded to int8, so saving changes no answer."""

    biases: np.ndarray
    """For each filler that is asked about, and each predicate."""
    affinities: np.ndarray
    """For each slot, filler and predicate."""
    weights: np.ndarray
    """From a gap's state to each of `rows`."""
    rows: np.ndarray

    @classmethod
    def none(cls, reader: Reader, logits: Logits) -> "Adaptation":
        """The adaptation to no stories."""
        zeros = np.zeros_like(reader.affinities)
        return cls(zeros[0], zeros, np.zeros_like(logits.states[:0].T), np.zeros(0, int))

    @classmethod
    def fit(cls, reader: Reader, logits: Logits, examples: np.ndarray) -> "Adaptation":
        """The corrections that bring the expected counts near to those of the `Example`s."""
        _, fillers, predicates = reader.affinities.shape
        row, asked = examples[:, 0], examples[:, 5]
        of_row, of_asked = _one_hot(row, predicates), _one_hot(asked, fillers)
        expected = softmax(logits.predicates, axis=1)
        ratio = _ratio(of_row.sum(axis=1), expected.sum(axis=0), PREDICATE_PRIOR)
        expected *= ratio
        expected /= expected.sum(axis=1, keepdims=True)
        ratio = ratio * _ratio((of_asked @ of_row.T).toarray(), of_asked @ expected, ASKED_PRIOR)
        biases = np.log(ratio)

        affinities = np.zeros_like(reader.affinities)
        for slot, own in enumerate(affinities):
            of_filler = _one_hot(examples[:, 1 + slot], fillers)
            expected = softmax(logits.fillers[:, slot] + reader.affinities[slot].T[row], axis=1)
            ratio = (of_filler.sum(axis=1) + FILLER_PRIOR) / (expected.sum(axis=0) + FILLER_PRIOR)
            expected *= ratio
            expected /= expected.sum(axis=1, keepdims=True)
            seen, unseen = (of_filler @ of_row.T).toarray(), (of_row @ expected).T
            own += np.log(ratio[:, None] * (seen + FILLER_PRIOR) / (unseen + FILLER_PRIOR))

        rows, answers = np.unique(row, return_inverse=True)
        weights, offsets = _regression(
            logits.states, logits.predicates + biases[asked], rows, answers
        )
        biases[:, rows] += offsets
        return cls.from_state(cls(biases, affinities, weights, rows).state())

    def predicates(self, logits: Logits, asked: np.ndarray) -> np.ndarray:
        """For each gap, the corrected probability of each predicate."""
        corrected = logits.predicates + self.biases[asked]
        corrected[:, self.rows] += logits.states @ self.weights
        return softmax(corrected, axis=1)

    def state(self) -> storage.Arrays:
        """All that `from_state` needs."""
        rounded = {name: np.rint(getattr(self, name) / unit) for name, unit in _UNITS.items()}
        arrays = {name: own.clip(-127, 127).astype(np.int8) for name, own in rounded.items()}
        return arrays | {"rows": self.rows}

    @classmethod
    def from_state(cls, arrays: storage.Arrays) -> "Adaptation":
        scaled = {name: arrays[name] * np.float32(unit) for name, unit in _UNITS.items()}
        return cls(**scaled, rows=arrays["rows"])


def _one_hot(numbers: np.ndarray, size: int) -> csr_array:
    ones = np.ones(len(numbers), np.float32)
    return csr_array((ones, (numbers, np.arange(len(numbers)))), shape=(size, len(numbers)))


def _ratio(seen: np.ndarray, expected: np.ndarray, prior: float) -> np.ndarray:
    """Seen over expected, shrunk towards 1. One sighting of an unexpected event counts for much."""
    pseudocount = prior * np.sqrt(expected + 1e-6)
    return (seen + pseudocount) / (expected + pseudocount)


def _regression(
    states: np.ndarray, logits: np.ndarray, rows: np.ndarray, answers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge-penalised softmax regression on top of `logits`: weights and offsets for `rows`.

    On the states' principal axes the Hessian is nearly diagonal, so few Newton steps are needed.
    """
    mean = states.mean(axis=0)
    axes = np.linalg.eigh((states - mean).T @ (states - mean))[1]
    inputs = (states - mean) @ axes
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    own, others = odds[:, rows], np.delete(odds, rows, axis=1).sum(axis=1, keepdims=True)
    weights = np.zeros((len(axes), len(rows)), np.float32)
    for _ in range(NEWTON_STEPS):
        expected = own * np.exp(inputs @ weights)
        expected /= expected.sum(axis=1, keepdims=True) + others
        curvature = (inputs * inputs).T @ (expected * (1 - expected)) + RIDGE
        expected[np.arange(len(answers)), answers] -= 1
        weights -= STEP_SIZE * (inputs.T @ expected + RIDGE * weights) / curvature
    return axes @ weights, -mean @ axes @ weights
