"""From a group of words to a participant's name, synsets and listed words."""

from collections import Counter
from typing import NamedTuple

from ..participants.hypernyms import Hypernyms
from ..scripts import Participant, Script
from ..wordnet import nouns
from .groups import Word
from .taxonomy import information

BROADEST = 0.3
PURITY = 0.75
KINDS = 3
NAMING_SHARE = 0.3


class Entry(NamedTuple):
    """A participant, and the corpus's words that it stands for."""

    label: str
    participant: Participant
    words: list[Word]


def describe(label: str, group: list[Word], lexicon: list[Word]) -> Entry:
    """The fewest synsets that cover a group and little else, and the words that they would miss."""
    names = tuple(map(nouns().name, _cover(group, lexicon)))
    matcher = Hypernyms(Script(label, {label: Participant(names)}))
    missed = (
        word.term.replace("_", " ")
        for word in group
        if not any(reason.score >= 0.6 for reason in matcher.matches(word.term, ""))
    )
    return Entry(label, Participant(names, tuple(missed)), group)


def name_of(group: list[Word]) -> str:
    """The word that dominates a group, or else the most specific hypernym of most of it."""
    total = sum(word.usage.stories for word in group)
    if group[0].usage.stories < NAMING_SHARE * total:
        above = _stories_under(group)
        wide = [s for s in above if above[s] >= total / 2 and information()[s] >= BROADEST]
        if wide:
            return nouns().name(max(wide, key=information().__getitem__)).rpartition(".n.")[0]
    return group[0].term


def _cover(group: list[Word], lexicon: list[Word]) -> list[int]:
    ours, all_words = _stories_under(group), _stories_under(lexicon)
    own = dict.fromkeys(word.synset for word in group if word.synset is not None)
    kinds = Counter(ancestor for synset in own for ancestor in nouns().ancestors(synset))
    general = [
        synset
        for synset, count in kinds.items()
        if count >= KINDS
        and information()[synset] >= BROADEST
        and ours[synset] >= PURITY * all_words[synset]
    ]
    chosen: list[int] = []
    for synset in sorted([*general, *own], key=lambda s: (-ours[s], -information()[s])):
        if nouns().ancestors(synset).keys().isdisjoint(chosen):
            chosen.append(synset)
    return chosen


def _stories_under(words: list[Word]) -> Counter[int]:
    stories: Counter[int] = Counter()
    for word in words:
        if word.synset is not None:
            stories.update(dict.fromkeys(nouns().ancestors(word.synset), word.usage.stories))
    return stories
