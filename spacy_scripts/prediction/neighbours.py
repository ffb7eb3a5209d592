"""The events of all kinds around a hidden verb, less all that they would tell of it."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from ..chains import HAPPENED, NEGATED, VERB, Chain, Event
from .base import Gap

REACH = 64
"""The most verbs, and the most other events, on each side. No model reads as many."""
Events = tuple[Event, ...]

_token = attrgetter("token")


def neighbours(chain: Chain, start: int, stop: int | None, hidden: Event) -> tuple[Events, Events]:
    """The events before and after the verb whose own are `chain.events[start:stop]`.

    The event nouns and states in its clause go, as "hot" and "shower" do if "took" is hidden. An
    event below it loses its status, which in "forgot to pay" comes from "forgot". With no `stop`,
    nothing comes after.
    """
    verbs, others = chain.events, chain.verbless
    middle = bisect_left(others, hidden.token, key=_token)
    before = _side(
        hidden, verbs[max(start - REACH, 0) : start], others[max(middle - REACH, 0) : middle]
    )
    if stop is None:
        return before, ()
    return before, _side(hidden, verbs[stop : stop + REACH], others[middle : middle + REACH])


def hidden_verbs(chain: Chain, with_after: bool = True) -> Iterator[tuple[Gap, Events]]:
    """Each verb in turn: the gap that it leaves, and its own events."""
    events, start = chain.events, 0
    for stop, event in enumerate(events, 1):
        if event.token < 0 or stop == len(events) or events[stop].token != event.token:
            later = stop if with_after else None
            yield Gap(*neighbours(chain, start, later, event)), events[start:stop]
            start = stop


def _side(hidden: Event, verbs: Events, others: Events) -> Events:
    events = sorted(verbs + others, key=_token) if others else verbs
    sentence = hidden.sentence
    kept = [_apart_from(hidden, event) if event.sentence == sentence else event for event in events]
    return tuple(filter(None, kept))


def _apart_from(hidden: Event, event: Event) -> Event | None:
    if event.token < 0:
        return event
    distance = hidden.token - event.token
    # Where the governors were not stored, any word of the sentence may be below the verb.
    above = (distance,) if event.governors is None else event.governors
    if event.kind != VERB and (distance == 0 or distance in above[:1]):
        return None
    own_status = NEGATED if event.negated else HAPPENED
    is_governed = distance in above and event.status != own_status
    return event._replace(status=own_status) if is_governed else event
