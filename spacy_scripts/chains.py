"""Stories as chains of plain values: all that the models see of a text."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from types import NoneType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

SLOTS = ("subj", "dobj", "iobj")
KINDS = VERB, NOUN, STATE = "verb", "noun", "state"
STATUSES = ("happened", "negated", "failed", "wanted", "hypothetical", "future")
HAPPENED, NEGATED, FAILED, WANTED, HYPOTHETICAL, FUTURE = STATUSES
TIMINGS = IN_TURN, BEFORE, AFTER, EARLIER, UNDATED = "", "before", "after", "earlier", "undated"

Key = tuple[str, str | None, str | None, str | None, str | None]
"""What the models count an event by: its verb, its three labels and its particle."""
Value = TypeVar("Value", bound=tuple)


class Argument(NamedTuple):
    """What fills a slot of an event."""

    label: str | None
    """The participant, or None for anything else."""
    entity: int = -1
    """The number of its cluster within the story, or -1 if it has none."""
    lemma: str = ""
    """The lemma of the mention's head, which may be a pronoun."""
    repeated: bool = False
    """Whether its cluster has two or more mentions."""
    token: int = -1
    """The index of the mention's head in the Doc."""


class Event(NamedTuple):
    """A predicate and its logical arguments. Conjuncts give several events with one `token`.

    A new field goes last, with a default. `encode` and `decode` follow its annotation.
    """

    verb: str
    subj: Argument | None = None
    dobj: Argument | None = None
    iobj: Argument | None = None
    particle: str | None = None
    preps: tuple[tuple[str, Argument], ...] = ()
    negated: bool = False
    sentence: int = 0
    token: int = -1
    event_type: str | None = None
    frame: str | None = None
    status: str = HAPPENED
    kind: str = VERB
    timing: str = IN_TURN
    """When it took place: as told, just before or after its anchor, earlier, or unknown."""
    anchor: int = 0
    """How many tokens after its own is the word that it is timed by."""
    governors: tuple[int, ...] | None = None
    """Likewise for each verb above it in the parse, nearest first. None if they are unknown."""

    @property
    def happened(self) -> bool:
        """Whether the text presents it as having taken place, or as going on."""
        return self.status == HAPPENED

    @property
    def arguments(self) -> tuple[Argument | None, Argument | None, Argument | None]:
        """The fillers, in the order of `SLOTS`."""
        return self.subj, self.dobj, self.iobj

    @property
    def key(self) -> Key:
        """The event apart from its text. `PLE(*key)` makes an event of it again."""
        subj, dobj, iobj = self.subj, self.dobj, self.iobj
        return (
            self.verb,
            subj.label if subj else None,
            dobj.label if dobj else None,
            iobj.label if iobj else None,
            self.particle,
        )

    @property
    def labels(self) -> tuple[str | None, str | None, str | None]:
        """The participants, in the order of `SLOTS`."""
        return self.key[1:4]

    @property
    def is_ple(self) -> bool:
        """Whether it is a verb with a participant in a slot."""
        return self.kind == VERB and any(self.labels)

    @property
    def event(self) -> "Event":
        """Itself. A Doc's events and a predictor's candidates give their value by this name too."""
        return self

    def __str__(self) -> str:
        """`bring(waiter, drink, O)`; for a noun or a state, without the empty slots at the end."""
        verb = f"{self.verb}_{self.particle}" if self.particle else self.verb
        labels = [label or "O" for label in self.labels]
        while self.kind != VERB and len(labels) > 1 and labels[-1] == "O":
            labels.pop()
        return f"{verb}({', '.join(labels)})"


def PLE(
    verb: str,
    subj: str | None = None,
    dobj: str | None = None,
    iobj: str | None = None,
    particle: str | None = None,
) -> Event:
    """A participant-labelled event that comes from no text: `PLE("order", "customer", "food")`."""
    first, second, third = (Argument(label) if label else None for label in (subj, dobj, iobj))
    return Event(verb, first, second, third, particle)


class Chain(NamedTuple):
    """A story's verbs in text order, and apart from them its event nouns and states.

    Events with no participant are here too, because the baselines that follow coreference chains
    count them. So are conjoined arguments with the same label, which are one PLE but several
    entities.
    """

    id: str
    script: str | None
    events: tuple[Event, ...]
    verbless: tuple[Event, ...] = ()

    @property
    def told(self) -> list[Event]:
        """The events of all kinds, in text order."""
        return (
            sorted(self.events + self.verbless, key=lambda event: event.token)
            if self.verbless
            else list(self.events)
        )

    @property
    def ples(self) -> tuple[Event, ...]:
        """The participant-labelled events, one for each of `doc._.ples`."""
        return tuple(distinct_ples(self.events).values())


def distinct_ples(events: Iterable[Event]) -> dict[tuple[int, Key], Event]:
    """The events that have a participant, by their verb's place and their key."""
    distinct: dict[tuple[int, Key], Event] = {}
    for position, event in enumerate(events):
        key = event.key
        if key[1] or key[2] or key[3]:
            # An event from no text has no token, so it gets a negative place of its own.
            place = event.token if event.token >= 0 else -1 - position
            distinct.setdefault((place, key), event)
    return distinct


def encode(value: tuple) -> str:
    """An event, a chain, or any NamedTuple of plain values and of these, as JSON."""
    return json.dumps(value, separators=(",", ":"))


def decode(kind: type[Value], encoded: str | bytes) -> Value:
    """The value of type `kind` that `encode` was given."""
    restore: Any = _restorer(kind)
    return restore(json.loads(encoded))


@cache
def _restorer(kind: Any) -> Callable[[Any], Any] | None:
    """What turns JSON's lists back into the annotated type, or None if JSON keeps that type."""
    parts = [part for part in get_args(kind) if part is not NoneType]
    sequence = get_origin(kind)
    if hasattr(kind, "_fields"):
        return _fields_restorer(get_type_hints(kind).values(), lambda values: kind(*values))
    if sequence is tuple and ... not in parts:
        return _fields_restorer(parts, tuple)
    inner = _restorer(parts[0]) if parts else None
    if sequence in (tuple, list):
        return (lambda values: sequence(map(inner, values))) if inner else sequence
    return inner


def _fields_restorer(kinds: Iterable[Any], make: Callable[[list], Any]) -> Callable[[list], Any]:
    nested = [(n, restore) for n, restore in enumerate(map(_restorer, kinds)) if restore]

    def restore_fields(values: list) -> Any:
        for n, restore in nested:
            if values[n] is not None:
                values[n] = restore(values[n])
        return make(values)

    return restore_fields
