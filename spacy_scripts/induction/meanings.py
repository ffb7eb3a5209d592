"""The sense that each noun has throughout a corpus."""

import re
from collections import Counter
from functools import cache, lru_cache
from math import log, sqrt

import numpy as np

from ..wordnet import glossary, nouns
from ..wordnet.table import Sense
from .census import Census, Usage
from .taxonomy import resemblance

PRIOR = 0.45
GLOSS = 0.5
NEIGHBOURS = 6.0
CONCRETE = 1.0
PERSON = 3.0
_CONCRETE = frozenset(
    f"noun.{kind}" for kind in ("artifact", "food", "substance", "possession", "body", "plant")
)
_GLOSS_SAMPLE = 10  # Every tenth gloss is enough to tell the common words from the rare.


def choose_senses(census: Census, terms: list[str], akin: np.ndarray) -> dict[str, int | None]:
    """Each term's synset, or None if WordNet lacks the term.

    A sense gains by being common, by a gloss in the corpus's own words (Lesk), and by resembling
    the senses of the terms that are `akin` to it in use.
    """
    topic = _topic(census)
    options = [(row, sense) for row, term in enumerate(terms) for sense in _senses(term)]
    rows = np.array([row for row, _ in options], int)
    own = np.array(
        [
            _prior(terms[row], sense, census.nouns[terms[row]])
            + GLOSS * _gloss_fit(terms[row], sense.synset, topic)
            for row, sense in options
        ]
    )
    weights = (akin - np.diag(akin.diagonal())) ** 2
    weights /= weights.sum(axis=1, keepdims=True) + 0.05
    support = resemblance([sense.synset for _, sense in options])
    support *= weights.astype(np.float32)[np.ix_(rows, rows)]
    scores = own
    for _ in range(3):
        belief = np.exp(scores)
        scores = own + NEIGHBOURS * (support @ (belief / np.bincount(rows, belief)[rows]))
    best = {terms[rows[n]]: options[n][1].synset for n in np.argsort(scores, kind="stable")}
    return {term: best.get(term) for term in terms}


def _senses(term: str) -> list[Sense]:
    return [sense for sense in nouns().senses(term) if not sense.proper][:12]


def _prior(term: str, sense: Sense, usage: Usage) -> float:
    senses, category = _senses(term), nouns().category(sense.synset)
    common = log((sense.tagged + 1) / (senses[0].tagged + 1)) - log(senses.index(sense) + 1)
    acts = min(1.0, 2 * usage.share("nsubj") * usage.mentions / (usage.mentions + 1))
    return (
        PRIOR * common
        + CONCRETE * (category in _CONCRETE)
        + PERSON * (category == "noun.person") * (acts - 0.3)
    )


def _topic(census: Census) -> dict[str, float]:
    """How strongly each stem marks this corpus out from WordNet's glosses at large."""
    background, total = _background()
    stories: Counter[str] = Counter()
    for lemma, count in census.lemmas.items():
        stories[_stem(lemma)] += count
    return {
        stem: sqrt(min(1, count / census.stories)) * max(0, log(total / (background[stem] + 1)) - 4)
        for stem, count in stories.items()
    }


def _gloss_fit(term: str, synset: int, topic: dict[str, float]) -> float:
    own = _stems(synset)
    above = set().union(*map(_stems, nouns().hypernyms(synset))) - own
    itself = set(map(_stem, term.split("_")))
    return sum(
        weight * topic.get(stem, 0)
        for stems, weight in ((own, 1), (above, 0.5))
        for stem in sorted(stems - itself)
    )


@cache
def _background() -> tuple[Counter[str], int]:
    sample = range(0, len(nouns()), _GLOSS_SAMPLE)
    return Counter(stem for synset in sample for stem in _stems(synset)), len(sample)


def _stems(synset: int) -> set[str]:
    words, gloss = glossary()[synset]
    return set(map(_stem, re.findall("[a-z]{3,}", " ".join([*words, gloss]).lower())))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ing|ed|es|e|(?<!s)s)$", "", word)
