"""The events of all kinds around a hidden verb, less all that they would tell of it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter

from ..chains import HAPPENED, NEGATED, VERB, Chain, Event
from .base import Gap

REACH = 64
"""The most verbs, and the most other events, on each side. No model reads as many."""
Events = tuple[Event, ...]

_token = attrgetter("token")


def neighbours(chain: Chain, start: int, stop: int, hidden: Event) -> tuple[Events, Events]:
    """The events before and after the verb whose own are `chain.events[start:stop]`.

    The event nouns and states in its clause go, as "hot" and "shower" do if "took" is hidden. An
    event below it loses its status, which in "forgot to pay" comes from "forgot".
    """
    middle = bisect_left(chain.verbless, hidden.token, key=_token)
    sides = (
        (chain.events[max(start - REACH, 0) : start], chain.verbless[max(middle - REACH, 0) : middle]),
        (chain.events[stop : stop + REACH], chain.verbless[middle : middle + REACH]),
    )
    before, after = (
        tuple(_apart_from(hidden, sorted(verbs + others, key=_token) if others else verbs))
        for verbs, others in sides
    )
    return before, after


def hidden_verbs(chain: Chain) -> Iterator[tuple[Gap, Events]]:
    """Each verb in turn: the gap that it leaves, and its own events."""
    events, start = chain.events, 0
    for stop, event in enumerate(events, 1):
        if event.token < 0 or stop == len(events) or events[stop].token != event.token:
            yield Gap(*neighbours(chain, start, stop, event)), events[start:stop]
            start = stop


def _apart_from(hidden: Event, events: Sequence[Event]) -> Iterator[Event]:
    for event in events:
        if event.sentence == hidden.sentence and event.token >= 0:
            distance = hidden.token - event.token
            # Where the governors were not stored, any word of the sentence may be below the verb.
            above = (distance,) if event.governors is None else event.governors
            if event.kind != VERB and (distance == 0 or distance in above[:1]):
                continue
            own_status = NEGATED if event.negated else HAPPENED
            if distance in above and event.status != own_status:
                event = event._replace(status=own_status)
        yield event
