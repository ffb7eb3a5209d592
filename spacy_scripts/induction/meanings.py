"""The sense that each noun has throughout a corpus."""

from math import log

import numpy as np

from ..wordnet import nouns
from ..wordnet.table import Sense
from .census import Census, Usage
from .glosses import Topic
from .taxonomy import is_concrete, is_person, kinship, resemblance, same

# The weights of the evidence for a sense, in log odds.
TAGGED = 0.7
RANK = 0.15
CONCRETE = 1.0
PERSON = 1.5
GLOSS = 15.0
KIN = 8.0
NEIGHBOURS = 7.0
CATEGORY = 2.2

_ROUNDS = 3
_MOST_SENSES = 16


def choose_senses(census: Census, terms: list[str], akin: np.ndarray) -> dict[str, int | None]:
    """Each term's synset, or None if WordNet lacks the term.

    A sense gains by being common, by a gloss in the corpus's own words, and by resembling the
    senses of the terms that are `akin` to it in use (McCarthy et al., 2004).
    """
    topic = Topic(census)
    options = [
        (row, sense.synset, _prior(rank, sense, census.nouns[term]))
        for row, term in enumerate(terms)
        for rank, sense in enumerate(_senses(term), 1)
    ]
    if not options:
        return dict.fromkeys(terms)
    rows, synsets, priors = map(list, zip(*options, strict=True))
    akin = (akin - np.diag(akin.diagonal())).astype(np.float32)
    shares = np.array([census.nouns[term].stories / census.stories for term in terms], np.float32)
    pairs = np.ix_(rows, rows)
    # A check is a kind of bill: that two words in one role have such senses at all speaks for them.
    kin = (kinship(synsets) * (akin * np.sqrt(shares))[pairs]).max(axis=1)
    fits = np.array([topic.fit(terms[row], synset) for row, synset, _ in options])
    scores = own = np.array(priors) + GLOSS * fits + KIN * kin
    categories = same([nouns().category(synset) for synset in synsets])
    support = NEIGHBOURS * resemblance(synsets) + np.float32(CATEGORY) * categories
    support *= (akin**2 / ((akin**2).sum(axis=1, keepdims=True) + 0.05))[pairs]
    for _ in range(_ROUNDS):
        odds = np.exp(scores)
        scores = own + support @ (odds / np.bincount(rows, odds)[rows]).astype(np.float32)
    best = {rows[option]: synsets[option] for option in np.argsort(scores, kind="stable")}
    return {term: best.get(row) for row, term in enumerate(terms)}


def _senses(term: str) -> list[Sense]:
    return [sense for sense in nouns().senses(term) if not sense.marked][:_MOST_SENSES]


def _prior(rank: int, sense: Sense, usage: Usage) -> float:
    acts = min(1.0, 2 * usage.traits["nsubj"] / (usage.mentions + 1))
    return (
        TAGGED * log(sense.tagged + 1)
        - RANK * log(rank)
        + CONCRETE * is_concrete(sense.synset)
        + PERSON * is_person(sense.synset) * (acts - 0.2)
    )
