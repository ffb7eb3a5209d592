"""A linear classifier that scores every label for every item of a text. Label 0 is "none"."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from ... import linear, storage

# Sparse weights are rounded to this, which compresses well and costs no accuracy. Dense weights are
# smaller and hundreds of them add up in each score, so they keep the precision of a float16.
_SPARSE_STEP = 1 / 32
_BLOCK = 1024  # How many items have their features at a time, which bounds a long text's memory.


def blocks(size: int) -> list[range]:
    """The numbers of a text's items, in the blocks in which they are described. At least one."""
    return [range(start, min(start + _BLOCK, size)) for start in range(0, size or 1, _BLOCK)]


class Inputs(NamedTuple):
    """The features of a text's items."""

    features: list[list[str]]
    """Those of each item, at least one. A feature has its own weight for each label."""
    pair_features: list[tuple[int, int, str]]
    """Item, label and a feature of the two, such as a hypernym. It has one weight for all."""
    dense: np.ndarray
    """A row of numbers for each item. Each column has its own weight for each label.

    The encoder's states come last, so a classifier that was trained without them leaves them off.
    """


class Example(NamedTuple):
    """A text's items with their right labels."""

    inputs: Inputs
    gold: list[int]
    offsets: np.ndarray
    """The score of each item and label before the classifier adds to it."""


@dataclass
class Classifier:
    """Features are numbered from 1. Number 0 stands for any unknown one, and weighs nothing."""

    columns: list[str]
    """The labels that have weights."""
    features: dict[str, int]
    pair_features: dict[str, int]
    weights: np.ndarray

    @classmethod
    def blank(
        cls, columns: Sequence[str], groups: Iterable[Sequence[Example]], min_groups: int
    ) -> "Classifier":
        """Zero weights for the features that occur in at least `min_groups` groups of examples."""
        counts: Counter[str] = Counter()
        pair_counts: Counter[str] = Counter()
        width = 0
        for group in groups:
            texts = [example.inputs for example in group]
            width = texts[0].dense.shape[1]
            counts.update({name for text in texts for row in text.features for name in row})
            pair_counts.update({name for text in texts for _, _, name in text.pair_features})
        features, pairs = (
            _numbered(sorted(name for name, count in seen.items() if count >= min_groups))
            for seen in (counts, pair_counts)
        )
        size = (1 + len(features) + width) * len(columns) + 1 + len(pairs)
        return cls(list(columns), features, pairs, np.zeros(size, np.float32))

    def split(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Views of the sparse and the dense weights, by feature and column, and of the pairs'."""
        first_pair, first_dense = -1 - len(self.pair_features), 1 + len(self.features)
        table = weights[:first_pair].reshape(-1, len(self.columns))
        return table[:first_dense], table[first_dense:], weights[first_pair:]

    @property
    def width(self) -> int:
        """The number of dense features."""
        return len(self.split(self.weights)[1])

    def scores(self, inputs: Inputs, columns: Sequence[int] | None = None) -> np.ndarray:
        """A row for each item and a score for each label. `columns` has each label's column."""
        columns = range(len(self.columns)) if columns is None else columns
        if not inputs.features:
            return np.zeros((0, len(columns)))
        sparse, dense, pairs = self.split(self.weights)
        encoded = self._encode(inputs, len(columns))
        sums = np.add.reduceat(sparse[encoded.features], encoded.starts[:-1])
        sums += inputs.dense[:, : len(dense)] @ dense
        added = np.bincount(encoded.cells, pairs[encoded.pairs], len(sums) * len(columns))
        return sums[:, columns] + added.reshape(len(sums), -1)

    def choices(
        self, examples: Sequence[Example], columns: Sequence[int] | None = None
    ) -> linear.Choices:
        """Examples that have the same labels, as a batch for the learner."""
        columns = range(len(self.columns)) if columns is None else columns
        joined = Inputs(
            [], [], np.concatenate([one.inputs.dense[:, : self.width] for one in examples])
        )
        for inputs, _, _ in examples:
            first = len(joined.features)
            for item, label, name in inputs.pair_features:
                joined.pair_features.append((first + item, label, name))
            joined.features.extend(inputs.features)
        gold = np.array([label for example in examples for label in example.gold])
        return linear.Choices(
            _Features(self, self._encode(joined, len(columns)), joined.dense, columns),
            sizes=np.full(len(gold), len(columns)),
            right=(gold[:, None] == np.arange(len(columns))).ravel(),
            offsets=np.concatenate([example.offsets for example in examples]).ravel(),
        )

    def fit(self, batches: Sequence[linear.Choices], l2: float, iterations: int) -> None:
        """Set the weights to the learner's best, rounded."""
        self.weights = linear.fit(batches, self.weights, l2, iterations).astype(np.float32)
        sparse, dense, pairs = self.split(self.weights)
        dense[:] = dense.astype(np.float16)
        for weights in sparse, pairs:
            weights[:] = np.rint(weights / _SPARSE_STEP) * _SPARSE_STEP + 0  # No negative zeros.

    def state(self, name: str) -> tuple[storage.Meta, storage.Arrays]:
        """What `storage` saves, under keys that start with `name`."""
        names = {"features": list(self.features), "clues": list(self.pair_features)}
        sparse, dense, pairs = self.split(self.weights)
        arrays = {f"{name}_features": np.vstack([sparse, dense]), f"{name}_clues": pairs}
        return {name: {"columns": self.columns, **names}}, arrays

    @classmethod
    def from_state(cls, name: str, meta: storage.Meta, arrays: storage.Arrays) -> "Classifier":
        """The classifier that `state` gave."""
        own = meta[name]
        weights = np.append(arrays[f"{name}_features"], arrays[f"{name}_clues"])
        return cls(own["columns"], _numbered(own["features"]), _numbered(own["clues"]), weights)

    def _encode(self, inputs: Inputs, width: int) -> "_Encoded":
        names, pairs = chain.from_iterable(inputs.features), inputs.pair_features
        items, labels, pair_names = zip(*pairs, strict=True) if pairs else ((), (), ())
        return _Encoded(
            features=np.fromiter(map(self.features.get, names, repeat(0)), np.intp),
            starts=np.cumsum([0, *map(len, inputs.features)]),
            cells=np.fromiter(items, np.intp) * width + np.fromiter(labels, np.intp),
            pairs=np.fromiter(map(self.pair_features.get, pair_names, repeat(0)), np.intp),
        )


class _Encoded(NamedTuple):
    """Inputs as one classifier's feature numbers."""

    features: np.ndarray
    starts: np.ndarray
    """Where each item's features start, and where the last item's end."""
    cells: np.ndarray
    """The place of each pair feature in the flattened table of items and labels."""
    pairs: np.ndarray


class _Features:
    """A batch's features for the learner, whose candidates are each item's labels."""

    def __init__(
        self, classifier: Classifier, encoded: _Encoded, dense: np.ndarray, columns: Sequence[int]
    ) -> None:
        from scipy.sparse import csr_matrix  # It is slow to import, and only training needs it.

        self.split = classifier.split
        sparse_weights, _, pair_weights = self.split(classifier.weights)
        known = (encoded.features > 0).astype(np.float32)
        self.sparse = csr_matrix(
            (known, encoded.features, encoded.starts), (len(dense), len(sparse_weights))
        )
        self.dense = dense.astype(np.float32, copy=False)
        self.pairs = csr_matrix(
            ((encoded.pairs > 0).astype(np.float32), (encoded.cells, encoded.pairs)),
            (len(dense) * len(columns), len(pair_weights)),
        )
        self.to_labels = np.eye(len(classifier.columns), dtype=np.float32)[:, columns]

    def scores(self, weights: np.ndarray) -> np.ndarray:
        sparse, dense, pairs = self.split(weights.astype(np.float32))
        by_column = self.sparse @ sparse + self.dense @ dense
        return (by_column @ self.to_labels).ravel() + self.pairs @ pairs

    def gradient(self, errors: np.ndarray) -> linear.Gradient:
        errors = errors.astype(np.float32)
        by_column = errors.reshape(-1, self.to_labels.shape[1]) @ self.to_labels.T
        parts = self.sparse.T @ by_column, self.dense.T @ by_column, self.pairs.T @ errors
        return [(slice(None), np.concatenate(parts, axis=None))]


def log_softmax(scores: np.ndarray) -> np.ndarray:
    """Each row's scores as log-probabilities."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return dict(zip(names, range(1, len(names) + 1), strict=True))
