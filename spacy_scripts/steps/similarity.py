"""How alike two events are: the features behind both paraphrases and induced steps."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..participants.learned.vectors import bag_vectors
from ..wordnet.synonyms import sense_vector
from .phrases import LIGHT_VERBS, Occurrence, Phrase

if TYPE_CHECKING:
    from ..analysis.story_encoder import Encoding

Features = dict[str, np.ndarray]
"""Each feature's values for some items, or for some pairs. The arrays broadcast together."""


class Described(NamedTuple):
    """Events or phrases, with a row for each in every array of `vectors`."""

    phrases: Sequence[Phrase]
    vectors: dict[str, np.ndarray]


def describe(
    found: Sequence[Occurrence], protagonist: str | None, encoding: "Encoding | None"
) -> Described:
    """A text's events. The verb of an event noun's phrase is the one that the noun comes from."""
    phrases = [one.phrase(protagonist)._replace(verb=one.verbs[-1]) for one in found]
    heads = [next(filter(any, (one.object, *(f for _, f in one.preps))), ()) for one in found]
    objects = [
        [w for name in head for w in name.split("_") if w not in ("", "it")] for head in heads
    ]
    vectors = word_vectors(phrases, objects)
    if encoding and found:
        vectors |= encoded_vectors(encoding, [one.words for one in found])
    return Described(phrases, vectors)


def word_vectors(
    phrases: Sequence[Phrase], objects: Sequence[Sequence[str]]
) -> dict[str, np.ndarray]:
    """The vectors that need no encoder. `objects` has the words of each phrase's object."""
    verbs = bag_vectors([[phrase.verb] for phrase in phrases])
    things = unit(bag_vectors(objects))
    return {"verb": verbs, "object": things, "words": unit(verbs + things)}


def encoded_vectors(encoding: "Encoding", events: Sequence[Sequence[int]]) -> dict[str, np.ndarray]:
    """The encoder's vectors for events, each given as its own word and then its other words."""
    verbs = np.array([words[0] for words in events])
    means = np.array([encoding.states[list(words)].mean(axis=0) for words in events])
    return {
        "step": encoding.of_words("step", verbs)[0],
        "state": unit(encoding.states[verbs]),
        "meaning": encoding.meanings_of(means),
    }


def pair_features(left: Described, right: Described) -> Features:
    """For each pair, how its phrases agree, and the cosine of each kind of vector."""
    features = {name: left.vectors[name] @ right.vectors[name].T for name in left.vectors}
    same, differ = {}, {}
    for number, part in enumerate(Phrase._fields):
        codes = {"": 0}
        ours, theirs = (
            np.array([codes.setdefault(p[number], len(codes)) for p in side.phrases], int)
            for side in (left, right)
        )
        both = np.outer(ours > 0, theirs > 0)
        same[part] = both & (ours[:, None] == theirs)
        differ[part] = both & ~same[part]
        if part == "subject":
            features["one subject"] = (ours > 0)[:, None] != (theirs > 0)
    light = [np.array([p.verb in LIGHT_VERBS for p in s.phrases], bool) for s in (left, right)]
    return features | {
        **{f"same {part}": values for part, values in same.items()},
        **{f"other {part}": differ[part] for part in ("suffix", "object", "subject")},
        "same light verb": same["verb"] & light[0][:, None],
        "same verb, other suffix": same["verb"] & differ["suffix"],
        "same verb, other object": same["verb"] & differ["object"],
        "light verbs": np.outer(*light),
        "synonyms": _synonymy(left.phrases, right.phrases) * ~same["verb"],
        "bias": np.ones((1, 1)),
    }


def weighted_sum(features: Features, weights: Mapping[str, float]) -> np.ndarray:
    """A linear model's scores."""
    return reduce(np.add, (np.float32(weights[name]) * features[name] for name in weights))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1, unless it is zero."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)


def _synonymy(left: Sequence[Phrase], right: Sequence[Phrase]) -> np.ndarray:
    """For each pair, the cosine of the verbs' WordNet senses."""
    rows_at: dict[int, list[tuple[int, float]]] = {}
    for row, phrase in enumerate(left):
        for synset, weight in sense_vector(phrase.verb, phrase.suffix).items():
            rows_at.setdefault(synset, []).append((row, weight))
    cosines = np.zeros((len(left), len(right)), np.float32)
    for column, phrase in enumerate(right):
        senses = sense_vector(phrase.verb, phrase.suffix)
        for synset in senses.keys() & rows_at.keys():
            for row, weight in rows_at[synset]:
                cosines[row, column] += weight * senses[synset]
    return np.sqrt(cosines)
