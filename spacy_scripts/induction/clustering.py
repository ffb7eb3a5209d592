"""Average-link clustering, and the features that any two items of a corpus have."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..participants.learned.vectors import unit

# Set by judgement.
EVIDENCE_PENALTY = 0.25
"""Vectors that are means over many stories have little noise, so they all look more alike."""
_AMPLE_STORIES = 40
_NEIGHBOURS = 8
_RARE = 0.002  # The background's share of stories for a word that it lacks.


def average_link(
    similarity: np.ndarray,
    stories: np.ndarray,
    threshold: float,
    seeds: int = 0,
    joins: Iterable[tuple[int, int]] = (),
) -> list[list[int]]:
    """The groups of rows, each led by its first row.

    `stories` has each row's number of stories. Groups with many must be more alike to be merged.
    The first `seeds` rows stay apart from each other, and each pair of `joins` is merged outright.
    """
    groups = [[row] for row in range(len(stories))]
    similarity, stories = similarity.astype(float), stories.clip(1).astype(float)
    similarity[:seeds, :seeds] = -np.inf
    np.fill_diagonal(similarity, -np.inf)
    sizes, penalties = np.sqrt(stories), _penalty(stories)
    margins = similarity - np.minimum.outer(penalties, penalties)

    def join(kept: int, gone: int) -> None:
        pair = [kept, gone]
        merged = np.average(similarity[pair], axis=0, weights=sizes[pair])
        sizes[kept], stories[kept] = sizes[pair].sum(), stories[pair].sum()
        penalties[kept] = _penalty(stories[kept])
        similarity[kept] = similarity[:, kept] = merged
        margins[kept] = margins[:, kept] = merged - np.minimum(penalties, penalties[kept])
        similarity[gone] = similarity[:, gone] = margins[gone] = margins[:, gone] = -np.inf
        groups[kept], groups[gone] = groups[kept] + groups[gone], []

    for kept, gone in map(sorted, joins):
        if groups[kept] and groups[gone] and gone >= seeds:
            join(kept, gone)
    while margins.size and margins.flat[best := margins.argmax()] >= threshold:
        join(*sorted(divmod(int(best), len(groups))))
    return [group for group in groups if group]


def _penalty(stories: np.ndarray) -> np.ndarray:
    return EVIDENCE_PENALTY * np.sqrt(np.minimum(stories / _AMPLE_STORIES, 1))


def cosines(vectors: np.ndarray) -> np.ndarray:
    """For each pair of rows, their cosine."""
    rows = unit(vectors)
    return rows @ rows.T


def crowding(similarity: np.ndarray) -> np.ndarray:
    """For each pair, how like their nearest neighbours the two are, which discounts their own."""
    nearest = np.sort(similarity, axis=1)[:, -_NEIGHBOURS - 1 : -1].sum(axis=1) / _NEIGHBOURS
    return np.add.outer(nearest, nearest)


def commonness(words: Sequence[str], background: Mapping[str, float]) -> np.ndarray:
    """The logarithm of the share of everyday stories that have each word."""
    return np.log([background.get(word, 0) + _RARE for word in words])
