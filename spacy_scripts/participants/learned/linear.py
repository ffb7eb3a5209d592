"""A linear model that scores every label for every item of a text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from ... import storage


class Problem(NamedTuple):
    """The items to label. Label 0 is "none"."""

    features: list[list[str]]
    """What is true of each item. A feature has its own weight for each label."""
    clues: list[tuple[int, int, str]]
    """What ties an item to a label, such as a hypernym. A clue weighs the same for any label."""
    vectors: np.ndarray
    """Word vectors around each item. Each dimension is one more feature."""


class Encoded(NamedTuple):
    """A problem in one model's numbers."""

    features: np.ndarray
    starts: np.ndarray
    clue_items: np.ndarray
    clue_labels: np.ndarray
    clues: np.ndarray


@dataclass
class Linear:
    """Weights by feature and column, and by clue. Row 0 of each is zero, for what is unknown.

    The last rows of `feature_weights` are for the dimensions of the vectors.
    """

    columns: list[str]
    features: dict[str, int]
    clues: dict[str, int]
    feature_weights: np.ndarray
    clue_weights: np.ndarray

    @classmethod
    def blank(
        cls, columns: Sequence[str], groups: Iterable[Iterable[Problem]], min_groups: int
    ) -> "Linear":
        """Zero weights for whatever occurs in at least `min_groups` groups of problems."""
        features: Counter[str] = Counter()
        clues: Counter[str] = Counter()
        width = 0
        for group in map(list, groups):
            width = group[0].vectors.shape[1]
            features.update({f for problem in group for row in problem.features for f in row})
            clues.update({clue for problem in group for _, _, clue in problem.clues})
        kept = [sorted(k for k, n in seen.items() if n >= min_groups) for seen in (features, clues)]
        return cls(
            list(columns),
            _numbered(kept[0]),
            _numbered(kept[1]),
            np.zeros((1 + len(kept[0]) + width, len(columns)), np.float32),
            np.zeros(len(kept[1]) + 1, np.float32),
        )

    def encode(self, problem: Problem) -> Encoded:
        """Look up a problem's features and clues."""
        features = list(map(self.features.get, chain.from_iterable(problem.features), repeat(0)))
        items, labels, clues = zip(*problem.clues, strict=True) if problem.clues else ((), (), ())
        return Encoded(
            np.array(features, np.intp),
            np.cumsum([0, *map(len, problem.features)]),
            np.array(items, np.intp),
            np.array(labels, np.intp),
            np.array(list(map(self.clues.get, clues, repeat(0))), np.intp),
        )

    def scores(self, problem: Problem, columns: Sequence[int]) -> np.ndarray:
        """A row for each item, and a value for each label. `columns` has each label's column."""
        if not problem.features:
            return np.zeros((0, len(columns)))
        encoded = self.encode(problem)
        sums = np.add.reduceat(self.feature_weights[encoded.features], encoded.starts[:-1])
        sums += problem.vectors @ self.feature_weights[1 + len(self.features) :]
        return self.with_clues(sums[:, columns], encoded)

    def with_clues(self, sums: np.ndarray, encoded: Encoded) -> np.ndarray:
        """The features' scores plus the clues'."""
        cells = encoded.clue_items * sums.shape[1] + encoded.clue_labels
        added = np.bincount(cells, self.clue_weights[encoded.clues], sums.size)
        return sums + added.reshape(sums.shape)

    def state(self, name: str) -> tuple[storage.Meta, storage.Arrays]:
        """What `storage` saves, under keys that start with `name`."""
        meta = {"columns": self.columns, "features": [*self.features], "clues": [*self.clues]}
        arrays = {f"{name}_features": self.feature_weights, f"{name}_clues": self.clue_weights}
        return {name: meta}, arrays

    @classmethod
    def from_state(cls, name: str, meta: storage.Meta, arrays: storage.Arrays) -> "Linear":
        """The model that `state` gave."""
        own = meta[name]
        weights = (arrays[f"{name}_features"], arrays[f"{name}_clues"])
        return cls(own["columns"], _numbered(own["features"]), _numbered(own["clues"]), *weights)


def log_softmax(scores: np.ndarray) -> np.ndarray:
    """Each row's scores as log-probabilities."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return dict(zip(names, range(1, len(names) + 1), strict=True))
