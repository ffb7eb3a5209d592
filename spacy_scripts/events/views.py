"""A Doc's events: the objects that users read, and the plain chain that the models read."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from .. import layers
from ..chains import SLOTS, Argument, Chain, Event
from ..errors import ScriptsError
from ..frames.views import frames_of
from ..participants import views as clusters
from .frames import EventFrame, frames_by_target

LAYER = "events"
NOTHING = -1


class Row(NamedTuple):
    """An event as it is stored. Its arguments are numbers of the clusters' mentions."""

    start: int
    verb: str
    particle: str | None
    negated: bool
    sentence: int
    event_type: str | None
    slots: Sequence[int]
    preps: Sequence[tuple[str, int]]


class Prepositional(NamedTuple):
    """A prepositional argument: "at the table"."""

    prep: str
    participant: str | None
    mention: Span


class EventView:
    """A participant-labelled event, such as `bring(waiter, drink, customer)`."""

    def __init__(self, source: "_PartEvents", number: int) -> None:
        self._source, self._number = source, number
        self._row = row = Row(*source.events["rows"][source.events["ples"][number]])
        self.verb, self.particle, self.negated = row.verb, row.particle, row.negated
        self.event_type = row.event_type
        self.subj, self.dobj, self.iobj = map(source.label, row.slots)

    @property
    def token(self) -> Token:
        """The verb."""
        token = self._source.part.token(self._source.doc, self._row.start)
        assert token is not None, "ples_of leaves out the events that were cut away"
        return token

    @property
    def mentions(self) -> dict[str, Span | None]:
        """What fills `subj`, `dobj` and `iobj`, participant or not."""
        return dict(zip(SLOTS, map(self._source.mention, self._row.slots), strict=True))

    @property
    def preps(self) -> list[Prepositional]:
        """The prepositional arguments."""
        source = self._source
        found = ((prep, n, source.mention(n)) for prep, n in self._row.preps)
        return [Prepositional(prep, source.label(n), span) for prep, n, span in found if span]

    @property
    def surprisal(self) -> float | None:
        """In bits, given the events before, where `event_predictor` has run."""
        bits = self._source.events.get("surprisal")
        return bits[self._number] if bits else None

    @property
    def frame(self) -> EventFrame | None:
        """The verb's frame with its roles' participants, where `frame_parser` has found one."""
        frame = self._source.frames.get(self.token.i)
        return frame and EventFrame.of(frame, self._source.heads(self._row))

    @property
    def event(self) -> Event:
        """The same event as plain values."""
        return self._source.event(self._row)

    def __str__(self) -> str:
        subj, dobj, iobj = map(Argument, (self.subj, self.dobj, self.iobj))
        return str(Event(self.verb, subj, dobj, iobj, self.particle))

    __repr__ = __str__

    def _identity(self) -> tuple[int, int, int]:
        return id(self._source.doc), self._source.part.low, self._number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EventView) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())


class _PartEvents:
    """The stored events of one part of a Doc, with the mentions that they point to."""

    def __init__(self, doc: Doc, part: layers.Part, events: dict, first_entity: int) -> None:
        self.doc, self.part, self.events, self.first_entity = doc, part, events, first_entity

    def label(self, number: int) -> str | None:
        record = self.part.record
        reason = None if number == NOTHING else record["reasons"][record["entities"][number]]
        return reason[0] if reason else None

    def mention(self, number: int) -> Span | None:
        return None if number == NOTHING else clusters.mention(self.doc, self.part, number)

    def heads(self, row: Row) -> dict[int, str | None]:
        """The label at the head token of each of an event's arguments."""
        numbers = [n for n in (*row.slots, *(n for _, n in row.preps)) if n != NOTHING]
        return {self._token(self.part.record["heads"][n]): self.label(n) for n in numbers}

    def holds(self, row: Sequence) -> bool:
        """Whether a row's verb is in this part, which may have been cut from a longer Doc."""
        return self.part.holds(row[0], row[0] + 1)

    def ples(self) -> list[int]:
        """The numbers of the record's PLEs that are in this part."""
        rows = self.events["rows"]
        return [number for number, row in enumerate(self.events["ples"]) if self.holds(rows[row])]

    def event(self, row: Row) -> Event:
        subj, dobj, iobj = (None if n == NOTHING else self._argument(n) for n in row.slots)
        token = self._token(row.start)
        frame = self.frames.get(token)
        return Event(
            *(row.verb, subj, dobj, iobj, row.particle),
            preps=tuple((prep, self._argument(n)) for prep, n in row.preps),
            negated=row.negated,
            sentence=row.sentence,
            token=token,
            event_type=row.event_type,
            frame=frame.name if frame else None,
        )

    def _argument(self, number: int) -> Argument:
        entity = self.part.record["entities"][number]
        return Argument(
            self.label(number),
            entity + self.first_entity,
            self.events["lemmas"][number],
            self._sizes[entity] > 1,
            self._token(self.part.record["heads"][number]),
        )

    def _token(self, offset: int) -> int:
        """The index of the token at one of the record's offsets, or -1 if it was cut away."""
        if not self.part.holds(offset, offset + 1):
            return -1
        return bisect_right(self._starts, offset + self.part.start) - 1

    @cached_property
    def _starts(self) -> list[int]:
        return self.doc.to_array("IDX").tolist()

    @cached_property
    def _sizes(self) -> Counter[int]:
        return Counter(self.part.record["entities"])

    @cached_property
    def frames(self) -> dict:
        return frames_by_target(frames_of(self.doc) or ())


def _parts(doc: Doc) -> list[_PartEvents]:
    parts, entities = [], 0
    for part in layers.read(doc, clusters.LAYER):
        if events := layers.get(doc, LAYER, part):
            parts.append(_PartEvents(doc, part, events, entities))
        entities += len(part.record["reasons"])
    return parts


def ples_of(doc: Doc) -> list[EventView] | None:
    """The PLEs in text order, or None if the extractor has not run."""
    parts = _parts(doc)
    ples = [EventView(source, number) for source in parts for number in source.ples()]
    return ples if parts else None


def chain_of(doc: Doc, id: str = "") -> Chain:
    """All the Doc's events as plain values."""
    parts = _parts(doc)
    if not parts:
        raise ScriptsError(
            "This Doc has no events. Run it through a pipeline with 'participant_labeler' and then "
            "'ple_extractor' first, and save Docs with DocBin(store_user_data=True)."
        )
    rows = ((source, row) for source in parts for row in source.events["rows"])
    events = tuple(source.event(Row(*row)) for source, row in rows if source.holds(row))
    return Chain(id, clusters.script_of(doc), events)


def set_surprisal(doc: Doc, bits: Sequence[float]) -> None:
    """Give each of the Doc's PLEs its surprisal."""
    values = iter(bits)
    for source in _parts(doc):
        # Two parts may share a record, so each adds to the latest version of it.
        events = layers.get(doc, LAYER, source.part) or {}
        surprisal = list(events.get("surprisal") or [None] * len(events["ples"]))
        for number in source.ples():
            surprisal[number] = float(next(values))
        layers.put(doc, LAYER, source.part, events | {"surprisal": surprisal})
