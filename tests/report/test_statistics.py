import numpy as np
import pytest
from scipy import stats

from spacy_scripts.report.statistics import (
    Counts,
    discoveries,
    effect,
    exact_p,
    incidence,
    length_strata,
)


def both_ways(told, inside, words):
    matrix = incidence([np.flatnonzero(row) for row in told], len(inside))
    counts = Counts.of(matrix, inside, ~inside, length_strata(words))
    return [counts, counts.swapped()]


def one_item(inside, outside, inside_total, outside_total):
    return Counts(*map(np.array, ([inside], [outside], inside_total, outside_total)))


def test_with_one_stratum_the_test_is_fishers():
    fisher = stats.fisher_exact([[12, 18], [4, 36]], alternative="greater").pvalue
    assert exact_p(one_item([12], [4], [30], [40]), 0) == pytest.approx(fisher)


def test_strata_are_dealt_out_apart():
    assert exact_p(one_item([1, 1], [0, 0], [1, 2], [3, 3]), 0) == pytest.approx(1 / 4 * 2 / 5)


def test_with_one_stratum_the_interval_is_newcombes():
    a, b = (stats.binomtest(k, n).proportion_ci(method="wilson") for k, n in [(56, 70), (48, 80)])
    low = 0.2 - np.hypot(0.8 - a.low, b.high - 0.6)
    high = 0.2 + np.hypot(a.high - 0.8, 0.6 - b.low)
    assert effect(one_item([56], [48], [70], [80]), 0) == pytest.approx((0.2, low, high), abs=1e-4)


def test_what_only_comes_with_length_is_no_difference():
    rng = np.random.default_rng(0)
    angry = np.arange(3000) < 1500
    words = np.exp(rng.normal(4.3 + 0.7 * angry, 0.5)).astype(int)
    told = rng.random((50, 3000)) < 1 - 0.998**words
    assert len(discoveries(both_ways(told, angry, np.ones(3000)), 0.05)) > 40
    assert not discoveries(both_ways(told, angry, words), 0.05)


def test_shuffled_groups_seldom_differ_and_a_planted_item_is_found():
    rng = np.random.default_rng(0)
    words, group = rng.integers(30, 400, 200), np.arange(200) < 80
    told = rng.random((60, 200)) < rng.random((60, 1)) ** 4
    runs = [discoveries(both_ways(told, rng.permutation(group), words), 0.05) for _ in range(100)]
    assert sum(map(bool, runs)) <= 5
    planted = np.vstack([told, np.arange(200) < 16])
    assert [found[:2] for found in discoveries(both_ways(planted, group, words), 0.05)] == [(0, 60)]
