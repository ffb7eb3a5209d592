"""Fitting the small linear models, whose weights are kept by their features' names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_scripts import linear
from spacy_scripts.steps.similarity import Features

_L2, _ITERATIONS = 2.0, 300  # Set by judgement.


class Examples(NamedTuple):
    """One scenario's items. `sizes` groups them into choices; without it each is a yes or no."""

    names: list[str]
    values: np.ndarray
    right: np.ndarray
    importance: np.ndarray
    sizes: np.ndarray | None = None

    @classmethod
    def of_shares(cls, features: Features, shares: np.ndarray, weights: np.ndarray) -> "Examples":
        """Items that are each a yes in some share of their weight."""
        columns = [np.broadcast_to(values, shares.shape).ravel() for values in features.values()]
        values = np.tile(np.stack(columns, axis=1, dtype=np.float32), (2, 1))
        importance = np.concatenate([shares * weights, (1 - shares) * weights], axis=None)
        right, kept = np.repeat([True, False], shares.size), importance > 0
        return cls(list(features), values[kept], right[kept], importance[kept])

    def weighted(self, weight: float) -> "Examples":
        """The same items, counting for so much."""
        return self._replace(importance=weight * self.importance)


def fit(batches: Sequence[Examples]) -> dict[str, float]:
    """The weight of each feature, by logistic regression."""
    choices = [
        linear.Choices(
            linear.Matrix(batch.values),
            np.ones(len(batch.right), int) if batch.sizes is None else batch.sizes,
            batch.right,
            importance=batch.importance,
            optional=True,
        )
        for batch in batches
    ]
    weights = linear.fit(choices, np.zeros(len(batches[0].names)), _L2, _ITERATIONS)
    return dict(zip(batches[0].names, weights.round(3).tolist(), strict=True))
