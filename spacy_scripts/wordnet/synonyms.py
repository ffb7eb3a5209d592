"""How near in meaning WordNet takes two verbs to be."""

from functools import cache, lru_cache

from .. import storage
from .table import FOLDER, KIND

PATH = FOLDER / "verb_senses.npz"
# Set by judgement.
_HYPERNYM_WEIGHT = 0.6
_RANK_DECAY = 0.8  # For each commoner sense.


@cache
def _table() -> storage.Meta:
    return storage.load(PATH, KIND)[0]


@lru_cache(maxsize=50_000)
def sense_weights(verb: str, suffix: str = "") -> dict[int, float]:
    """A verb's synsets and their hypernyms, weighing 1 at most. "get on" has its own."""
    senses = _table().get(f"{verb}_{suffix}") or _table().get(verb, ())
    weights: dict[int, float] = {}
    for rank, (synset, *hypernyms) in enumerate(senses):
        for other, weight in (synset, 1), *((above, _HYPERNYM_WEIGHT) for above in hypernyms):
            weights[other] = max(weights.get(other, 0), weight * _RANK_DECAY**rank)
    return weights
