"""A story as the count models read it.

These loops run once for each event of a corpus, so they make plain tuples, which are several times
quicker than a `Pair` and equal to it.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ..chains import SLOTS, Argument, Chain, Event, distinct_ples
from .base import Gap


def ple_chain(chain: Chain) -> list[list[Hashable]]:
    """A story as one sequence of PLEs."""
    return [ple_sequence(chain.events)]


def ple_sequence(events: Sequence[Event]) -> list[Hashable]:
    """The key of each of `Chain.ples`."""
    return [key for _, key in distinct_ples(events)]


def entity_chains(chain: Chain) -> list[list[Hashable]]:
    """A story as one sequence of pair events for each entity."""
    found: dict[Hashable, dict[Hashable, Hashable]] = defaultdict(dict)
    for place, pair, argument in mentions(chain.events):
        entity = identity(argument)
        found[place if entity is None else entity][place] = pair
    return [list(pairs.values()) for pairs in found.values()]


def mentions(events: Sequence[Event]) -> list[tuple[Hashable, Hashable, Argument]]:
    """A (place, pair event, argument) for each filled slot. Conjoined events share a place."""
    return [
        ((event.token if event.token >= 0 else -1 - position, slot), (event.verb, slot), argument)
        for position, event in enumerate(events)
        for field, slot in _FIELDS
        if isinstance(argument := event[field], Argument)
    ]


def identity(argument: Argument) -> int | str | None:
    """What two mentions of one entity have in common: the cluster, or failing that the label."""
    return argument.entity if argument.entity >= 0 else argument.label


def is_asked(argument: Argument, gap: Gap) -> bool:
    """Whether an argument is the one that a gap asks about."""
    if gap.entity >= 0:
        return argument.entity == gap.entity
    return gap.participant is not None and argument.label == gap.participant


_FIELDS = [(Event._fields.index(slot), slot) for slot in SLOTS]
