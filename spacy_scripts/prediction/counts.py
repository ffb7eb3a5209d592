"""Sparse counts of events and of their skip bigrams, which add and subtract exactly."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import ranges, run_starts
from ..errors import ScriptsError

ID_BITS, LINK_BITS = 23, 16


@dataclass(frozen=True, eq=False)
class Index:
    """Which events and bigrams were seen. The folds of a model share it."""

    events: Sequence[Hashable]
    keys: np.ndarray
    """One number for each bigram, from `bigram_keys`, in rising order."""

    def __post_init__(self) -> None:
        if len(self.events) > 1 << ID_BITS:
            raise ScriptsError(
                f"A count model holds up to {1 << ID_BITS:,} distinct events, and these stories "
                f"have {len(self.events):,}. Train one model for each part of the corpus."
            )

    @cached_property
    def ids(self) -> dict[Hashable, int]:
        return {event: number for number, event in enumerate(self.events)}

    @cached_property
    def first(self) -> np.ndarray:
        """The earlier event of each bigram."""
        return (self.keys >> ID_BITS + LINK_BITS).astype(np.int32)

    @cached_property
    def second(self) -> np.ndarray:
        """The later event of each bigram."""
        return (self.keys >> LINK_BITS & (1 << ID_BITS) - 1).astype(np.int32)

    @cached_property
    def link(self) -> np.ndarray:
        """How the two events of each bigram share entities, where that was counted."""
        return (self.keys & (1 << LINK_BITS) - 1).astype(np.uint16)

    @cached_property
    def links(self) -> tuple[int, ...]:
        """The distinct values of `link`, in rising order."""
        return tuple(np.flatnonzero(np.bincount(self.link)).tolist())

    def starting(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bigrams that start with `events`: for each, a position in `events` and in `keys`."""
        return ranges(self._first_bounds[events], self._first_bounds[events + 1])

    def ending(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bigrams that end with `events`, in the same form."""
        owner, place = ranges(self._second_bounds[events], self._second_bounds[events + 1])
        return owner, self._by_second[place]

    def renumbered(self, ids: np.ndarray) -> np.ndarray:
        """`keys`, with each event's number replaced by its entry in `ids`."""
        return bigram_keys(ids[self.first], ids[self.second], self.link)

    @cached_property
    def _by_second(self) -> np.ndarray:
        return np.argsort(self.second, kind="stable")

    @cached_property
    def _first_bounds(self) -> np.ndarray:
        return np.r_[0, np.bincount(self.first, minlength=len(self.events)).cumsum()]

    @cached_property
    def _second_bounds(self) -> np.ndarray:
        return np.r_[0, np.bincount(self.second, minlength=len(self.events)).cumsum()]


@dataclass(frozen=True, eq=False)
class Counts:
    """How often the events and bigrams of `index` occur, and the stories that each event is in."""

    index: Index
    frequency: np.ndarray
    documents: np.ndarray
    bigrams: np.ndarray

    @cached_property
    def totals(self) -> np.ndarray:
        """For each event, the count of the bigrams that start with it."""
        return np.bincount(self.index.first, self.bigrams, len(self.frequency))

    @cached_property
    def totals_as_second(self) -> np.ndarray:
        """For each event, the count of the bigrams that end with it."""
        return np.bincount(self.index.second, self.bigrams, len(self.frequency))

    @cached_property
    def followers(self) -> np.ndarray:
        """For each event, how many distinct bigrams start with it."""
        return np.bincount(self.index.first, self.bigrams > 0, len(self.frequency))

    def known(self, events: Iterable[Hashable]) -> list[int]:
        """The numbers of those events that were counted."""
        numbers = map(self.index.ids.get, events)
        return [number for number in numbers if number is not None and self.frequency[number]]

    @classmethod
    def merge(cls, parts: Sequence["Counts"]) -> "Counts":
        """The counts of all the parts' stories together."""
        events = list(dict.fromkeys(event for part in parts for event in part.index.events))
        numbers = {event: number for number, event in enumerate(events)}
        frequency, documents = np.zeros((2, len(events)), np.int64)
        bigrams = Sum()
        for part in parts:
            ids = np.array([numbers[event] for event in part.index.events], np.int64)
            frequency[ids] += part.frequency
            documents[ids] += part.documents
            bigrams.add(part.index.renumbered(ids), part.bigrams)
        keys, counts = bigrams.total()
        return cls(Index(events, keys), frequency, documents, counts)

    def minus(self, part: "Counts") -> "Counts":
        """The counts less those of some stories. An event seen only in them keeps a count of 0."""
        ids = np.array([self.index.ids.get(event, -1) for event in part.index.events], np.int64)
        keys = part.index.renumbered(ids)
        places = np.searchsorted(self.index.keys, keys)
        if not (
            (ids >= 0).all()
            and (places < len(self.bigrams)).all()
            and (self.index.keys[places] == keys).all()
            and (self.frequency[ids] >= part.frequency).all()
        ):
            raise ScriptsError("A model can leave out only a story that it was trained on.")
        rest = replace(
            self,
            frequency=self.frequency.copy(),
            documents=self.documents.copy(),
            bigrams=self.bigrams.copy(),
        )
        rest.frequency[ids] -= part.frequency
        rest.documents[ids] -= part.documents
        rest.bigrams[places] -= part.bigrams
        vars(rest)["totals"] = totals = self.totals.copy()  # Quicker than adding them up again.
        totals[ids] -= part.totals
        return rest


class Sum:
    """Adds up counts by key, in memory that grows only with the number of distinct keys."""

    def __init__(self) -> None:
        self._parts: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, keys: np.ndarray, counts: np.ndarray) -> None:
        self._parts.append(_summed(keys, counts))
        # Joining only parts of like size keeps the work near linear.
        while len(self._parts) > 1 and 2 * len(self._parts[-1][0]) >= len(self._parts[-2][0]):
            self._join()

    def total(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct keys in rising order, and the sum of each one's counts."""
        while len(self._parts) > 1:
            self._join()
        return self._parts[0] if self._parts else (np.zeros(0, np.int64), np.zeros(0, np.int64))

    def _join(self) -> None:
        (more_keys, more), (keys, counts) = self._parts.pop(), self._parts.pop()
        places = np.searchsorted(keys, more_keys)
        known = places < len(keys)
        known[known] = keys[places[known]] == more_keys[known]
        counts[places[known]] += more[known]
        places, more_keys, more = places[~known], more_keys[~known], more[~known]
        keys = np.insert(keys, places, more_keys)
        self._parts.append((keys, np.insert(counts, places, more)))


def bigram_keys(first: np.ndarray, second: np.ndarray, link: np.ndarray | int) -> np.ndarray:
    """One number for each bigram. They sort by the first event, then by the second."""
    return (first.astype(np.int64) << ID_BITS | second) << LINK_BITS | link


def _summed(keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(keys)
    keys = keys[order]
    starts = run_starts(keys)
    return keys[starts], np.add.reduceat(counts[order], starts)
