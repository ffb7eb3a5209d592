"""What to call a group of words."""

from collections.abc import Container, Iterator
from itertools import chain, count

from ..wordnet import definition, nouns
from .groups import Noun, field_of, stories_under
from .taxonomy import information, is_specific

MIN_WORD_SHARE = 1 / 3
"""The share of a group's stories that a word needs to name it."""
MIN_HYPERNYM_SHARE = 0.6
"""The share that a hypernym needs."""
MIN_TAGGED_COUNT = 3
"""How often WordNet's sense-tagged corpus has a familiar word: clothing, not nutriment."""


def name_of(group: list[Noun], taken: Container[str]) -> str:
    """The word that dominates a group, or else what most of its words are a kind of."""
    return unused(["_".join(name.split()) for name in (*_names(group), group[0].term)], taken)


def unused(names: list[str], taken: Container[str]) -> str:
    """The first of the names that is free, or else the last with a number."""
    numbered = (f"{names[-1]}_{number}" for number in count(2))
    return next(name for name in chain(names, numbered) if name not in taken)


def _names(group: list[Noun]) -> Iterator[str]:
    common = [word for word in group if not word.usage.is_name] or group
    total, top = sum(word.usage.stories for word in common), common[0]
    if top.usage.stories >= MIN_WORD_SHARE * total:
        yield top.term
    if own := field_of(group):
        yield own
    above = stories_under(group)
    shared = (synset for synset in above if above[synset] >= MIN_HYPERNYM_SHARE * total)
    for synset in sorted(filter(is_specific, shared), key=information().__getitem__, reverse=True):
        for word in map(str.lower, definition(synset).words):
            first = nouns().senses(word)[0]
            if first.synset == synset and first.tagged >= MIN_TAGGED_COUNT:
                yield word
