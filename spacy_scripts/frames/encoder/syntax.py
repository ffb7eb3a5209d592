"""The network's features of a parse: paths from a target, and how each span sits in the tree.

`heads` and `labels` describe the words of one window. A root is its own head, and there may be
several. The sizes here are part of the saved network's shape.
"""

from collections.abc import Sequence

import numpy as np

from ...encoder.windows import LABELS, Arrays
from ..types import Target

STEPS = 5
"""A path is described in full if it rises and falls by fewer steps than this."""
PATH_HASHES = 4093
SHAPES = 48
WIDTHS = 12
PLACES = 9
_DISTANCE_BINS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 31])
_PATH_SIZES = (2 * WIDTHS + 1, 2 * (STEPS**2 + 1), LABELS, LABELS, PATH_HASHES)
PATH_FEATURES = sum(_PATH_SIZES)
_PATH_OFFSETS = np.cumsum((0, *_PATH_SIZES[:-1]))


def syntax_features(heads: np.ndarray, labels: np.ndarray, targets: Sequence[Target]) -> Arrays:
    """The "paths", "spans" and "places" that `network.RoleHead` takes."""
    ancestors = _ancestors(heads)
    depths = (ancestors != ancestors[:, -1:]).sum(axis=1)
    spans = _spans(ancestors, depths)
    paths = _paths(ancestors[:, :STEPS], depths, labels, targets)
    return {"paths": paths, "spans": spans, "places": _places(spans, targets)}


def span_index(size: int, first: int, last: int) -> int:
    """The row of "spans" for the words from `first` to `last`, in a window of `size` words."""
    return first * size - first * (first - 1) // 2 + last - first


def _ancestors(heads: np.ndarray) -> np.ndarray:
    """A row for each word: itself, its head, and so on up to its root, which then repeats."""
    levels = [np.arange(len(heads))]
    for _ in range(max(len(heads), STEPS)):
        above = heads[levels[-1]]
        if len(levels) >= STEPS and (above == levels[-1]).all():
            break
        levels.append(above)
    return np.stack(levels, axis=1)


def _paths(
    near: np.ndarray, depths: np.ndarray, labels: np.ndarray, targets: Sequence[Target]
) -> np.ndarray:
    """For each target and word, the ids of five features of the path from one to the other."""
    words = np.arange(len(near))
    origins = np.array([min(target, key=depths.__getitem__) for target in targets])[:, None]
    meets = near[origins][..., None] == near[None, :, None, :]
    meets = meets.reshape(len(targets), len(near), STEPS**2)
    found = meets.any(axis=2)
    route = np.where(found, meets.argmax(axis=2), STEPS**2)
    rise, fall = np.divmod(route * found, STEPS)

    # Column k describes the first k arcs above a word: the last one's label, and a hash of all.
    last = np.zeros_like(near)
    last[:, 1:] = labels[near[:, :-1]]
    hashes = np.cumsum(last * 131 ** np.arange(STEPS), axis=1)
    after = words > origins
    whole = ((hashes[origins, rise] * 1_000_003 + hashes[words, fall]) * 2 + after) % PATH_HASHES

    distance = np.searchsorted(_DISTANCE_BINS, abs(words - origins), side="right")
    position = 1 + distance + WIDTHS * after
    for row, target in zip(position, targets, strict=True):
        row[list(target)] = 0
    features = (position, 2 * route + after, last[origins, rise], last[words, fall], whole)
    return np.stack(features, axis=2) + _PATH_OFFSETS


def _spans(ancestors: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """A row for each span: its first word, last word, head, shape and class of width."""
    words, heads, size = ancestors[:, 0], ancestors[:, 1], len(ancestors)
    inside = words >= words[:, None]
    first, last = np.nonzero(inside)
    # A span's head is its highest word, and of those the first.
    rank = np.where(inside, depths * size + words, size * (size + 1))
    head = np.minimum.accumulate(rank, axis=1)[first, last] % size

    below = np.zeros((size, size), bool)
    below[ancestors, words[:, None]] = True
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
    width = np.searchsorted(_DISTANCE_BINS, last - first, side="right")
    return np.stack([first, last, head, shape + 16 * extra_roots, width], axis=1)


def _places(spans: np.ndarray, targets: Sequence[Target]) -> np.ndarray:
    """For each target and span, whether the span equals, holds, touches or avoids it."""
    start, end = np.array([(target[0], target[-1]) for target in targets]).T[:, :, None]
    first, last = spans[:, 0], spans[:, 1]
    holding = 4 + (first == start) + 2 * (last == end)
    place = np.where((first <= start) & (last >= end), holding, 8)
    place = np.where(last < start, last == start - 1, place)
    return np.where(first > end, 2 + (first == end + 1), place)
