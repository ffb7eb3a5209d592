"""Steps for stories that have no event types."""

from ..chains import Chain, Event

LIGHT = frozenset("take get give make put go come keep set bring".split())
"""Verbs that name a step only together with a particle or an object."""
NO_STEP = frozenset(
    """be have do say tell see hear think know want need like love seem mean let try start begin
    decide hope believe""".split()
)


def with_steps(chain: Chain) -> Chain:
    """The story with its verbs as event types.

    PLEs make poor steps: `pay(customer, O, O)` and `pay(customer, bill, O)` would be two.
    """
    events = tuple(event._replace(event_type=_step(event)) for event in chain.events)
    return chain._replace(events=events)


def _step(event: Event) -> str | None:
    if event.verb in NO_STEP:
        return None
    if event.particle:
        return f"{event.verb} {event.particle}"
    if event.verb in LIGHT:
        label = event.labels[1]
        return label and f"{event.verb} {label}"
    return event.verb
