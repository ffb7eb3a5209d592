"""What the networks see of an event, and the numbering of those features."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from ...chains import SLOTS, VERB, Event, distinct_ples

Clause = list[Event]
"""The PLEs of one verb: there are several if its arguments are conjoined."""


def group_by_verb(events: Iterable[Event]) -> list[Clause]:
    """The PLEs among the events, grouped by the verb that they come from."""
    clauses: list[Clause] = []
    for event in distinct_ples([event for event in events if event.kind == VERB]).values():
        if clauses and event.token >= 0 and event.token == clauses[-1][0].token:
            clauses[-1].append(event)
        else:
            clauses.append([event])
    return clauses


def describe(clause: Clause, script: str) -> list[str]:
    """The features of a clause that stands beside a gap.

    Event types and frames are left out: their taggers read the whole sentence, hidden verb and
    all. So are token numbers, which would tell the hidden event's length and shared arguments.
    """
    first = clause[0]
    verb = first.verb
    names = [verb, f"{script} {verb}"]
    if first.particle:
        names += f"_{first.particle}", f"{verb}_{first.particle}"
    if first.negated:
        names.append("negated=")
    for event in clause:
        for slot, argument in zip(SLOTS, event.arguments, strict=True):
            if argument:
                label = argument.label
                names += f"{slot}={label}", f"{verb} {slot}={label}", f"word={argument.lemma}"
                if slot != "subj":
                    names.append(f"with={label}")
    for prep, argument in first.preps:
        label = argument.label
        names += f"{prep}=", f"{verb} {prep}=", f"{prep}={label}", f"with={label}"
        names.append(f"word={argument.lemma}")
    return names if len(clause) == 1 else list(dict.fromkeys(names))


class Features:
    """Numbers the features that have a vector. Others are passed over."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(dict.fromkeys(names))
        self._numbers = {name: number for number, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self.names)

    def matrix(self, rows: Iterable[Iterable[str]]) -> csr_array:
        """One row for each list of features, with a 1 in the column of each."""
        number = self._numbers.get
        found = [[n for n in map(number, row) if n is not None] for row in rows]
        columns = np.fromiter(chain.from_iterable(found), np.int32)
        bounds = np.cumsum([0, *map(len, found)], dtype=np.int32)
        ones = np.ones(len(columns), np.float32)
        return csr_array((ones, columns, bounds), shape=(len(found), len(self)))
