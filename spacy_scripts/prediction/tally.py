"""Counting skip-all and skip-n bigrams (Jans et al., 2012) in a stream of stories."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ..arrays import ranges
from ..chains import Chain
from ..errors import ScriptsError
from .counts import Counts, Index, Sum, bigram_keys

MAX_DISTINCT = 10_000
"""The most distinct events in one sequence that skip-all counts: its bigrams are their square."""
LONG = 300
"""The length from which `skip_all` counts a sequence. It changes only the speed."""
BATCH_EVENTS, BATCH_BIGRAMS = 200_000, 2_000_000
"""How many are held before they are counted, which bounds memory."""

Bigrams = Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]
"""Batches of the earlier event's position, the later one's, and a count."""


class Table(NamedTuple):
    """What to count in a story."""

    sequences: Callable[[Chain], Sequence[Sequence[Hashable]]]
    window: int | None = 0
    """How many later events each event is paired with: None for all of them."""
    link: Callable[[np.ndarray], np.ndarray] | None = None
    """If given, a sequence holds (event, entities), and this numbers the entities of bigrams."""


def window(skip: int | None) -> int | None:
    """The window of skip-n, which lets `skip` events lie between two, or for None of skip-all."""
    if skip is not None and (not isinstance(skip, int) or skip < 0):
        raise ScriptsError(f"skip must be 0 or more, or None for skip-all, not {skip!r}.")
    return None if skip is None else skip + 1


class Tally:
    """The counts of one table, while stories are still coming."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._ids: dict[Hashable, int] = defaultdict(count().__next__)
        self._frequency = self._documents = np.zeros(0, np.int64)
        self._bigrams = Sum()
        self._start_batch()

    def add(self, chain: Chain) -> None:
        story: list[int] = []
        window, link = self._table.window, self._table.link
        for sequence in self._table.sequences(chain):
            events, entities = zip(*sequence, strict=True) if link else (sequence, ())
            ids = list(map(self._ids.__getitem__, events))
            story += ids
            if window is None and len(ids) > LONG:
                self._count(ids, entities, skip_all(sequence, chain.id))
            elif window != 0 and len(ids) > 1:
                self._waiting += ids
                self._entities += entities
                self._lengths.append(len(ids))
        self._each_time += story
        self._each_story += set(story)
        if len(self._each_time) > BATCH_EVENTS:
            self._end_batch()

    def counts(self) -> Counts:
        self._end_batch()
        keys, bigrams = self._bigrams.total()
        return Counts(Index(list(self._ids), keys), self._frequency, self._documents, bigrams)

    def _start_batch(self) -> None:
        self._each_time: list[int] = []
        self._each_story: list[int] = []
        self._waiting: list[int] = []
        self._entities: list[tuple[int, ...]] = []
        self._lengths: list[int] = []

    def _end_batch(self) -> None:
        self._frequency = self._plus(self._frequency, self._each_time)
        self._documents = self._plus(self._documents, self._each_story)
        if self._waiting:
            self._count(self._waiting, self._entities, skip_n(self._lengths, self._table.window))
        self._start_batch()

    def _plus(self, earlier: np.ndarray, ids: list[int]) -> np.ndarray:
        counts = np.bincount(np.array(ids, np.int64), minlength=len(self._ids))
        counts[: len(earlier)] += earlier
        return counts

    def _count(self, ids: list[int], entities: Sequence[tuple[int, ...]], found: Bigrams) -> None:
        events, fillers = np.array(ids, np.int64), np.array(entities, np.int32)
        link = self._table.link
        for earlier, later, counts in found:
            links = link(np.hstack([fillers[earlier], fillers[later]])) if link else 0
            self._bigrams.add(bigram_keys(events[earlier], events[later], links), counts)


def skip_n(lengths: Sequence[int], window: int | None) -> Bigrams:
    """The bigrams of sequences laid end to end, each event with up to `window` later ones."""
    ends = np.repeat(np.cumsum(lengths), lengths)
    starts = np.arange(1, len(ends) + 1)
    stops = ends if window is None else np.minimum(ends, starts + min(window, len(ends)))
    step = max(1, BATCH_BIGRAMS // max(1, int((stops - starts).max())))
    for begin in range(0, len(ends), step):
        earlier, later = ranges(starts[begin : begin + step], stops[begin : begin + step])
        yield earlier + begin, later, np.ones(len(later), np.int64)


def skip_all(sequence: Sequence[Hashable], name: str) -> Bigrams:
    """All bigrams of one long sequence, in time linear in its length for given distinct events."""
    last = {event: position for position, event in enumerate(sequence)}
    if len(last) > MAX_DISTINCT:
        raise ScriptsError(
            f"The story '{name}' has {len(last):,} distinct events in one chain, and skip-all "
            f"counting takes up to {MAX_DISTINCT:,}. Split the text, or set skip to a number."
        )
    numbers = {event: number for number, event in enumerate(last)}
    seen = np.zeros(len(last), np.int64)
    preceded_by = np.zeros((len(last), len(last)), np.int64)
    for event in sequence:
        preceded_by[numbers[event]] += seen
        seen[numbers[event]] += 1
    positions = np.array(list(last.values()))
    step = max(1, BATCH_BIGRAMS // len(last))
    for begin in range(0, len(last), step):
        block = preceded_by[:, begin : begin + step].T
        earlier, later = block.nonzero()
        yield positions[earlier + begin], positions[later], block[earlier, later]
