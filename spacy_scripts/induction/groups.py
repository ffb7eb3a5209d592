"""Grouping a corpus's nouns into candidate participants, by WordNet and by their roles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..wordnet import nouns
from .census import Census, Usage
from .meanings import choose_senses
from .roles import partnership, role_similarity
from .taxonomy import is_under, resemblance

MAX_NOUNS = 600
ROLES = 1.0
PARTNERS = 1.0
HEAD = 0.3
FIELD = 0.25
RIVALS = 0.6
JOIN = 0.6
ABSTRACT = 0.5
_FIELDS = ("noun.food", "noun.body", "noun.animal", "noun.plant", "noun.possession")
_THINGS = (*_FIELDS, "noun.artifact", "noun.person", "noun.substance", "noun.communication")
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

    def __init__(self, census: Census, wanted: Sequence[str] = ()) -> None:
        """The `wanted` terms are among the words however rare they are."""
        common = sorted(census.nouns, key=lambda term: (-census.nouns[term].stories, term))
        terms = list(dict.fromkeys([*common[:MAX_NOUNS], *wanted]))
        akin = ROLES * role_similarity(census, terms) + PARTNERS * partnership(census, terms)
        synsets = choose_senses(census, terms, akin)
        self.words = []
        for term, synset in synsets.items():
            usage = census.nouns[term]
            salience = usage.stories / census.stories * _fitness(term, synset, usage)
            self.words.append(Word(term, synset, usage, salience))
        fields = [_field(word.synset) for word in self.words]
        heads = [term.rpartition("_")[2] for term in terms]
        # Two words that most stories need both of are two participants, however alike.
        shares = np.array([word.usage.stories / census.stories for word in self.words])
        self.alike = (
            resemblance(list(synsets.values()))
            + akin
            + FIELD * _same(fields)
            + HEAD * _same(heads)
            - RIVALS * np.minimum.outer(shares, shares)
        )

    def groups(self, seeds: Sequence[str] = ()) -> list[list[Word]]:
        """The words that could name participants, grouped by average-link clustering.

        Each of the `seeds` has a group of its own, with its kinds. These come first, and then the
        others by salience.
        """
        row_of = {word.term: row for row, word in enumerate(self.words)}
        fit = (row for row, word in enumerate(self.words) if word.salience)
        rows = list(dict.fromkeys([*map(row_of.__getitem__, seeds), *fit]))
        words = [self.words[row] for row in rows]
        groups = [[word] for word in words]
        sizes = np.array([word.usage.stories or 1 for word in words], float)
        alike = self.alike[np.ix_(rows, rows)]
        alike[: len(seeds), : len(seeds)] = -np.inf
        np.fill_diagonal(alike, -np.inf)

        def join(kept: int, gone: int) -> None:
            pair = [kept, gone]
            alike[kept] = alike[:, kept] = np.average(alike[pair], axis=0, weights=sizes[pair])
            alike[gone] = alike[:, gone] = -np.inf
            sizes[kept] += sizes[gone]
            groups[kept], groups[gone] = groups[kept] + groups[gone], []

        seed_at = {s: row for row in range(len(seeds)) for s in _kindred_senses(words[row])}
        for row, word in enumerate(words):
            above = {} if word.synset is None else nouns().ancestors(word.synset)
            if row >= len(seeds) and (found := [s for s in above if s in seed_at]):
                join(seed_at[min(found, key=above.__getitem__)], row)
        while alike.size and alike.flat[best := alike.argmax()] >= JOIN:
            join(*sorted(divmod(int(best), len(rows))))
        groups = [sorted(g, key=lambda word: -word.usage.stories) for g in groups if g]
        return groups[: len(seeds)] + sorted(groups[len(seeds) :], key=salience, reverse=True)


def _kindred_senses(word: Word) -> list[int]:
    """A word's sense, and its other senses in the same narrow field: food has two."""
    if word.synset is None:
        return []
    field = _field(word.synset)
    others = (sense.synset for sense in nouns().senses(word.term))
    return [word.synset, *(synset for synset in others if field and _field(synset) == field)]


def salience(group: list[Word]) -> float:
    """How many of a group's words a story has on average, counting each by its fitness."""
    return sum(word.salience for word in group)


def _fitness(term: str, synset: int | None, usage: Usage) -> float:
    """How far a word is of the kind that names participants: a thing, and not a time or a manner."""
    if term in _VAGUE or is_under(synset, _CIRCUMSTANCES):
        return 0
    concrete = synset is None or nouns().category(synset) in _THINGS
    return (1 if concrete else ABSTRACT) * (1 - usage.share("compound", "npadvmod", "advmod"))


def _field(synset: int | None) -> str:
    return (
        category if synset is not None and (category := nouns().category(synset)) in _FIELDS else ""
    )


def _same(values: list[str]) -> np.ndarray:
    column = np.array(values)
    return (column[:, None] == column) & (column != "")
