"""Grouping a corpus's nouns into candidate participants, by WordNet and by their roles."""

from collections import Counter
from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

import numpy as np

from ..wordnet import nouns
from .census import Census, Usage
from .meanings import choose_senses
from .roles import partnership, role_similarity
from .taxonomy import field, is_concrete, is_person, is_under, kinship, resemblance, same

MAX_NOUNS = 600

# The terms of two words' similarity, and the least at which two groups become one.
FIELD = 0.65
ROLES = 1.4
PARTNERS = 0.5
HEAD = 0.3
RIVALS = 0.6
STAPLE = 0.2
JOIN = 0.53

ABSTRACT = 0.7
_CIRCUMSTANCES = "time_period.n.01 time_unit.n.01 time.n.05 point.n.06"
_VAGUE = frozenset(
    """thing stuff way lot bit part kind sort type rest other one couple people person time while
    side front back top bottom middle end edge home house place area""".split()
)


class Word(NamedTuple):
    """A noun of the corpus in the sense that it has there."""

    term: str
    synset: int | None
    usage: Usage
    salience: float
    """The share of the stories that have it, less for a word that seldom names a participant."""


class Lexicon:
    """The commonest nouns of a corpus, and how alike each two are."""

    def __init__(self, census: Census, seeds: Sequence[str] = ()) -> None:
        """The `seeds` are the first words, however rare, and each has a group of its own."""
        common = sorted(census.nouns, key=lambda term: (-census.nouns[term].stories, term))
        terms = list(dict.fromkeys([*seeds, *common[:MAX_NOUNS]]))
        roles, partners = role_similarity(census, terms), partnership(census, terms)
        heads = HEAD * same([term.rpartition("_")[2] for term in terms])
        senses = choose_senses(census, terms, roles + partners + heads)
        self.seeds = len(seeds)
        self.words = [_word(term, senses, census) for term in terms]
        synsets = [word.synset for word in self.words]
        shares = np.array([max(0, w.usage.stories - 1) / census.stories for w in self.words])
        self.alike = (
            np.maximum(resemblance(synsets), FIELD * same(list(map(field, synsets))))
            + ROLES * roles
            + PARTNERS * partners
            + heads
            # Two words that many stories need both of are two participants, however alike,
            - RIVALS * np.minimum.outer(shares, shares)
            # and a word that every story has needs no stand-ins but its own kinds.
            - STAPLE * np.maximum.outer(shares, shares) ** 2 * ~kinship(synsets)
        )

    def groups(self) -> list[list[Word]]:
        """The seeds' groups and then the others, from average-link clustering."""
        rows = [row for row, word in enumerate(self.words) if word.salience or row < self.seeds]
        words = [self.words[row] for row in rows]
        groups = [[word] for word in words]
        sizes = np.array([word.usage.stories or 1 for word in words], float)
        alike = self.alike[np.ix_(rows, rows)]
        alike[: self.seeds, : self.seeds] = -np.inf
        np.fill_diagonal(alike, -np.inf)

        def join(kept: int, gone: int) -> None:
            pair = [kept, gone]
            alike[kept] = alike[:, kept] = np.average(alike[pair], axis=0, weights=sizes[pair])
            alike[gone] = alike[:, gone] = -np.inf
            sizes[kept] += sizes[gone]
            groups[kept], groups[gone] = groups[kept] + groups[gone], []

        seed_at = {s: row for row in range(self.seeds) for s in _kindred_senses(words[row])}
        for row, word in enumerate(words[self.seeds :], self.seeds):
            above = {} if word.synset is None else nouns().ancestors(word.synset)
            if found := [synset for synset in above if synset in seed_at]:
                join(seed_at[min(found, key=above.__getitem__)], row)
        while alike.size and alike.flat[best := alike.argmax()] >= JOIN:
            join(*sorted(divmod(int(best), len(rows))))
        seeded = [group[:1] + _commonest_first(group[1:]) for group in groups[: self.seeds]]
        return seeded + [_commonest_first(group) for group in groups[self.seeds :] if group]


def salience(group: list[Word]) -> float:
    """About how many of a group's words a story has."""
    return sum(word.salience for word in group)


def field_of(group: list[Word]) -> str:
    """The everyday class of most of a group's words, if they have one."""
    return mode([field(word.synset) for word in group] or [""])


def stories_under(words: list[Word]) -> Counter[int]:
    """For each synset, the stories of the words at or below it."""
    stories: Counter[int] = Counter()
    for word in words:
        if word.synset is not None:
            stories.update(dict.fromkeys(nouns().ancestors(word.synset), word.usage.stories))
    return stories


def _word(term: str, senses: dict[str, int | None], census: Census) -> Word:
    synset, usage = senses[term], census.nouns[term]
    head = senses.get(term.rpartition("_")[2])
    if synset is None or is_concrete(head) and not is_concrete(synset):
        synset = head  # In a story about water, "hot water" is no predicament.
    if term in _VAGUE or is_under(synset, _CIRCUMSTANCES):
        return Word(term, synset, usage, 0)
    thing = synset is None or is_concrete(synset) or is_person(synset)
    free = 1 - usage.share("compound", "npadvmod", "advmod")
    # A script's props need no introduction: a story says "the menu" at once. People always count.
    expected = max(0.5 + usage.share("the"), is_person(synset))
    fitness = (1 if thing else ABSTRACT) * free * expected
    return Word(term, synset, usage, fitness * max(0, usage.stories - 0.5) / census.stories)


def _commonest_first(group: list[Word]) -> list[Word]:
    return sorted(group, key=lambda word: (-word.usage.stories, word.term))


def _kindred_senses(word: Word) -> list[int]:
    """A word's sense, and its other senses in the same field: food has two."""
    own = field(word.synset)
    others = [s.synset for s in nouns().senses(word.term) if own and field(s.synset) == own]
    return [] if word.synset is None else [word.synset, *others]
