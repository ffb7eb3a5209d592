"""The order in which steps take place, which is not always that in which they are told."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations, permutations
from math import comb, inf

from ..chains import AFTER, BEFORE, EARLIER, UNDATED, Event

# Set by judgement.
PASSES = 3
"""How often each step is moved to its best place."""
SUPPORTED_WEIGHT = 5
"""How much more a story counts for in a supported order than in one that may be chance."""
SIGNIFICANCE = 0.05
MIN_AGREEMENT = 0.7
"""The share of the stories that must agree on a pair's order."""
MIN_AGREEMENT_AGAINST_FILE = 0.85
"""The same for an order that is not the script file's."""

Pair = tuple[str, str]


def precedences(events: Sequence[tuple[str, Event]]) -> Iterator[Pair]:
    """The pairs of steps of which one story says that the first began before the second.

    `events` has the story's events in text order, each after the name of its step.
    """
    firsts: dict[str, tuple[float, float]] = {}
    for name, event in events:
        if event.timing != UNDATED:
            period = _period(event, len(firsts))
            firsts[name] = min(period, firsts.get(name, period), key=lambda p: p[1])
    for first, second in permutations(firsts, 2):
        if firsts[first][1] < firsts[second][0]:
            yield first, second


def _period(event: Event, rank: int) -> tuple[float, float]:
    """The earliest and the latest place in the text at which it would be told in turn."""
    anchor = event.token + event.anchor if event.token >= 0 else rank
    place = anchor + {BEFORE: -0.5, EARLIER: -0.5, AFTER: 0.5}.get(event.timing, 0)
    return -inf if event.timing == EARLIER else place, place


def story_order(told: Sequence[str], pairs: Sequence[Pair]) -> list[str]:
    """One story's steps as told, but each moved ahead of those that `pairs` say it preceded."""
    precedes, order = set(pairs), list[str]()
    for name in told:
        later = (place for place, other in enumerate(order) if (name, other) in precedes)
        order.insert(next(later, len(order)), name)
    return order


def supported_pairs(precedes: Counter[Pair], prior: Sequence[str] = ()) -> set[Pair]:
    """The pairs whose order enough stories agree on, by a one-sided sign test."""
    against_file = set(combinations(reversed(prior), 2))
    found = set()
    for (first, second), count in precedes.items():
        total = count + precedes[second, first]
        least = MIN_AGREEMENT_AGAINST_FILE if (first, second) in against_file else MIN_AGREEMENT
        if count >= least * total and _is_significant(count, total):
            found.add((first, second))
    return found


def _is_significant(count: int, total: int) -> bool:
    if total > 100:  # The least agreement is then significant by far.
        return True
    return sum(comb(total, n) for n in range(count, total + 1)) / 2**total < SIGNIFICANCE


def ordered(steps: Sequence[str], precedes: Counter[Pair], prior: Sequence[str] = ()) -> list[str]:
    """The steps in the order that agrees best with the stories, starting from the order given.

    Two steps of `prior` keep its order unless the stories support the other.
    """
    supported, weights = supported_pairs(precedes, prior), Counter(precedes)
    for pair in supported:
        weights[pair] *= SUPPORTED_WEIGHT
    listed = [name for name in prior if name in steps]
    for first, second in combinations(listed, 2):
        if (second, first) not in supported:
            weights[first, second] += weights.pop((second, first), 0) + 1
    in_turn = iter(listed)
    return _by_precedence([next(in_turn) if name in listed else name for name in steps], weights)


def _by_precedence(order: list[str], weights: Mapping[Pair, int]) -> list[str]:
    """Each step moved to where it agrees best with which steps precede which."""
    for step in order * PASSES:
        was = order.index(step)
        order.remove(step)
        leads = (weights[other, step] - weights[step, other] for other in order)
        agreement = list(accumulate(leads, initial=0))
        most = max(agreement)
        best = [place for place, value in enumerate(agreement) if value == most]
        order.insert(min(reversed(best), key=lambda place: abs(place - was)), step)
    return order
