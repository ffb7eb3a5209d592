"""A Doc's events: the objects that users read, and the plain chain that the models read."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from .. import layers
from ..chains import HAPPENED, IN_TURN, NEGATED, SLOTS, VERB, Argument, Chain, Event
from ..errors import ScriptsError
from ..frames.views import frames_of
from ..participants import views as clusters
from .frames import EventFrame, frames_by_target

LAYER = "events"
NOTHING, NARRATOR = -1, -2
"""In place of a mention's number: an empty slot, and a narrator who is left unsaid."""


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
    status: str
    kind: str
    timing: str = IN_TURN
    anchor: int = 0
    governors: Sequence[int] | None = None

    @classmethod
    def read(cls, values: Sequence) -> "Row":
        """Release 0.1.0 stored only verbs, whose status is negated or else happened."""
        if len(values) <= cls._fields.index("status"):
            values = (*values, NEGATED if values[3] else HAPPENED, VERB)
        return cls(*values)


class Prepositional(NamedTuple):
    """A prepositional argument: "at the table"."""

    prep: str
    participant: str | None
    mention: Span


class EventView:
    """An event on a Doc: `bring(waiter, drink, customer)`, `delay(flight)` or `cold(food)`."""

    def __init__(self, source: "_PartEvents", number: int) -> None:
        self._source, self._number = source, number
        self._row = row = Row.read(source.events["rows"][number])
        self.verb, self.particle, self.negated = row.verb, row.particle, row.negated
        self.event_type, self.status, self.kind = row.event_type, row.status, row.kind
        self.happened = row.status == HAPPENED
        self.subj, self.dobj, self.iobj = map(source.label, row.slots)

    @property
    def token(self) -> Token:
        """The verb, noun or adjective."""
        token = self._source.part.token(self._source.doc, self._row.start)
        assert token is not None, "ples_of leaves out the events that were cut away"
        return token

    @property
    def mentions(self) -> dict[str, Span | None]:
        """What fills `subj`, `dobj` and `iobj`, participant or not."""
        return dict(zip(SLOTS, map(self._source.mention, self._row.slots), strict=True))

    @property
    def conjuncts(self) -> dict[str, list[Span]]:
        """For each slot, every mention that fills it with this label: "the soup and the steak"."""
        source, found = self._source, {}
        rows = source.rows_at(self._number)
        for slot, (name, own) in enumerate(zip(SLOTS, self._row.slots, strict=True)):
            numbers = sorted({row.slots[slot] for row in rows})
            spans = (source.mention(n) for n in numbers if source.label(n) == source.label(own))
            found[name] = [span for span in spans if span is not None]
        return found

    @property
    def preps(self) -> list[Prepositional]:
        """The prepositional arguments."""
        source = self._source
        found = ((prep, n, source.mention(n)) for prep, n in self._row.preps)
        return [Prepositional(prep, source.label(n), span) for prep, n, span in found if span]

    @property
    def surprisal(self) -> float | None:
        """In bits, given the events before, where `event_predictor` has run."""
        return self._source.surprisal.get(self._number)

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
        return str(Event(self.verb, subj, dobj, iobj, self.particle, kind=self.kind))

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
        if number == NARRATOR:
            return record["narrator"][0]
        reason = None if number == NOTHING else record["reasons"][record["entities"][number]]
        return reason[0] if reason else None

    def mention(self, number: int) -> Span | None:
        return None if number < 0 else clusters.mention(self.doc, self.part, number)

    def heads(self, row: Row) -> dict[int, str | None]:
        """The label at the head token of each of an event's arguments."""
        numbers = [n for n in (*row.slots, *(n for _, n in row.preps)) if n >= 0]
        return {self._token(self.part.record["heads"][n]): self.label(n) for n in numbers}

    def holds(self, row: Sequence) -> bool:
        """Whether a row's verb is in this part, which may have been cut from a longer Doc."""
        return self.part.holds(row[0], row[0] + 1)

    def ples(self) -> list[int]:
        """The numbers of the record's PLEs that are in this part."""
        rows = self.events["rows"]
        return [number for number, row in enumerate(self.events["ples"]) if self.holds(rows[row])]

    def distinct(self) -> list[int]:
        """The rows in this part that are each the first with their word and their labels."""
        firsts: dict[tuple, int] = {}
        for number, row in enumerate(self.events["rows"]):
            if self.holds(row):
                firsts.setdefault((row[0], *map(self.label, Row.read(row).slots)), number)
        return list(firsts.values())

    def rows_at(self, number: int) -> list[Row]:
        """All the rows of one row's word, which differ in their conjuncts."""
        rows, start = self.events["rows"], itemgetter(0)
        first = bisect_left(rows, rows[number][0], key=start)
        return list(map(Row.read, rows[first : bisect_right(rows, rows[number][0], key=start)]))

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
            status=row.status,
            kind=row.kind,
            timing=row.timing,
            anchor=row.anchor,
            governors=None if row.governors is None else tuple(row.governors),
        )

    def _argument(self, number: int) -> Argument:
        if number == NARRATOR:
            label, entity = self.part.record["narrator"]
            return Argument(label, entity + self.first_entity if entity >= 0 else -1, "i", True)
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
    def surprisal(self) -> dict[int, float | None]:
        """By the number of each PLE's row."""
        return dict(zip(self.events["ples"], self.events.get("surprisal") or (), strict=False))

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
    ples = [EventView(part, part.events["ples"][n]) for part in parts for n in part.ples()]
    return ples if parts else None


def events_of(doc: Doc) -> list[EventView] | None:
    """The verbs, event nouns and states in text order, or None if the extractor has not run."""
    parts = _parts(doc)
    events = [EventView(part, number) for part in parts for number in part.distinct()]
    return events if parts else None


def chain_of(doc: Doc, id: str = "") -> Chain:
    """All the Doc's events as plain values."""
    parts = _parts(doc)
    if not parts:
        raise ScriptsError(
            "This Doc has no events. Run it through a pipeline with 'participant_labeler' and then "
            "'ple_extractor' first, and save Docs with DocBin(store_user_data=True)."
        )
    rows = ((source, row) for source in parts for row in source.events["rows"])
    events = [source.event(Row.read(row)) for source, row in rows if source.holds(row)]
    verbs = tuple(event for event in events if event.kind == VERB)
    verbless = tuple(event for event in events if event.kind != VERB)
    return Chain(id, clusters.script_of(doc), verbs, verbless)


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
