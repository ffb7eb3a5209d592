"""How alike two events are: the features behind both paraphrases and induced steps."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..analysis import Analysis
from ..chains import VERB
from ..participants.learned.vectors import bag_vectors, unit
from ..wordnet.synonyms import sense_weights
from .phrases import PRONOUN, Occurrence, Phrase
from .verbs import LIGHT_VERBS, NON_STEP_VERBS

if TYPE_CHECKING:
    from ..analysis.story_encoder import Encoding

_MAX_ODDS = 5.0  # Set by judgement, as the encoder is too sure outside its own scenarios.

Features = dict[str, np.ndarray]
"""Each feature's values for some items, or for some pairs. The arrays broadcast together."""


class Described(NamedTuple):
    """Events or phrases, with a row for each in every array of `vectors`."""

    phrases: Sequence[Phrase]
    vectors: dict[str, np.ndarray]


def describe(
    found: Sequence[Occurrence], protagonist: str | None, encoding: "Encoding | None"
) -> Described:
    """Some of a text's events."""
    phrases = [one.phrase(protagonist) for one in found]
    heads = [next(filter(any, (one.object, *(f for _, f in one.preps))), ()) for one in found]
    objects = [
        [w for name in head for w in name.split("_") if w not in ("", PRONOUN)] for head in heads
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
        same[part] = features[f"same {part}"] = both & (ours[:, None] == theirs)
        differ[part] = both & ~same[part]
    is_light = np.array([phrase.verb in LIGHT_VERBS for phrase in left.phrases], bool)
    return features | {
        "same light verb": same["verb"] & is_light[:, None],
        "only the same verb": same["verb"]
        & ~is_light[:, None]
        & ~differ["object"]
        & ~differ["suffix"],
        "other suffix": differ["suffix"],
        "other object": same["verb"] & differ["object"],
        "synonyms": _synonymy(left.phrases, right.phrases) * ~same["verb"],
        "bias": np.ones((1, 1)),
    }


def event_features(analysis: Analysis, events: Sequence[Occurrence]) -> Features:
    """For each of a text's events, what tells whether it is any step at all."""
    tree = analysis.tree
    rows = [
        {
            "happened": event.happened,
            "takes a clause": tree.child(event.word, ("xcomp", "ccomp")) is not None,
            "describes a noun": tree.deps[event.word] in ("relcl", "acl"),
            "has object": any(event.object),
            "participant object": bool(event.object.label),
            "participant after preposition": any(filler.label for _, filler in event.preps),
            "participant subject": bool(event.subject.label),
            "light verb": event.verbs[0] in LIGHT_VERBS,
            "non-step verb": event.verbs[0] in NON_STEP_VERBS,
        }
        for event in events
    ]
    features = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    if analysis.encoding:
        # The encoder has learned this of verbs only.
        odds = analysis.encoding.scores["is step"][[event.word for event in events], 0]
        is_verb = [event.kind == VERB for event in events]
        features["is step"] = odds.clip(-_MAX_ODDS, _MAX_ODDS) * is_verb
    return features


def weighted_sum(features: Features, weights: Mapping[str, float]) -> np.ndarray:
    """A linear model's scores."""
    return reduce(np.add, (np.float32(weights[name]) * features[name] for name in weights))


def _synonymy(left: Sequence[Phrase], right: Sequence[Phrase]) -> np.ndarray:
    """For each pair, the greatest weight of a WordNet synset that the verbs share."""
    rows_at: dict[int, list[tuple[int, float]]] = {}
    for row, phrase in enumerate(left):
        for synset, weight in sense_weights(phrase.verb, phrase.suffix).items():
            rows_at.setdefault(synset, []).append((row, weight))
    shared = np.zeros((len(left), len(right)), np.float32)
    for column, phrase in enumerate(right):
        senses = sense_weights(phrase.verb, phrase.suffix)
        for synset in senses.keys() & rows_at.keys():
            for row, weight in rows_at[synset]:
                shared[row, column] = max(shared[row, column], weight * senses[synset])
    return shared
