import random
from itertools import combinations

import pytest

from spacy_scripts.report.graph import LANE, MOST_LANES, graph_of
from spacy_scripts.steps.usual import Step


def steps(names):
    return [Step(name, 100, 1.0, 0.5, "") for name in names]


def test_arrows_are_the_common_ways_on():
    counts = {("a", "b"): 5, ("a", "c"): 60, ("a", "d"): 3, ("b", "d"): 4, ("d", "a"): 30}
    graph = graph_of(steps("abcd"), counts | {("c", "b"): 2})
    sides = {a.source.name + a.target.name: (a.x > 0) - (a.x < 0) for a in graph.arrows}
    assert sides == {"ab": 0, "ac": 1, "bd": 1, "da": -1}


@pytest.mark.parametrize("seed", range(20))
def test_arrows_never_share_a_lane_and_the_commonest_stays(seed):
    rng = random.Random(seed)
    names = "abcdefghijkl"
    counts = {(a, b): rng.randrange(30) for a in names for b in names if a != b}
    commonest = tuple(rng.sample(names, 2))
    graph = graph_of(steps(names), counts | {commonest: 50})
    ends = {arrow: (arrow.source.name, arrow.target.name) for arrow in graph.arrows}
    assert commonest in ends.values()
    assert graph.width <= (MOST_LANES + 3) * LANE
    assert all(graph.left < arrow.x < graph.left + graph.width for arrow in ends)
    for a, b in combinations(ends, 2):
        assert a.x != b.x or max(ends[a]) <= min(ends[b]) or max(ends[b]) <= min(ends[a])
