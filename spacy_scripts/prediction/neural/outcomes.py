"""One script's events, counted in a table of predicates (rows) by arguments (columns)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...chains import SLOTS, Event, Key
from ..base import Pair, Predicate

UNLABELLED = ""
OTHERS = ["predicate=", "cast="]
"""The features of the last row and the last column, as saved models spell them."""

# These were set by judgement. Saved models hold raw counts, so a change alters their answers.
MOST_PREDICATES, MOST_COLUMNS = 1500, 600
DISCOUNT = 0.75
SIMILARITY_IF_DIFFERENT = (0.3, 0.15, 0.3, 0.04)
"""The factor on two columns' similarity if they differ in subj, dobj, iobj or step."""
SIMILARITY_IF_ONE_EMPTY = 0.15
"""A further factor where only one of the two has that field."""
UNIGRAM_DISCOUNT, UNIGRAM_FLOOR, UNIGRAM_WEIGHT = 0.5, 0.02, 2
"""They shape the distribution over predicates that every column backs off to."""
LEAST_FREED = 0.05
"""The mass that a column has for unseen cells even if nothing was discounted."""


class Arguments(NamedTuple):
    """Who fills each slot (None: nobody; `UNLABELLED`: no participant), and in which step."""

    subj: str | None
    dobj: str | None
    iobj: str | None
    step: str | None

    @property
    def labels(self) -> tuple[str | None, str | None, str | None]:
        """The same as `Event.labels`."""
        return self.subj or None, self.dobj or None, self.iobj or None


def outcome_of(event: Event) -> tuple[Predicate, Arguments]:
    """An event as a row and a column of the table."""
    subj, dobj, iobj = ((a.label or UNLABELLED) if a else None for a in event.arguments)
    return (event.verb, event.particle), Arguments(subj, dobj, iobj, event.event_type)


class Outcomes:
    """The table. Its last row and its last column stand for rare and unseen outcomes."""

    def __init__(
        self,
        script: str,
        predicates: Sequence[Predicate],
        arguments: Sequence[Arguments],
        cells: Sequence[Sequence[int]],
    ) -> None:
        self.script, self.cells = script, cells
        self.predicates, self.arguments = predicates, arguments
        self.rows = {predicate: row for row, predicate in enumerate(predicates)}
        self._columns = {args: column for column, args in enumerate(arguments)}
        self.counts = np.zeros((len(predicates) + 1, len(arguments) + 1), np.float32)
        rows, columns, counts = np.array(cells).T
        self.counts[rows, columns] = counts
        self.verbs = _numbered(verb for verb, _ in predicates)
        self.verb_of_row = np.array(
            [*(self.verbs[verb] for verb, _ in predicates), len(self.verbs)]
        )
        self.first_row_of_verb = np.searchsorted(self.verb_of_row, np.arange(len(self.verbs) + 1))
        self.triples = _numbered(args.labels for args in arguments)
        triples = [self.triples[args.labels] for args in arguments]
        self.triple_of_column = np.array([*triples, len(self.triples)])
        self.labels = _numbered(
            [UNLABELLED, *(label for args in arguments for label in args.labels if label)]
        )

    @classmethod
    def count(cls, script: str, seen: Mapping[tuple[Predicate, Arguments], int]) -> "Outcomes":
        """The table of the commonest predicates and arguments among those seen."""
        predicates: Counter[Predicate] = Counter()
        arguments: Counter[Arguments] = Counter()
        for (predicate, args), n in seen.items():
            predicates[predicate] += n
            arguments[args] += n
        kept = [predicate for predicate, _ in predicates.most_common(MOST_PREDICATES)]
        rows = _numbered(sorted(kept, key=_sort_key))
        columns = _numbered(args for args, _ in arguments.most_common(MOST_COLUMNS))
        cells: Counter[tuple[int, int]] = Counter()
        for (predicate, args), n in seen.items():
            cells[rows.get(predicate, len(rows)), columns.get(args, len(columns))] += n
        return cls(script, list(rows), list(columns), [(*cell, n) for cell, n in cells.items()])

    def to_json(self) -> dict[str, Any]:
        """What `from_json` reads."""
        axes = {"predicates": self.predicates, "casts": self.arguments}
        return {"script": self.script, **axes, "cells": self.cells}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Outcomes":
        predicates = [(verb, particle) for verb, particle in data["predicates"]]
        arguments = [Arguments(*args) for args in data["casts"]]
        return cls(data["script"], predicates, arguments, data["cells"])

    def cell(self, event: Event) -> tuple[int, int]:
        """The row and column of an event."""
        predicate, args = outcome_of(event)
        row = self.rows.get(predicate, len(self.rows))
        return row, self._columns.get(args, len(self.arguments))

    def locate(self, event: Event) -> tuple[int, int]:
        """The row of an event, and the number of its triple of labels."""
        row = self.rows.get((event.verb, event.particle), len(self.rows))
        return row, self.triples.get(event.labels, len(self.triples))

    @cached_property
    def ples(self) -> dict[Key, tuple[int, int]]:
        """The PLEs that were seen, each with its row and the number of its triple of labels."""
        return {
            (verb, *args.labels, particle): (self.rows[verb, particle], self.triples[args.labels])
            for (verb, particle), args in self._seen()
        }

    @cached_property
    def pairs(self) -> dict[Pair, tuple[int, int]]:
        """The pair events that were seen, each with the numbers of its slot and its verb."""
        return {
            Pair(verb, slot): (number, self.verbs[verb])
            for (verb, _), args in self._seen()
            for number, slot in enumerate(SLOTS)
            if args[number] is not None
        }

    def _seen(self) -> list[tuple[Predicate, Arguments]]:
        cells = np.argwhere(self.counts[:-1, :-1]).tolist()
        return [(self.predicates[row], self.arguments[column]) for row, column in cells]

    def features(self) -> list[list[str]]:
        """The features of each row and then of each column, through which they share vectors."""
        script = self.script
        rows = [
            [verb, f"{script} {verb}", f"_{particle}", f"{verb}_{particle}"]
            for verb, particle in self.predicates
        ]
        columns = [
            [
                *(f"{slot}={filler}" for slot, filler in zip(SLOTS, args, strict=False)),
                *(f"with={label}" for label in args.labels if label),
                f"{script} step={args.step}",
                f"is_step={args.step is not None}",
            ]
            for args in self.arguments
        ]
        return [*rows, OTHERS[:1], *columns, OTHERS[1:]]

    @cached_property
    def roles(self) -> np.ndarray:
        """For each label, slot and column: whether the label fills that slot."""
        roles = np.zeros((len(self.labels), len(SLOTS), len(self.arguments) + 1), np.float32)
        for column, args in enumerate(self.arguments):
            for slot, filler in enumerate(args[:3]):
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
        return np.array([*(args.step is not None for args in self.arguments), False])

    def smoothed(self, counts: np.ndarray) -> np.ndarray:
        """Positive weights for all cells, by absolute discounting.

        The freed mass goes to the predicates seen with similar arguments. The last row and column
        get mass for those seen once, as in Good-Turing estimation.
        """
        of_row, of_column = counts.sum(axis=1), counts.sum(axis=0)
        unigram = np.maximum(of_row - UNIGRAM_DISCOUNT, UNIGRAM_FLOOR)
        unigram[-1] += np.count_nonzero(of_row == 1) + 1
        backoff = csr_array(counts > 0).astype(np.float32) @ self._similarity
        backoff += UNIGRAM_WEIGHT * unigram[:, None] / unigram.sum()
        kept = np.maximum(counts - DISCOUNT, 0)
        freed = of_column - kept.sum(axis=0) + LEAST_FREED
        freed[-1] += (np.count_nonzero(of_column == 1) + 1) / 2
        return kept + backoff * (freed / backoff.sum(axis=0))

    @cached_property
    def _similarity(self) -> np.ndarray:
        """For two columns, a weight that falls with each field in which they differ."""
        similarity = np.ones((len(self.arguments) + 1,) * 2, np.float32)
        for field, factor in enumerate(SIMILARITY_IF_DIFFERENT):
            numbers = _numbered([None, *(args[field] for args in self.arguments)])
            values = np.array([*(numbers[args[field]] for args in self.arguments), -1])
            similarity[values[:, None] != values] *= factor
            similarity[(values == 0)[:, None] != (values == 0)] *= SIMILARITY_IF_ONE_EMPTY
        return similarity


def _numbered(keys: Iterable[Any]) -> dict[Any, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}


def _sort_key(predicate: Predicate) -> tuple[str, str]:
    verb, particle = predicate
    return verb, particle or ""
