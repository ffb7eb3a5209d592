"""What is counted: the items that an event stands for, and where each is told."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from .. import chains
from ..chains import FAILED, NEGATED, NOUN, WANTED, Argument, Event
from ..steps.phrases import LIGHT_VERBS
from ..wordnet import nouns

STEP, FAILED_STEP, WANTED_STEP = "step", "failed step", "wanted step"
EVENT, FAILURE, WISH, STATE, PARTICIPANT = "event", "failure", "wish", "state", "participant"
PHRASE = "stock phrase"
"""Boilerplate. It is no event, but one group may have more of it."""
THING = "noun"
"""The word for something that takes part, which may be a finer thing than its participant."""
SUBJECT, OBJECT = "subject", "object"
ANY_FAILURE, ANY_CRITICISM = "any failure", "any criticism"
"""Items that pool many words, each of which may be too rare to show a difference."""

_EMPTY_VERBS = LIGHT_VERBS | frozenset("be have do try start begin let seem use".split())
"""Verbs that say too little without a particle or an object."""
_CRITICAL = frozenset(
    """abysmal appalling arrogant atrocious awful bad chaotic disappointed disappointing
    disgraceful disgusting dismissive disorganised disorganized dreadful horrendous horrible
    incompetent inedible lousy mediocre nasty pathetic poor ridiculous rude shocking terrible
    unacceptable uncomfortable unfriendly unhelpful unpleasant unprofessional useless worse
    worst""".split()
)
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
    """The participant or the noun that it is told of."""
    role: str = ""
    """How `about` takes part: `SUBJECT`, `OBJECT` or a preposition. `NOUN` marks "no refund"."""

    def __str__(self) -> str:
        if self.kind in (FAILED_STEP, WANTED_STEP):
            return f"{self.word} ({self.kind.split()[0]})"
        word, about = self.word, self.about.strip("'")
        if self.kind == WISH:
            word = f"{word} (wanted)"
        elif self.kind == FAILURE and word != ANY_FAILURE:
            word = f"no {word}" if self.role == NOUN else f"not {word}"
        if self.role == SUBJECT:
            return f"{about}: {word}"
        preposition = "" if self.role in (OBJECT, NOUN) else self.role
        return " ".join(filter(None, [word, preposition, about]))


def word_of(event: Event) -> str:
    """An event's verb with its particle, its noun or its adjective."""
    return f"{event.verb} {event.particle}" if event.particle else event.verb


def is_broad(name: str) -> bool:
    """Whether an item, given by its name, covers words of many meanings."""
    return name.endswith((ANY_FAILURE, ANY_CRITICISM))


def items_of(event: Event, step: str | None) -> Iterator[tuple[Item, int]]:
    """Every item that an event counts for, with the index of the token that tells it."""
    yield from ((item, event.token) for item in _predicate_items(event, step))
    arguments = (*event.arguments, *(argument for _, argument in event.preps))
    for argument in filter(None, arguments if event.happened else ()):
        token = argument.token if argument.token >= 0 else event.token
        if argument.label:
            yield Item(PARTICIPANT, argument.label), token
        yield from ((Item(THING, noun), token) for noun in _noun(argument))


def _predicate_items(event: Event, step: str | None) -> Iterator[Item]:
    """A hypothetical or future event counts for none."""
    failed = event.status in (NEGATED, FAILED)
    if not (event.happened or failed or event.status == WANTED):
        return
    if step:
        yield Item(STEP if event.happened else FAILED_STEP if failed else WANTED_STEP, step)
    if event.kind != chains.STATE:
        yield from _event_items(event, EVENT if event.happened else FAILURE if failed else WISH)
    elif event.happened or event.status == NEGATED:
        word = event.verb if event.happened else f"not {event.verb}"
        for own in (word, ANY_CRITICISM) if word in _CRITICAL else (word,):
            yield from _with_subject(STATE, own, event)


def _with_subject(kind: str, word: str, event: Event) -> Iterator[Item]:
    yield Item(kind, word)
    for about in _names(event.subj):
        yield Item(kind, word, about, SUBJECT)


def _event_items(event: Event, kind: str) -> Iterator[Item]:
    word = word_of(event)
    if event.kind == NOUN:
        yield Item(kind, word, role=NOUN if kind == FAILURE else "")
        return
    if kind == FAILURE:
        yield from _with_subject(kind, ANY_FAILURE, event)
    if word not in _EMPTY_VERBS:
        yield from _with_subject(kind, word, event)
    for about in _names(event.dobj):
        yield Item(kind, word, about, OBJECT)
    for prep, argument in event.preps:
        for about in _names(argument):
            yield Item(kind, word, about, prep)


def _names(argument: Argument | None) -> list[str]:
    """The participant in a slot, and its noun, in quotes so that it is never taken for one."""
    labels = [argument.label] if argument and argument.label else []
    return labels + [f"'{noun}'" for noun in _noun(argument)]


def _noun(argument: Argument | None) -> list[str]:
    """The common noun in a slot, if it has one that is not its participant's name."""
    word = argument.lemma.lower() if argument else ""
    is_noun = word.isalpha() and word not in _PRONOUNS and nouns().senses(word)
    return [word] if argument and is_noun and word != argument.label else []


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
