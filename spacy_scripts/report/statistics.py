"""Whether one set of stories tells something more often than another, at equal length.

Stories are put in strata by length, and compared only within a stratum. The test is the exact form
of Cochran, Mantel and Haenszel's, and the effect is their weighted difference of two shares.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, stats

FALSE_DISCOVERY_RATE = 0.05
STRATUM_RATIO = 1.4
"""A stratum's longest story over its shortest. Set by judgement: a sentence more seldom moves a
story to another stratum, and within one the groups' mean lengths differ by a percent or two."""
_Z = stats.norm.ppf(0.975)


class Counts(NamedTuple):
    """The counts for some items in two sets of stories, with a column for each stratum."""

    inside: np.ndarray
    """For each item, the stories of the first set that tell it."""
    outside: np.ndarray
    inside_total: np.ndarray
    """All the stories of the first set."""
    outside_total: np.ndarray

    @classmethod
    def of(cls, told: Any, inside: np.ndarray, outside: np.ndarray, strata: np.ndarray) -> "Counts":
        """`told` is a sparse matrix of ones, items by stories. The two sets are masks."""
        members = np.eye(strata.max() + 1, dtype=np.int32)[strata]
        first, second = members * inside[:, None], members * outside[:, None]
        return cls(told @ first, told @ second, first.sum(axis=0), second.sum(axis=0))

    def swapped(self) -> "Counts":
        return Counts(self.outside, self.inside, self.outside_total, self.inside_total)


class Effect(NamedTuple):
    """The first set's share minus the second's at equal length, with its 95% interval."""

    difference: float
    low: float
    high: float


class Discovery(NamedTuple):
    """An item that the first set of one comparison tells more often."""

    comparison: int
    item: int
    p: float
    q: float


def length_strata(words: Sequence[int]) -> np.ndarray:
    """The stratum of each story, from its number of words."""
    steps = np.log(np.maximum(words, 1)) // np.log(STRATUM_RATIO)
    return np.unique(steps, return_inverse=True)[1]


def incidence(stories: Sequence[np.ndarray], total: int) -> Any:
    """The sparse matrix that has a row for each array, with a one for each story in it."""
    starts = np.cumsum([0, *map(len, stories)])
    columns = np.concatenate([np.zeros(0, np.int32), *stories])
    return sparse.csr_matrix((np.ones_like(columns), columns, starts), (len(stories), total))


def discoveries(comparisons: Sequence[Counts], rate: float) -> list[Discovery]:
    """The one-sided tests that pass Benjamini and Hochberg's procedure, the surest first.

    An item too rare ever to pass is not counted as a test (Tarone, 1990; Gilbert, 2005).
    """
    if not comparisons:
        return []
    least = np.stack([_least_p(counts) for counts in comparisons])
    ranked = np.sort(least, axis=None)
    tests = 1 + np.count_nonzero(ranked[1:] <= rate / np.arange(1, len(ranked)))
    tested = np.argwhere(least <= rate / tests).tolist()
    if not tested:
        return []
    promising = [_z_scores(counts) > 1 for counts in comparisons]
    p = [exact_p(comparisons[c], item) if promising[c][item] else 1.0 for c, item in tested]
    found = zip(tested, p, stats.false_discovery_control(p).tolist(), strict=True)
    passed = (Discovery(c, item, value, q) for (c, item), value, q in found if q <= rate)
    return sorted(passed, key=lambda discovery: discovery.p)


def exact_p(counts: Counts, item: int) -> float:
    """The chance of as many stories in the first set, if each stratum were dealt out at random."""
    told = counts.inside[item] + counts.outside[item]
    strata = np.flatnonzero(told)
    sizes = np.minimum(told, counts.inside_total)[strata] + 1
    each = strata.repeat(sizes)
    values = np.concatenate([np.arange(size) for size in sizes])
    totals = counts.inside_total + counts.outside_total
    chances = stats.hypergeom.logpmf(values, totals[each], told[each], counts.inside_total[each])
    of_sum = reduce(np.convolve, np.split(np.exp(chances), np.cumsum(sizes)[:-1]))
    return min(1.0, float(of_sum[counts.inside[item].sum() :].sum()))


def effect(counts: Counts, item: int) -> Effect:
    """The interval is Newcombe's, from the Wilson intervals of the two weighted shares."""
    shared = (counts.inside_total > 0) & (counts.outside_total > 0)
    first, second = counts.inside_total[shared], counts.outside_total[shared]
    weights = first * second / (first + second)
    a, a_low, a_high = _weighted_share(counts.inside[item][shared], first, weights / weights.sum())
    b, b_low, b_high = _weighted_share(
        counts.outside[item][shared], second, weights / weights.sum()
    )
    below, above = np.hypot(a - a_low, b_high - b), np.hypot(a_high - a, b - b_low)
    return Effect(*(round(float(value), 4) for value in (a - b, a - b - below, a - b + above)))


def _weighted_share(told: np.ndarray, totals: np.ndarray, weights: np.ndarray) -> list[float]:
    """The share, and the ends of its Wilson interval at the effective number of stories."""
    share, n = min(1.0, weights @ (told / totals)), 1 / (weights**2 / totals).sum()
    centre = (n * share + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * np.sqrt(n * share * (1 - share) + _Z**2 / 4) / (n + _Z**2)
    return [share, centre - margin, centre + margin]


def _least_p(counts: Counts) -> np.ndarray:
    """Each item's p-value if all the stories that tell it were in the first set, without strata."""
    told, items = np.unique((counts.inside + counts.outside).sum(axis=1), return_inverse=True)
    first, total = counts.inside_total.sum(), (counts.inside_total + counts.outside_total).sum()
    return np.exp(stats.hypergeom.logpmf(np.minimum(told, first), total, told, first))[items]


def _z_scores(counts: Counts) -> np.ndarray:
    """The test's normal approximation, which spares the exact test where it could not pass."""
    told, totals = counts.inside + counts.outside, counts.inside_total + counts.outside_total
    share = counts.inside_total / totals.clip(1)
    variance = told * (totals - told) * share * (1 - share) / (totals - 1).clip(1)
    return (counts.inside - told * share).sum(axis=1) / np.sqrt(variance.sum(axis=1) + 1e-9)
