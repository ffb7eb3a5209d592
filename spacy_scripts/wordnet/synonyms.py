"""How near in meaning WordNet takes two verbs to be."""

from functools import cache, lru_cache
from math import sqrt

from .. import storage
from .table import FOLDER, KIND

PATH = FOLDER / "verb_senses.npz"
_HYPERNYM_WEIGHT = 0.5  # Set by judgement.


@cache
def _table() -> storage.Meta:
    return storage.load(PATH, KIND)[0]


@lru_cache(maxsize=50_000)
def sense_vector(verb: str, suffix: str = "") -> dict[int, float]:
    """A sparse unit vector over a verb's synsets and their hypernyms. "get on" has its own."""
    senses = _table().get(f"{verb}_{suffix}") or _table().get(verb, ())
    weights: dict[int, float] = {}
    for rank, (synset, *hypernyms) in enumerate(senses, 1):
        weights[synset] = weights.get(synset, 0) + 1 / sqrt(rank)
        for hypernym in hypernyms:
            weights[hypernym] = weights.get(hypernym, 0) + _HYPERNYM_WEIGHT / sqrt(rank)
    length = sqrt(sum(weight**2 for weight in weights.values()))
    return {synset: weight / length for synset, weight in weights.items()}
