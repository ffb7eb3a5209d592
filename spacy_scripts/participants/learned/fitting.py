"""The loss of a linear model on labelled problems, and its minimum."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from .linear import Linear, Problem, log_softmax

_GRAIN = 32  # Weights are rounded to 1/32, which compresses well and costs no accuracy.


class Lesson(NamedTuple):
    """A problem with its right labels, and the scores that it has before the model adds to them."""

    problem: Problem
    gold: list[int]
    prior: np.ndarray


class Batch:
    """Lessons that share their labels, ready for many passes."""

    def __init__(self, model: Linear, lessons: Sequence[Lesson], columns: Sequence[int]) -> None:
        joined = Problem([], [], np.concatenate([lesson.problem.vectors for lesson in lessons]))
        for problem, _, _ in lessons:
            first = len(joined.features)
            joined.clues.extend((first + item, label, clue) for item, label, clue in problem.clues)
            joined.features.extend(problem.features)
        self.model, self.vectors = model, joined.vectors
        self.gold = np.array([label for lesson in lessons for label in lesson.gold], np.intp)
        self.prior = np.concatenate([lesson.prior for lesson in lessons])
        self.encoded = encoded = model.encode(joined)
        cells = (encoded.features > 0).astype(np.float32), encoded.features, encoded.starts
        self.matrix = csr_matrix(cells, (len(self.gold), 1 + len(model.features)))
        self.to_labels = np.eye(len(model.columns), dtype=np.float32)[:, columns]

    def loss(self) -> tuple[float, np.ndarray, np.ndarray]:
        """The cross-entropy, and its gradients for the feature weights and the clue weights."""
        model, encoded, items = self.model, self.encoded, np.arange(len(self.gold))
        sparse, dense = np.split(model.feature_weights, [self.matrix.shape[1]])
        sums = (self.matrix @ sparse + self.vectors @ dense) @ self.to_labels
        logs = log_softmax(self.prior + model.with_clues(sums, encoded))
        error = np.exp(logs).astype(np.float32)
        error[items, self.gold] -= 1
        at_clues = error[encoded.clue_items, encoded.clue_labels] * (encoded.clues > 0)
        at_columns = error @ self.to_labels.T
        return (
            -float(logs[items, self.gold].sum()),
            np.vstack([self.matrix.T @ at_columns, self.vectors.T @ at_columns]),
            np.bincount(encoded.clues, at_clues, len(model.clue_weights)).astype(np.float32),
        )


def fit(model: Linear, batches: Sequence[Batch], l2: float, iterations: int = 40) -> None:
    """Set the model's weights to those with the least loss plus `l2`/2 times their square."""
    size = model.feature_weights.size

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        model.feature_weights.flat[:], model.clue_weights[:] = flat[:size], flat[size:]
        total, gradient = l2 / 2 * flat @ flat, l2 * flat
        for batch in batches:
            loss, features, clues = batch.loss()
            total += loss
            gradient[:size] += features.ravel()
            gradient[size:] += clues
        return total, gradient

    start = np.zeros(size + model.clue_weights.size)
    options = {"maxiter": iterations, "maxcor": 5}
    best = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    best = np.rint(best * _GRAIN) / _GRAIN + 0
    model.feature_weights.flat[:], model.clue_weights[:] = best[:size], best[size:]
