"""The cases of the narrative cloze task (Ahrendt and Demberg, 2016, section 4.4)."""

from bisect import bisect_left, bisect_right
from collections.abc import Container
from typing import NamedTuple

from ..chains import SLOTS, Argument, Chain, Event, Key
from ..prediction.base import Gap, Pair, Predictor
from ..prediction.neighbours import neighbours

CONTEXT = 200
"""The most events on each side of a gap, which keeps the work on a long text linear."""


class Case(NamedTuple):
    """A hidden verb with all its events, `chain.events[start:stop]`, and a question about it."""

    chain: Chain
    start: int
    stop: int
    asked: Argument
    answer: Pair
    ple: Key | None
    """The answer as a whole PLE, or None if the chain gives the event no participant."""
    hidden: Event

    @property
    def gap(self) -> Gap:
        """All that a predictor of verbs alone may see."""
        before = self.chain.events[max(0, self.start - CONTEXT) : self.start]
        after = self.chain.events[self.stop : self.stop + CONTEXT]
        return Gap(before, after, self.asked.label, self.asked.entity)

    def gap_for(self, model: Predictor) -> Gap:
        """All that this predictor may see."""
        if not model.reads_verbless:
            return self.gap
        before, after = neighbours(self.chain, self.start, self.stop, self.hidden)
        return Gap(before, after, self.asked.label, self.asked.entity)


def cases_of(
    chain: Chain, reference: Chain | None = None, verbs: Container[int] | None = None
) -> list[Case]:
    """One case for each slot of a script's verb that holds an entity with two or more mentions.

    `verbs` are the token indexes of the script's verbs; without them, those of the PLEs are.
    With a `reference`, which is a gold chain of the same tokens, the cases are the reference's,
    asked with the labels and entities of `chain`.
    """
    reference = reference or chain
    tokens = [event.token for event in chain.events]
    cases: dict[object, Case] = {}
    for position, event in enumerate(reference.events):
        if not (event.is_ple if verbs is None else event.token in verbs):
            continue
        start, stop = position, position + 1
        if event.token >= 0:
            start, stop = bisect_left(tokens, event.token), bisect_right(tokens, event.token)
        for slot, argument in zip(SLOTS, event.arguments, strict=True):
            if argument and argument.repeated:
                answer = Pair(event.verb, slot)
                if (key := (start, answer, argument.entity)) not in cases:
                    cases[key] = _case(chain, start, stop, event, answer, argument)
    return list(cases.values())


def _case(
    chain: Chain, start: int, stop: int, hidden: Event, answer: Pair, argument: Argument
) -> Case:
    for event in chain.events[start:stop]:
        asked = event.arguments[SLOTS.index(answer.slot)]
        if asked and asked.token == argument.token:
            ple = event.key if event.is_ple else None
            return Case(chain, start, stop, asked, answer, ple, hidden)
    return Case(chain, start, stop, Argument(None), answer, None, hidden)
