"""What the parse tells the network: paths from a target, and how each span sits in the tree."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...encoder.windows import LABELS
from ..types import Target

STEPS = 5
"""A path is told in full if it rises and falls by fewer steps than this."""
PATHS = 4093
SHAPES = 48
WIDTHS = 12
PLACES = 9
_BOUNDS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 31])
_PATH_SIZES = (2 * WIDTHS + 1, 2 * (STEPS**2 + 1), LABELS, LABELS, PATHS)
PATH_FEATURES = sum(_PATH_SIZES)
_PATH_OFFSETS = np.cumsum((0, *_PATH_SIZES[:-1]))


class Tree:
    """The parse of some words. A root is its own head, and there may be several."""

    def __init__(self, heads: np.ndarray, labels: np.ndarray) -> None:
        self.heads, self.labels = heads, labels
        self.words = np.arange(len(heads))
        ancestors = [self.words]
        while len(ancestors) < STEPS or (
            len(ancestors) <= len(heads) and (heads[ancestors[-1]] != ancestors[-1]).any()
        ):
            ancestors.append(heads[ancestors[-1]])
        self.ancestors = np.stack(ancestors, axis=1)
        self.depths = (self.ancestors != self.ancestors[:, -1:]).sum(axis=1)

    def head_of(self, target: Target) -> int:
        """The target's highest word."""
        return min(target, key=self.depths.__getitem__)

    def paths(self, targets: Sequence[Target]) -> np.ndarray:
        """For each target and word, the ids of five features of the way from one to the other."""
        origins = np.array([self.head_of(target) for target in targets])[:, None]
        near = self.ancestors[:, :STEPS]
        meets = near[origins][..., None] == near[None, :, None, :]
        meets = meets.reshape(len(targets), len(near), STEPS**2)
        found = meets.any(axis=2)
        route = np.where(found, meets.argmax(axis=2), STEPS**2)
        rise, fall = np.divmod(route * found, STEPS)

        # Column k describes the first k arcs above a word: the last one's label, and all of them.
        last = np.zeros_like(near)
        last[:, 1:] = self.labels[near[:, :-1]]
        spelt = np.cumsum(last * 131 ** np.arange(STEPS), axis=1)
        after = self.words > origins
        whole = (spelt[origins, rise] * 1_000_003 + spelt[self.words, fall]) * 2 + after

        distance = np.searchsorted(_BOUNDS, abs(self.words - origins), side="right")
        position = 1 + distance + WIDTHS * after
        for row, target in zip(position, targets, strict=True):
            row[list(target)] = 0
        features = (
            position, 2 * route + after, last[origins, rise], last[self.words, fall], whole % PATHS
        )  # fmt: skip
        return np.stack(features, axis=2) + _PATH_OFFSETS

    @cached_property
    def spans(self) -> np.ndarray:
        """A row for each span: its first word, last word, head, shape and class of width."""
        words, heads, size = self.words, self.heads, len(self.words)
        inside = words >= words[:, None]
        first, last = np.nonzero(inside)
        rank = np.where(inside, self.depths * size + words, size * (size + 1))
        head = np.minimum.accumulate(rank, axis=1)[first, last] % size

        below = np.zeros((size, size), bool)
        below[self.ancestors, words[:, None]] = True
        edges = below.argmax(axis=1), size - 1 - below[:, ::-1].argmax(axis=1)
        shape = np.zeros_like(head)
        for edge, end in zip(edges, (first, last), strict=True):
            # A span may stop at the edge of its head's subtree, at the head, or at a child's edge.
            kinds = np.full((size, size), 3)
            kinds[heads, edge] = 2
            kinds[words, words] = 1
            kinds[words, edge] = 0
            shape = 4 * shape + kinds[head, end]

        arcs = np.zeros((size, size), int)
        np.add.at(arcs, (np.minimum(words, heads), np.maximum(words, heads)), words != heads)
        arcs_within = arcs[::-1].cumsum(axis=0)[::-1].cumsum(axis=1)[first, last]
        extra_roots = np.clip(last - first - arcs_within, 0, 2)
        width = np.searchsorted(_BOUNDS, last - first, side="right")
        return np.stack([first, last, head, shape + 16 * extra_roots, width], axis=1)

    def places(self, targets: Sequence[Target]) -> np.ndarray:
        """For each target and span, whether the span equals, holds, touches or avoids it."""
        start, end = np.array([(target[0], target[-1]) for target in targets]).T[:, :, None]
        first, last = self.spans[:, 0], self.spans[:, 1]
        holding = 4 + (first == start) + 2 * (last == end)
        place = np.where((first <= start) & (last >= end), holding, 8)
        place = np.where(last < start, last == start - 1, place)
        return np.where(first > end, 2 + (first == end + 1), place)

    def span_index(self, first: int, last: int) -> int:
        """The row of `spans` for the words from `first` to `last`."""
        return first * len(self.words) - first * (first - 1) // 2 + last - first
