"""The sense that each noun has throughout a corpus."""

from math import log

import numpy as np

from ..steps.similarity import Features
from ..wordnet import nouns
from ..wordnet.table import Sense
from ..wordnet.verbs import EVENT_CATEGORIES
from .counts import NounCounts, NounUsage
from .glosses import GlossOverlap
from .taxonomy import equality, is_concrete, is_person, resnik, subsumption

# The weights of the evidence for a sense, in log odds.
TAGGED_WEIGHT = 0.7
RANK_WEIGHT = 0.15
CONCRETE_WEIGHT = 1.0
PERSON_WEIGHT = 1.5
GLOSS_WEIGHT = 15.0
SUBSUMPTION_WEIGHT = 8.0
NEIGHBOURS_WEIGHT = 7.0
CATEGORY_WEIGHT = 2.2
HEAD_WEIGHT = 0.3
EVENT_WEIGHT = 6.0  # This one was set by judgement.

_ROUNDS = 3
_MOST_SENSES = 16


def choose_senses(counts: NounCounts, terms: list[str], by_use: Features) -> dict[str, int | None]:
    """Each term's synset, or None if it is a name or WordNet lacks it.

    A sense gains by being common, by a gloss in the corpus's own words, by naming an event if
    the term is used as one, and by resembling the senses of the terms that are similar to it in use
    (McCarthy et al., 2004).
    """
    topic = GlossOverlap(counts)
    options = [
        (row, sense.synset, _prior(rank, sense, counts.nouns[term]))
        for row, term in enumerate(terms)
        for rank, sense in enumerate(_senses(term), 1)
        if not counts.nouns[term].is_name
    ]
    if not options:
        return dict.fromkeys(terms)
    rows, synsets, priors = map(list, zip(*options, strict=True))
    similar = by_use["roles"] + by_use["cooccurrence"] + HEAD_WEIGHT * by_use["head"]
    similar = (similar - np.diag(similar.diagonal())).astype(np.float32)
    shares = np.array([counts.nouns[term].stories / counts.stories for term in terms], np.float32)
    pairs = np.ix_(rows, rows)
    # A sense gains if it is a hypernym or a hyponym of any sense of a similar term.
    subsumed = (subsumption(synsets) * (similar * np.sqrt(shares))[pairs]).max(axis=1)
    fits = np.array([topic.fit(terms[row], synset) for row, synset, _ in options])
    scores = own = np.array(priors) + GLOSS_WEIGHT * fits + SUBSUMPTION_WEIGHT * subsumed
    categories = equality([nouns().category(synset) for synset in synsets])
    support = NEIGHBOURS_WEIGHT * resnik(synsets) + np.float32(CATEGORY_WEIGHT) * categories
    support *= (similar**2 / ((similar**2).sum(axis=1, keepdims=True) + 0.05))[pairs]
    for _ in range(_ROUNDS):
        odds = np.exp(scores)
        scores = own + support @ (odds / np.bincount(rows, odds)[rows]).astype(np.float32)
    best = {rows[option]: synsets[option] for option in np.argsort(scores, kind="stable")}
    return {term: best.get(row) for row, term in enumerate(terms)}


def _senses(term: str) -> list[Sense]:
    return [sense for sense in nouns().senses(term) if not sense.marked][:_MOST_SENSES]


def _prior(rank: int, sense: Sense, usage: NounUsage) -> float:
    acts = min(1.0, 2 * usage.traits["nsubj"] / (usage.mentions + 1))
    as_event = float(usage.sums.get("is event", 0)) / (usage.uses + 1)
    return (
        TAGGED_WEIGHT * log(sense.tagged + 1)
        - RANK_WEIGHT * log(rank)
        + CONCRETE_WEIGHT * is_concrete(sense.synset)
        + PERSON_WEIGHT * is_person(sense.synset) * (acts - 0.2)
        + EVENT_WEIGHT * as_event * (nouns().category(sense.synset) in EVENT_CATEGORIES)
    )
