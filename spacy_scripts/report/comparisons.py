"""How groups of stories differ, and what tends to come before an outcome."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from heapq import nlargest

import numpy as np

from . import items
from .counts import ScriptCounts
from .groups import MIN_STORIES, NO_GROUP, Groups
from .items import Item
from .results import Difference, Findings, Precursor
from .statistics import (
    FALSE_DISCOVERY_RATE,
    Counts,
    discoveries,
    effect,
    incidence,
    length_strata,
)

# Set by judgement.
OUTCOMES = 12
MIN_OUTCOME_STORIES = 5
LATE = 0.5
"""How far through its stories an event comes on average, if it is an outcome."""

_HAPPENINGS = (items.STEP, items.FAILED_STEP, items.EVENT, items.FAILURE)


class Comparer:
    """Compares sets of one script's stories, on every item that enough of them tell."""

    def __init__(self, counts: ScriptCounts, findings: Findings) -> None:
        self._script, self._findings, self._index = counts.script, findings, counts.index
        common = (item for item in counts.index if counts.index.count(item) >= MIN_STORIES)
        distinct = _firsts(common, self._signature)
        distinct.sort(key=self._index.count, reverse=True)
        self._items = _firsts(distinct, lambda item: (item.kind, str(item)))
        self._places = [counts.index.places(item) for item in self._items]
        total = len(findings.texts)
        self._told = incidence([np.unique(places[:, 0]) for places in self._places], total)
        self._strata = length_strata([len(story.text.split()) for story in findings.texts])
        self._own = np.isin(np.arange(total), counts.stories)
        # The scripts share the error rate, by their numbers of stories.
        self._rate = FALSE_DISCOVERY_RATE * len(counts.stories) / total

    def add_differences(self, groups: Groups) -> None:
        """Each group against the rest. Of two groups, each lists only what it tells more often."""
        of_story = np.array(groups.of_story)
        grouped = self._own & (of_story != NO_GROUP)
        contrasts = groups.contrasts(np.flatnonzero(grouped).tolist())
        masks = [grouped & np.isin(of_story, contrast.groups) for contrast in contrasts]
        tests = []
        for contrast, mask in zip(contrasts, masks, strict=True):
            counts = Counts.of(self._told, mask, grouped & ~mask, self._strata)
            tests.append((contrast.name, counts, counts))
            if not any(np.array_equal(grouped & ~mask, other) for other in masks):
                tests.append((contrast.name, counts, counts.swapped()))
        for test, n, p, q in discoveries([tested for *_, tested in tests], self._rate):
            (group, counts, _), item = tests[test], self._items[n]
            row = Difference._make([str(item), item.kind, group, *self._figures(counts, n, p, q)])
            self._findings.differences.append(row)
            self._findings.places[row] = self._places[n][grouped[self._places[n][:, 0]]]

    def add_precursors(self) -> None:
        """What is told before an outcome more often than it is told at all in other stories."""
        outcomes = self._outcomes()
        if not outcomes:
            return
        rows, sizes = np.concatenate(self._places), list(map(len, self._places))
        keys, ends = _keys(rows), np.cumsum(sizes)
        is_happening = np.repeat(list(map(_is_happening, self._items)), sizes)
        tests, earlier = [], []
        for outcome in outcomes:
            places = self._index.places(outcome)
            first = np.full(len(self._own), np.iinfo(np.int32).max)
            np.minimum.at(first, places[:, 0], places[:, 1])
            has_it = np.isin(np.arange(len(first)), places[:, 0])
            # "Sustained" comes before "burns", but only because they tell of one thing.
            related = (i for i in self._items if outcome.word in (i.word, i.about.strip("'")))
            same = _keys(np.concatenate([self._index.places(item) for item in related]))
            kept = is_happening & (rows[:, 1] < first[rows[:, 0]]) & ~np.isin(keys, same)
            before = [
                own[mask] for own, mask in zip(self._places, np.split(kept, ends), strict=False)
            ]
            told = incidence([np.unique(own[:, 0]) for own in before], len(first))
            tests.append(Counts.of(told, has_it, self._own & ~has_it, self._strata))
            earlier.append((has_it, before, places))
        for test, n, p, q in discoveries(tests, self._rate):
            (has_it, before, places), item = earlier[test], self._items[n]
            names = str(outcomes[test]), str(item), item.kind
            row = Precursor._make([*names, *self._figures(tests[test], n, p, q)])
            leading = before[n][has_it[before[n][:, 0]]]
            following = places[np.isin(places[:, 0], leading[:, 0])]
            self._findings.precursors.append(row)
            self._findings.places[row] = np.unique(np.concatenate([leading, following]), axis=0)

    def _signature(self, item: Item) -> Hashable:
        """A word's items in the very same stories are one test, or two if one has an object."""
        return item.kind, item.word, item.role == items.OBJECT, self._index.stories(item).tobytes()

    def _outcomes(self) -> list[Item]:
        """The commonest steps, events and failures that come late in their stories, each once."""
        lengths = np.array([len(story.text) for story in self._findings.texts])
        late = []
        for item, places in zip(self._items, self._places, strict=True):
            stories, firsts = np.unique(places[:, 0], return_index=True)
            is_common = MIN_OUTCOME_STORIES <= len(stories) <= self._own.sum() - MIN_STORIES
            is_late = np.mean(places[firsts, 1] / lengths[stories]) >= LATE
            if _is_happening(item) and not item.about and is_common and is_late:
                late.append((item, places))
        late = nlargest(3 * OUTCOMES, late, key=lambda pair: self._index.count(pair[0]))
        return [late[same[0]][0] for same in overlapping([own for _, own in late])][:OUTCOMES]

    def _figures(self, counts: Counts, n: int, p: float, q: float) -> list[object]:
        sums = counts.inside[n], counts.inside_total, counts.outside[n], counts.outside_total
        return [*(int(values.sum()) for values in sums), *effect(counts, n), p, q, self._script]


def _firsts(found: Iterable[Item], key: Callable[[Item], Hashable]) -> list[Item]:
    firsts: dict[Hashable, Item] = {}
    for item in found:
        firsts.setdefault(key(item), item)
    return list(firsts.values())


def _keys(places: np.ndarray) -> np.ndarray:
    """One number for each place."""
    return places[:, 0].astype(np.int64) << 32 | places[:, 1]


def _is_happening(item: Item) -> bool:
    return item.kind in _HAPPENINGS and item.word != items.ANY_FAILURE


def overlapping(places: Sequence[np.ndarray]) -> list[list[int]]:
    """The positions of findings, grouped with the first that rests on mostly the same words."""
    found: list[tuple[set[tuple[int, int]], list[int]]] = []
    for position, rows in enumerate(places):
        own = set(map(tuple, rows.tolist()))
        for first, positions in found:
            if 2 * len(own & first) > min(len(own), len(first)):
                positions.append(position)
                break
        else:
            found.append((own, [position]))
    return [positions for _, positions in found]
