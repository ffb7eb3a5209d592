"""How well a synset's definition fits a corpus (Lesk, 1986)."""

import re
from collections import Counter
from functools import cache, lru_cache
from math import log, sqrt

from ..wordnet import definition, nouns
from .counts import NounCounts
from .taxonomy import hyponyms

_SAMPLE = 10  # Every tenth gloss is enough to tell the common words from the rare.
_COMMON = 0.02  # A word in this share of the glosses says nothing.
_HYPONYMS = 20


class GlossOverlap:
    """The words that a corpus is about."""

    def __init__(self, counts: NounCounts) -> None:
        stories: Counter[str] = Counter()
        for lemma, count in counts.lemmas.items():
            stories[_stem(lemma)] += count
        self._presence = {stem: sqrt(min(1, n / counts.stories)) for stem, n in stories.items()}

    def fit(self, term: str, synset: int) -> float:
        """How much of a sense's gloss is in these words, plus the same for its best relative."""
        itself = set(map(_stem, term.split("_")))
        own = _stems(synset) - itself
        relatives = [*nouns().hypernyms(synset), *hyponyms().get(synset, [])[:_HYPONYMS]]
        near = (self._overlap(_stems(relative) - own - itself) for relative in relatives)
        return self._overlap(own) + max(near, default=0)

    def _overlap(self, stems: set[str]) -> float:
        rarities = {stem: _rarity(stem) for stem in sorted(stems)}
        found = sum(rarity * self._presence.get(stem, 0) for stem, rarity in rarities.items())
        return found / (2 + sum(rarities.values()))


@lru_cache(maxsize=50_000)
def _rarity(stem: str) -> float:
    return max(0, log(_COMMON * len(nouns()) / _SAMPLE / (_background()[stem] + 1)))


@cache
def _background() -> Counter[str]:
    return Counter(stem for synset in range(0, len(nouns()), _SAMPLE) for stem in _stems(synset))


def _stems(synset: int) -> set[str]:
    words, gloss = definition(synset)
    return set(map(_stem, re.findall("[a-z]{3,}", " ".join([*words, gloss]).lower())))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ing|ed|es|e|(?<!s)s)$", "", word)
