"""A story as examples to learn from: each verb is hidden in turn, and asked for in each way."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...chains import Chain
from ..base import Gap, Predicate
from ..neighbours import hidden_verbs
from .inputs import EMPTY, Fillers


class Example(NamedTuple):
    """A hidden event's predicate and fillers, and the question."""

    row: int
    subj: int
    dobj: int
    iobj: int
    step: int
    asked: int = EMPTY
    entity: int = -1
    slot: int = 0
    """Where the one asked about stands."""


def examples_of(
    chain: Chain, fillers: Fillers, rows: Mapping[Predicate, int]
) -> Iterator[tuple[Gap, list[Example]]]:
    """Each gap, with its PLEs for anyone, and for each participant or recurring entity in them."""
    for gap, events in hidden_verbs(chain):
        found: dict[object, Example] = {}
        for event in events:
            row = rows.get((event.verb, event.particle), len(rows))
            subj, dobj, iobj = map(fillers.of, event.arguments)
            answer = row, subj, dobj, iobj, fillers.steps.get(event.event_type or "", EMPTY)
            if event.is_ple:
                found[event.key] = Example(*answer)
            for slot, filler in enumerate(event.arguments):
                if filler and (filler.label or filler.repeated):
                    example = Example(*answer, fillers.of(filler), filler.entity, slot)
                    found.setdefault((slot, filler.label), example)
        if found:
            yield gap, list(found.values())
