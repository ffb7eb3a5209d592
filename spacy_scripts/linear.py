"""The linear learner: a softmax over the candidates of each choice.

A candidate scores the sum of its features' weights, and the loss of a choice is minus the log of
the probability of its right candidates. Ranking, classification and, with one optional candidate,
logistic regression are all choices. `fit` finds the minimum of the loss, and `fit_online` takes one
step for each batch, for data that is too large to pass over many times.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

Gradient = list[tuple[np.ndarray | slice, np.ndarray]]
"""Indexes into the weights, each with a value. The values of a repeated index add up."""

_MIN_LOG_ODDS = -500.0  # exp() of anything much lower is 0, which has no logarithm.
_LBFGS_HISTORY = 5  # Half SciPy's default, since each entry takes twice the weights' memory.


class Features(Protocol):
    """A linear map from the weights to the scores of some candidates."""

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """A score for each candidate."""

    def gradient(self, errors: np.ndarray) -> Gradient:
        """The gradient of `errors @ scores(weights)`."""


@dataclass
class Matrix:
    """Features as a NumPy or SciPy matrix, with a row for each candidate."""

    values: Any
    first_weight: int = 0
    """The index of the first column's weight."""

    def scores(self, weights: np.ndarray) -> np.ndarray:
        return self.values @ weights[self._weights]

    def gradient(self, errors: np.ndarray) -> Gradient:
        return [(self._weights, self.values.T @ errors)]

    @property
    def _weights(self) -> slice:
        return slice(self.first_weight, self.first_weight + self.values.shape[1])


@dataclass
class Choices:
    """A batch of choices. Their candidates are numbered through, one choice after another."""

    features: Features
    sizes: np.ndarray
    """The number of candidates of each choice: at least one."""
    right: np.ndarray
    """Whether each candidate is right. A choice may have several."""
    offsets: np.ndarray | float = 0.0
    """What each candidate scores before its features are added."""
    importance: np.ndarray | float = 1.0
    """How much each choice counts in the loss."""
    optional: bool = False
    """Whether choosing nothing, which scores 0, is allowed. It is right where no candidate is."""

    def loss(self, weights: np.ndarray) -> tuple[float, Gradient]:
        """The loss of all the choices, and its gradient."""
        starts = np.cumsum(self.sizes) - self.sizes
        scores = self.features.scores(weights).astype(np.float64) + self.offsets
        empty_score = 0.0 if self.optional else -np.inf
        top = np.maximum(np.maximum.reduceat(scores, starts), empty_score)
        odds = np.exp(np.maximum(scores - top.repeat(self.sizes), _MIN_LOG_ODDS))
        right_odds = odds * self.right
        total, right_total = np.add.reduceat(odds, starts), np.add.reduceat(right_odds, starts)
        if self.optional:
            empty_odds = np.exp(np.maximum(-top, _MIN_LOG_ODDS))
            total += empty_odds
            right_total = np.where(right_total > 0, right_total, empty_odds)
        errors = odds * (self.importance / total).repeat(self.sizes)
        errors -= right_odds * (self.importance / right_total).repeat(self.sizes)
        loss = np.sum(self.importance * np.log(total / right_total))
        return float(loss), self.features.gradient(errors)


def total_loss(batches: Iterable[Choices], weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The loss of all the batches, and its gradient with a value for every weight."""
    total, summed = 0.0, np.zeros_like(weights)
    for batch in batches:
        loss, gradient = batch.loss(weights)
        total += loss
        for indexes, values in gradient:
            if isinstance(indexes, slice):
                summed[indexes] += values
            else:
                summed += np.bincount(indexes, values, len(weights))
    return total, summed


def fit(batches: Sequence[Choices], start: np.ndarray, l2: float, iterations: int) -> np.ndarray:
    """The weights that minimise the loss plus `l2` / 2 times their squared distance from `start`.

    The method is L-BFGS, which stops after `iterations` if it has not converged.
    """
    from scipy.optimize import minimize  # It is slow to import, and only training needs it.

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = total_loss(batches, weights)
        change = weights - start
        return loss + l2 / 2 * change @ change, gradient + l2 * change

    options = {"maxiter": iterations, "maxcor": _LBFGS_HISTORY}
    return minimize(objective, start.astype(float), jac=True, method="L-BFGS-B", options=options).x


def fit_online(
    batches: Iterable[Choices], start: np.ndarray, rate: float | tuple[float, ...]
) -> np.ndarray:
    """The weights after one AdaGrad step for each batch, beginning at `start`.

    A step touches only the weights that its gradient names, so a large hashed table costs nothing.
    A tuple gives a `rate` for each part of the gradient.
    """
    weights, squares = start.copy(), np.ones_like(start)
    for batch in batches:
        gradient = batch.loss(weights)[1]
        rates = rate if isinstance(rate, tuple) else [rate] * len(gradient)
        for (indexes, values), part_rate in zip(gradient, rates, strict=True):
            values = values.astype(weights.dtype, copy=False)
            np.add.at(squares, indexes, values * values)  # type: ignore[arg-type]
            steps = -part_rate * values / np.sqrt(squares[indexes])
            np.add.at(weights, indexes, steps)  # type: ignore[arg-type]
    return weights
