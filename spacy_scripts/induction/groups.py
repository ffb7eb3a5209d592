"""Grouping a corpus's nouns into candidate participants, by WordNet and by their roles."""

from collections import Counter
from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

import numpy as np

from ..wordnet import nouns
from .counts import NounCounts, NounUsage
from .disambiguation import choose_senses
from .similarity import cooccurrence, role_similarity
from .taxonomy import equality, field, is_concrete, is_person, is_under, resnik, subsumption

MAX_NOUNS = 600

# The weights of the terms of two nouns' similarity.
FIELD_WEIGHT = 0.65
ROLES_WEIGHT = 1.4
COOCCURRENCE_WEIGHT = 0.5
HEAD_WEIGHT = 0.3
BOTH_FREQUENT_PENALTY = 0.6
UBIQUITY_PENALTY = 0.2

MERGE_THRESHOLD = 0.53
"""The least similarity at which two groups become one."""
ABSTRACT_WEIGHT = 0.7
"""How much of its salience an abstract noun keeps."""
_CIRCUMSTANCES = "time_period.n.01 time_unit.n.01 time.n.05 point.n.06"
_VAGUE = frozenset(
    """thing stuff way lot bit part kind sort type rest other one couple people person time while
    side front back top bottom middle end edge home house place area""".split()
)


class Noun(NamedTuple):
    """A noun of the corpus in the sense that it has there."""

    term: str
    synset: int | None
    usage: NounUsage
    salience: float
    """The share of the stories that have it, less for a word that seldom names a participant."""


class NounVocabulary:
    """The commonest nouns of a corpus, and the similarity of each pair."""

    def __init__(self, counts: NounCounts, seeds: Sequence[str] = ()) -> None:
        """The `seeds` are the first words, however rare, and each has a group of its own."""
        terms = list(dict.fromkeys([*seeds, *counts.commonest(MAX_NOUNS)]))
        roles, cooccurring = role_similarity(counts, terms), cooccurrence(counts, terms)
        heads = HEAD_WEIGHT * equality([term.rpartition("_")[2] for term in terms])
        senses = choose_senses(counts, terms, roles + cooccurring + heads)
        self.seeds = len(seeds)
        self.words = [_word(term, senses, counts) for term in terms]
        synsets = [word.synset for word in self.words]
        shares = np.array([max(0, w.usage.stories - 1) / counts.stories for w in self.words])
        self.similarity = (
            np.maximum(resnik(synsets), FIELD_WEIGHT * equality(list(map(field, synsets))))
            + ROLES_WEIGHT * roles
            + COOCCURRENCE_WEIGHT * cooccurring
            + heads
            # Two frequent nouns are likely to be two participants, however similar.
            - BOTH_FREQUENT_PENALTY * np.minimum.outer(shares, shares)
            # A noun that nearly every story has joins little but its hypernyms and hyponyms.
            - UBIQUITY_PENALTY * np.maximum.outer(shares, shares) ** 2 * ~subsumption(synsets)
        )

    def groups(self) -> list[list[Noun]]:
        """The seeds' groups and then the others, from average-link clustering."""
        rows = [row for row, word in enumerate(self.words) if word.salience or row < self.seeds]
        words = [self.words[row] for row in rows]
        groups = [[word] for word in words]
        sizes = np.array([word.usage.stories or 1 for word in words], float)
        similarity = self.similarity[np.ix_(rows, rows)]
        similarity[: self.seeds, : self.seeds] = -np.inf
        np.fill_diagonal(similarity, -np.inf)

        def join(kept: int, gone: int) -> None:
            pair = [kept, gone]
            merged = np.average(similarity[pair], axis=0, weights=sizes[pair])
            similarity[kept] = similarity[:, kept] = merged
            similarity[gone] = similarity[:, gone] = -np.inf
            sizes[kept] += sizes[gone]
            groups[kept], groups[gone] = groups[kept] + groups[gone], []

        seed_at = {s: row for row in range(self.seeds) for s in _senses_in_field(words[row])}
        for row, word in enumerate(words[self.seeds :], self.seeds):
            above = {} if word.synset is None else nouns().ancestors(word.synset)
            if found := [synset for synset in above if synset in seed_at]:
                join(seed_at[min(found, key=above.__getitem__)], row)
        while similarity.size and similarity.flat[best := similarity.argmax()] >= MERGE_THRESHOLD:
            join(*sorted(divmod(int(best), len(rows))))
        seeded = [group[:1] + _commonest_first(group[1:]) for group in groups[: self.seeds]]
        return seeded + [_commonest_first(group) for group in groups[self.seeds :] if group]


def salience(group: list[Noun]) -> float:
    """About how many of a group's words a story has."""
    return sum(word.salience for word in group)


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


def _word(term: str, senses: dict[str, int | None], counts: NounCounts) -> Noun:
    synset, usage = senses[term], counts.nouns[term]
    head = senses.get(term.rpartition("_")[2])
    if synset is None or (is_concrete(head) and not is_concrete(synset)):
        synset = head  # "hot water" is water, though WordNet has it for trouble.
    if term in _VAGUE or is_under(synset, _CIRCUMSTANCES):
        return Noun(term, synset, usage, 0)
    thing = synset is None or is_concrete(synset) or is_person(synset)
    free = 1 - usage.share("compound", "npadvmod", "advmod")
    # A participant tends to be definite ("the menu"), or a person.
    expected = max(0.5 + usage.share("the"), is_person(synset))
    fitness = (1 if thing else ABSTRACT_WEIGHT) * free * expected
    return Noun(term, synset, usage, fitness * max(0, usage.stories - 0.5) / counts.stories)


def _commonest_first(group: list[Noun]) -> list[Noun]:
    return sorted(group, key=lambda word: (-word.usage.stories, word.term))


def _senses_in_field(word: Noun) -> list[int]:
    """A word's sense, and its other senses in the same field: food has two."""
    own = field(word.synset)
    others = [s.synset for s in nouns().senses(word.term) if own and field(s.synset) == own]
    return [] if word.synset is None else [word.synset, *others]
