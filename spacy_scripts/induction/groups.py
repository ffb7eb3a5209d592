"""Grouping a corpus's nouns into candidate participants, by their use and by WordNet."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import hypot
from statistics import mode
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..steps.similarity import weighted_sum
from ..wordnet import nouns
from ..wordnet.verbs import verb_of_noun
from .clustering import average_link
from .counts import NounCounts, NounUsage
from .disambiguation import choose_senses
from .model import MIN_ITEM, Clustering
from .noun_features import noun_features, noun_pair_features, use_similarity
from .taxonomy import field, is_circumstance, is_concrete

# Set by judgement.
MAX_NOUNS = 500
MIN_NAME_STORIES = 3
"""A name in fewer stories is one story's own."""
MIN_EVENT_SHARE = 0.4
"""The share of the stories that makes an event noun, such as "flight", a participant."""
_VAGUE = frozenset("thing stuff way lot bit part kind sort type rest other one couple time".split())


class Noun(NamedTuple):
    """A noun of the corpus in the sense that it has there."""

    term: str
    synset: int | None
    usage: NounUsage
    salience: float
    """The share of the stories that have it, times the probability that it is a participant."""


class NounTable:
    """The commonest nouns of a corpus, with their senses and their features."""

    def __init__(
        self, counts: NounCounts, background: Mapping[str, float], seeds: Sequence[str] = ()
    ) -> None:
        """The `seeds` are the first nouns, however rare, and each has a group of its own."""
        common = (term for term in counts.commonest(MAX_NOUNS) if _recurs(counts.nouns[term]))
        self.counts, self.seeds = counts, len(seeds)
        self.terms = terms = list(dict.fromkeys([*seeds, *common]))
        for seed in seeds:  # The user's "animal" is no name, though a story has Animal Hospital.
            usage = counts.nouns[seed]
            if usage.is_name and nouns().senses(seed) and not usage.name.isupper():
                usage.spellings.clear()
        if not terms:
            return
        by_use = use_similarity(counts, terms)
        senses = choose_senses(counts, terms, by_use)
        self.synsets = [_sense(term, senses) for term in terms]
        self.item_features = noun_features(counts, terms, self.synsets, background)
        self.pair_features = noun_pair_features(counts, terms, self.synsets, by_use)

    def groups(self, model: Clustering) -> tuple[list[Noun], list[list[Noun]]]:
        """All the nouns, and the groups of the likely participants, the seeds' first."""
        if not self.terms:
            return [], []
        likelihoods = expit(weighted_sum(self.item_features, model.item_weights))
        every = []
        for term, synset, likelihood in zip(self.terms, self.synsets, likelihoods, strict=True):
            usage = self.counts.nouns[term]
            is_likely = likelihood >= MIN_ITEM and self._may_take_part(term, synset)
            share = max(0, usage.stories - 0.5) / self.counts.stories
            every.append(Noun(term, synset, usage, is_likely * likelihood * share))
        rows = [row for row, word in enumerate(every) if word.salience or row < self.seeds]
        words = [every[row] for row in rows]
        similarity = expit(weighted_sum(self.pair_features, model.pair_weights))[np.ix_(rows, rows)]
        # A name stands for a member of some kind, however common it is.
        stories = np.array([1 if word.usage.is_name else word.usage.stories for word in words])
        joins = [*_abbreviations(words), *_kinds_of_seeds(words, self.seeds)]
        found = average_link(similarity, stories, model.min_pair, self.seeds, joins)
        groups = [[words[row] for row in group] for group in found]
        seeded = [group[:1] + _commonest_first(group[1:]) for group in groups[: self.seeds]]
        return every, seeded + self._by_field(list(map(_commonest_first, groups[self.seeds :])))

    def _by_field(self, groups: list[list[Noun]]) -> list[list[Noun]]:
        """All dishes are food, and all coins money, but for a word that most stories have."""
        merged: dict[str | int, list[Noun]] = {}
        for number, group in enumerate(groups):
            own = field_of(group) if 2 * group[0].usage.stories < self.counts.stories else ""
            merged.setdefault(own if own not in ("", "companion") else number, []).extend(group)
        return list(map(_commonest_first, merged.values()))

    def _may_take_part(self, term: str, synset: int | None) -> bool:
        """Times and measures do not. An event is a step, unless most stories are about it."""
        usage = self.counts.nouns[term]
        is_event = 2 * usage.sums.get("is event", 0) > usage.uses and verb_of_noun(term)
        is_step = is_event and usage.stories < MIN_EVENT_SHARE * self.counts.stories
        return not (is_step or term in _VAGUE or is_circumstance(synset))


def salience(group: list[Noun]) -> float:
    """About how many of a group's words a story has."""
    return sum(word.salience for word in group)


def prominence(group: list[Noun]) -> float:
    """The same, but less for many rare words than for one common one."""
    return hypot(*(word.salience for word in group))


def field_of(group: list[Noun]) -> str:
    """The semantic field of most of a group's words, if they have one."""
    return mode([field(word.synset) for word in group] or [""])


def stories_under(words: list[Noun]) -> Counter[int]:
    """For each synset, the stories of the words at or below it."""
    stories: Counter[int] = Counter()
    for word in words:
        if word.synset is not None:
            stories.update(dict.fromkeys(nouns().ancestors(word.synset), word.usage.stories))
    return stories


def _recurs(usage: NounUsage) -> bool:
    return usage.stories >= (MIN_NAME_STORIES if usage.is_name else 1)


def _sense(term: str, senses: Mapping[str, int | None]) -> int | None:
    synset, head = senses[term], senses.get(term.rpartition("_")[2])
    if synset is None or (is_concrete(head) and not is_concrete(synset)):
        return head  # "hot water" is water, though WordNet has it for trouble.
    return synset


def _abbreviations(words: Sequence[Noun]) -> Iterator[tuple[int, int]]:
    """The rows of each name of several words and of its initials: British Airways and BA."""
    names = {word.term: row for row, word in enumerate(words) if word.usage.is_name}
    for row in names.values():
        initials = "".join(part[0] for part in words[row].usage.name.lower().split())
        if len(initials) > 1 and initials in names:
            yield names[initials], row


def _kinds_of_seeds(words: Sequence[Noun], seeds: int) -> Iterator[tuple[int, int]]:
    """The rows of a seed and of each word whose nearest seed it is in WordNet's tree."""
    seed_at = {synset: row for row in range(seeds) for synset in _senses_in_field(words[row])}
    for row, word in enumerate(words[seeds:], seeds):
        above = {} if word.synset is None else nouns().ancestors(word.synset)
        if found := [synset for synset in above if synset in seed_at]:
            yield seed_at[min(found, key=above.__getitem__)], row


def _commonest_first(group: list[Noun]) -> list[Noun]:
    return sorted(group, key=lambda word: (-word.usage.stories, word.term))


def _senses_in_field(word: Noun) -> list[int]:
    """A word's sense, and its other senses in the same field: food has two."""
    own = field(word.synset)
    others = [s.synset for s in nouns().senses(word.term) if own and field(s.synset) == own]
    return [] if word.synset is None else [word.synset, *others]
