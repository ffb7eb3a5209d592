"""All that may fill a gap in one script, as a table of predicates by casts, with its counts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...chains import SLOTS, Event
from ..base import PLE, Pair

MOST_PREDICATES = 1500
MOST_CASTS = 600
UNLABELLED = ""
OTHERS = ["predicate=", "cast="]
"""The features of the last row and the last column."""
DISCOUNT = 0.75
IF_DIFFERENT = (0.3, 0.15, 0.3, 0.04)
"""How alike two casts stay if they differ in subject, object, indirect object or step."""
IF_ONE_IS_EMPTY = 0.15


class Predicate(NamedTuple):
    """A verb and its particle."""

    verb: str
    particle: str | None


class Cast(NamedTuple):
    """Who fills each slot (None: nobody; `UNLABELLED`: no participant), and in which step."""

    subj: str | None
    dobj: str | None
    iobj: str | None
    step: str | None

    @classmethod
    def of(cls, event: Event) -> "Cast":
        subj, dobj, iobj = (filler and (filler.label or UNLABELLED) for filler in event.arguments)
        return cls(subj, dobj, iobj, event.event_type)

    @property
    def labels(self) -> tuple[str | None, ...]:
        """The same as `Event.labels`."""
        return tuple(filler or None for filler in self[:3])


def outcome_of(event: Event) -> tuple[Predicate, Cast]:
    """An event as a row and a column of the table."""
    return Predicate(event.verb, event.particle), Cast.of(event)


class Outcomes:
    """The table. Its last row stands for all other predicates, its last column for other casts."""

    def __init__(
        self,
        script: str,
        predicates: Sequence[Predicate],
        casts: Sequence[Cast],
        cells: Sequence[Sequence[int]],
    ) -> None:
        self.script, self.predicates, self.casts, self.cells = script, predicates, casts, cells
        self.rows = {predicate: row for row, predicate in enumerate(predicates)}
        self._columns = {cast: column for column, cast in enumerate(casts)}
        self.counts = np.zeros((len(predicates) + 1, len(casts) + 1), np.float32)
        rows, columns, counts = np.array(cells).T
        self.counts[rows, columns] = counts
        self.verbs = _numbered(predicate.verb for predicate in predicates)
        self.verb_of_row = np.array(
            [*(self.verbs[verb] for verb, _ in predicates), len(self.verbs)]
        )
        self.first_row_of_verb = np.searchsorted(self.verb_of_row, np.arange(len(self.verbs) + 1))
        self.lineups = _numbered(cast.labels for cast in casts)
        lineups = [self.lineups[cast.labels] for cast in casts]
        self.lineup_of_column = np.array([*lineups, len(self.lineups)])
        self.labels = _numbered(
            [UNLABELLED, *(label for cast in casts for label in cast.labels if label)]
        )

    @classmethod
    def count(cls, script: str, seen: Mapping[tuple[Predicate, Cast], int]) -> "Outcomes":
        """The table of the commonest predicates and casts among those seen."""
        predicates: Counter[Predicate] = Counter()
        casts: Counter[Cast] = Counter()
        for (predicate, cast), n in seen.items():
            predicates[predicate] += n
            casts[cast] += n
        rows = _numbered(sorted((p for p, _ in predicates.most_common(MOST_PREDICATES)), key=_key))
        columns = _numbered(cast for cast, _ in casts.most_common(MOST_CASTS))
        cells: Counter[tuple[int, int]] = Counter()
        for (predicate, cast), n in seen.items():
            cells[rows.get(predicate, len(rows)), columns.get(cast, len(columns))] += n
        return cls(script, list(rows), list(columns), [(*cell, n) for cell, n in cells.items()])

    def to_json(self) -> dict[str, Any]:
        """What `from_json` reads."""
        return {name: getattr(self, name) for name in ("script", "predicates", "casts", "cells")}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Outcomes":
        predicates = [Predicate(*predicate) for predicate in data["predicates"]]
        return cls(data["script"], predicates, [Cast(*c) for c in data["casts"]], data["cells"])

    def cell(self, event: Event) -> tuple[int, int]:
        """The row and column of an event."""
        predicate, cast = outcome_of(event)
        return self.rows.get(predicate, len(self.rows)), self._columns.get(cast, len(self.casts))

    def locate(self, event: Event) -> tuple[int, int]:
        """The row and the line-up (the three labels) of an event."""
        row = self.rows.get(Predicate(event.verb, event.particle), len(self.rows))
        return row, self.lineups.get(event.labels, len(self.lineups))

    @cached_property
    def ples(self) -> dict[PLE, tuple[int, int]]:
        """The PLEs that were seen, each with its row and line-up."""
        ples = {}
        for predicate, cast in self._seen():
            subj, dobj, iobj = cast.labels
            ple = PLE(predicate.verb, subj, dobj, iobj, predicate.particle)
            ples[ple] = self.rows[predicate], self.lineups[cast.labels]
        return ples

    @cached_property
    def pairs(self) -> dict[Pair, tuple[int, int]]:
        """The pair events that were seen, each with the numbers of its slot and its verb."""
        return {
            Pair(verb, slot): (number, self.verbs[verb])
            for (verb, _), cast in self._seen()
            for number, slot in enumerate(SLOTS)
            if cast[number] is not None
        }

    def _seen(self) -> list[tuple[Predicate, Cast]]:
        cells = np.argwhere(self.counts[:-1, :-1]).tolist()
        return [(self.predicates[row], self.casts[column]) for row, column in cells]

    def features(self) -> list[list[str]]:
        """The features of each row and then of each column, through which they share vectors."""
        script = self.script
        rows = [
            [verb, f"{script} {verb}", f"_{particle}", f"{verb}_{particle}"]
            for verb, particle in self.predicates
        ]
        columns = [
            [
                *(f"{slot}={filler}" for slot, filler in zip(SLOTS, cast, strict=False)),
                *(f"with={label}" for label in cast.labels if label),
                f"{script} step={cast.step}",
                f"is_step={cast.step is not None}",
            ]
            for cast in self.casts
        ]
        return [*rows, OTHERS[:1], *columns, OTHERS[1:]]

    @cached_property
    def roles(self) -> np.ndarray:
        """For each label, slot and column: whether the label fills that slot."""
        roles = np.zeros((len(self.labels), len(SLOTS), len(self.casts) + 1), np.float32)
        for column, cast in enumerate(self.casts):
            for slot, filler in enumerate(cast[:3]):
                if filler is not None:
                    roles[self.labels[filler], slot, column] = 1
        return roles

    @cached_property
    def appearances(self) -> np.ndarray:
        """For each label and column, how many slots it fills. A last row of 1 is for anyone."""
        return np.pad(self.roles.sum(axis=1), ((0, 1), (0, 0)), constant_values=1)

    @cached_property
    def is_step(self) -> np.ndarray:
        """For each column, whether it is a step of the script."""
        return np.array([*(cast.step is not None for cast in self.casts), False])

    def smoothed(self, counts: np.ndarray) -> np.ndarray:
        """Positive weights for all cells, by absolute discounting.

        What a column gives up goes to the predicates of the casts that are like it. The last row
        and column get mass for those seen once, as in Good-Turing estimation.
        """
        of_row, of_column = counts.sum(axis=1), counts.sum(axis=0)
        unigram = np.maximum(of_row - 0.5, 0.02)
        unigram[-1] += np.count_nonzero(of_row == 1) + 1
        alike = np.minimum(counts, 1) @ self._likeness + 2 * unigram[:, None] / unigram.sum()
        kept = np.maximum(counts - DISCOUNT, 0)
        freed = of_column - kept.sum(axis=0) + 0.05
        freed[-1] += (np.count_nonzero(of_column == 1) + 1) / 2
        weights: np.ndarray = kept + alike * (freed / alike.sum(axis=0))
        return weights

    @cached_property
    def _likeness(self) -> np.ndarray:
        """For two columns, a weight that falls with each field in which they differ."""
        likeness = np.ones((len(self.casts) + 1,) * 2, np.float32)
        for field, factor in enumerate(IF_DIFFERENT):
            numbers = _numbered([None, *(cast[field] for cast in self.casts)])
            values = np.array([*(numbers[cast[field]] for cast in self.casts), -1])
            likeness[values[:, None] != values] *= factor
            likeness[(values == 0)[:, None] != (values == 0)] *= IF_ONE_IS_EMPTY
        return likeness


def _numbered(keys: Iterable[Any]) -> dict[Any, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}


def _key(predicate: Predicate) -> tuple[str, str]:
    return predicate.verb, predicate.particle or ""
