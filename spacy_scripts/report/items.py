"""What is counted: the items that an event stands for, and where each is told."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from .. import chains
from ..chains import FAILED, NEGATED, NOUN, WANTED, Argument, Event
from ..steps.usual import LIGHT_VERBS
from ..wordnet import nouns

STEP, FAILED_STEP, WANTED_STEP = "step", "failed step", "wanted step"
EVENT, FAILURE, WISH, STATE, PARTICIPANT = "event", "failure", "wish", "state", "participant"
SUBJECT, OBJECT = "subject", "object"

_EMPTY_VERBS = LIGHT_VERBS | frozenset("be have do try start begin let seem use".split())
"""Verbs that say too little without a particle or an object."""
_PRONOUNS = frozenset(
    """i me my we us our you your he him his she her it its they them their this that these those
    there here who which what one all some any none nothing anything something everything""".split()
)


class Item(NamedTuple):
    """Something that a story may tell: "cancel", "cancel flight", "rude staff", "not refund"."""

    kind: str
    word: str
    """A step, a participant, a verb with its particle, or an adjective with any "not"."""
    about: str = ""
    """The participant, or else the noun, that it is told of."""
    role: str = ""
    """How `about` takes part: `SUBJECT`, `OBJECT` or a preposition."""

    def __str__(self) -> str:
        if self.kind in (FAILED_STEP, WANTED_STEP):
            return f"{self.word} ({self.kind.split()[0]})"
        word = {FAILURE: f"not {self.word}", WISH: f"{self.word} (wanted)"}.get(
            self.kind, self.word
        )
        if self.role == SUBJECT:
            return f"{self.about}: {word}"
        return " ".join(filter(None, [word, self.role != OBJECT and self.role, self.about]))


def items_of(event: Event, step: str | None) -> Iterator[Item]:
    """Every item that an event counts for. A hypothetical or future one counts for none."""
    failed = event.status in (NEGATED, FAILED)
    if not (event.happened or failed or event.status == WANTED):
        return
    if step:
        yield Item(STEP if event.happened else FAILED_STEP if failed else WANTED_STEP, step)
    if event.happened:
        for argument in (*event.arguments, *(argument for _, argument in event.preps)):
            if argument and argument.label:
                yield Item(PARTICIPANT, argument.label)
    if event.kind != chains.STATE:
        yield from _event_items(event, EVENT if event.happened else FAILURE if failed else WISH)
    elif event.happened or event.status == NEGATED:
        word = event.verb if event.happened else f"not {event.verb}"
        yield Item(STATE, word)
        if about := _name(event.subj):
            yield Item(STATE, word, about, SUBJECT)


def _event_items(event: Event, kind: str) -> Iterator[Item]:
    word = f"{event.verb} {event.particle}" if event.particle else event.verb
    if word not in _EMPTY_VERBS:
        yield Item(kind, word)
    if event.kind == NOUN:
        return
    if about := _name(event.dobj):
        yield Item(kind, word, about, OBJECT)
    if word not in _EMPTY_VERBS and (about := _name(event.subj)):
        yield Item(kind, word, about, SUBJECT)
    for prep, argument in event.preps:
        if about := _name(argument):
            yield Item(kind, word, about, prep)


def _name(argument: Argument | None) -> str | None:
    """The participant in a slot, or else its noun."""
    if argument is None or argument.label:
        return argument and argument.label
    word = argument.lemma.lower()
    return word if word not in _PRONOUNS and nouns().senses(word) and word.isalpha() else None


class Index:
    """For each item, the stories that tell it and the words at which they do."""

    def __init__(self) -> None:
        self._places: dict[Item, array] = defaultdict(partial(array, "i"))

    def add(self, item: Item, story: int, offset: int) -> None:
        """Stories come in order, and so do the words of each."""
        self._places[item].extend((story, offset))

    def __iter__(self) -> Iterator[Item]:
        return iter(self._places)

    def places(self, item: Item) -> np.ndarray:
        """A row for each time that it is told: the story's number and the word's offset."""
        return np.array(self._places.get(item, ()), np.int32).reshape(-1, 2)

    def stories(self, item: Item) -> np.ndarray:
        """The numbers of the stories that tell it."""
        return np.unique(self.places(item)[:, 0])

    def count(self, item: Item) -> int:
        """How many stories tell it."""
        return len(set(self._places[item][::2])) if item in self._places else 0
