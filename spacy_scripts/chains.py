"""Stories as chains of plain values: all that the models see of a text."""

from typing import NamedTuple

SLOTS = ("subj", "dobj", "iobj")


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
    """A verb and its logical arguments. Conjuncts give several events with one `token`."""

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

    @property
    def arguments(self) -> tuple[Argument | None, Argument | None, Argument | None]:
        """The fillers, in the order of `SLOTS`."""
        return self.subj, self.dobj, self.iobj

    @property
    def labels(self) -> tuple[str | None, ...]:
        """The participants, in the order of `SLOTS`."""
        return tuple(argument.label if argument else None for argument in self.arguments)

    @property
    def is_ple(self) -> bool:
        """Whether a participant fills a slot."""
        return any(self.labels)

    def __str__(self) -> str:
        verb = f"{self.verb}_{self.particle}" if self.particle else self.verb
        return f"{verb}({', '.join(label or 'O' for label in self.labels)})"


class Chain(NamedTuple):
    """A story's events in text order.

    Events with no participant are here too, because the baselines that follow coreference chains
    count them. So are conjoined arguments with the same label, which are one PLE but several
    entities.
    """

    id: str
    script: str | None
    events: tuple[Event, ...]

    @property
    def ples(self) -> tuple[Event, ...]:
        """The participant-labelled events, one for each of `doc._.ples`."""
        distinct: dict[object, Event] = {}
        for position, event in enumerate(self.events):
            if event.is_ple:
                verb = event.token if event.token >= 0 else -1 - position
                distinct.setdefault((verb, event.labels), event)
        return tuple(distinct.values())
