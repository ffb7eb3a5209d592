"""Verbs, words, participants and steps as terms: named features, and words that give a meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...chains import Event
from ...participants.learned.vectors import bag_vectors
from ...scripts import Script

MOST_WORDS = 6
"""How many words stand for a participant or a step. Set by judgement."""
MOST_FEATURES = MOST_WORDS + 2

Words = Mapping[str, float]
"""Words, each with its count or its share."""


class Term(NamedTuple):
    """Something that the network gives a vector, whether or not it has met it."""

    names: tuple[str, ...] = ()
    words: tuple[tuple[str, float], ...] = ()

    @property
    def features(self) -> list[tuple[str, float]]:
        """The features with their weights. Each that pretraining met has an embedding."""
        return [*((name, 1.0) for name in self.names), *self.words]


OTHER_PREDICATE = Term(("predicate=",))


def word_term(word: str) -> Term:
    """The term of a lemma."""
    return Term((), ((word, 1.0),)) if word else Term()


def predicate_term(verb: str, particle: str | None) -> Term:
    """The term of a verb with its particle, or of an event noun or a state."""
    names = [f"verb={verb}"]
    if particle:
        names += f"particle={particle}", f"verb={verb}_{particle}"
    return Term(tuple(names), ((verb, 1.0),))


class Meanings(NamedTuple):
    """The words that stand for each participant and each step of a script."""

    script: str
    participants: dict[str, Words]
    steps: dict[str, Words]

    @classmethod
    def in_stories(
        cls, script: str, events: Iterable[Event], labels: Iterable[str] = ()
    ) -> "Meanings":
        """From the words that fill each participant's slots, and the verbs of each step.

        Any of `labels` that the events lack is known by its name.
        """
        participants = defaultdict(Counter[str], {label: Counter[str]() for label in labels})
        steps: dict[str, Counter[str]] = defaultdict(Counter)
        for event in events:
            for filler in (*event.arguments, *(filler for _, filler in event.preps)):
                if filler and filler.label:
                    participants[filler.label][filler.lemma.lower()] += 1
            if event.event_type:
                steps[event.event_type][event.verb] += 1
        return cls(script, _with_names(participants), _with_names(steps))

    @classmethod
    def in_file(cls, script: Script) -> "Meanings":
        """From the words, synsets and phrases that a script file lists."""
        participants = {}
        for label, participant in script.participants.items():
            names = (*participant.words, *(name.split(".")[0] for name in participant.synsets))
            heads = [word for name in names for word in _words(name)[-1:]]
            participants[label] = Counter(heads)
            if label == script.protagonist:
                participants[label].update({"i": 6 * len(heads) + 6, "we": 2 * len(heads) + 2})
        steps = {
            step: Counter(word for phrase in phrases for word in _words(phrase)[:1])
            for step, phrases in script.steps.items()
        }
        return cls(script.name, _with_names(participants), _with_names(steps))

    def topic(self) -> Term:
        """The term of the whole script: the commonest word of each of its first participants."""
        words = [next(iter(own)) for own in self.participants.values() if own][:MOST_WORDS]
        return Term(("script", f"{self.script}: script"), tuple((w, 1 / len(words)) for w in words))

    def terms(self) -> list[Term]:
        """The terms of the participants, and then of the steps."""
        return [
            Term((f"{kind}=", f"{self.script}: {kind}={name}"), tuple(words.items()))
            for kind, own in (("participant", self.participants), ("step", self.steps))
            for name, words in own.items()
        ]


def term_arrays(terms: Sequence[Term], vocabulary: Mapping[str, int]) -> dict[str, np.ndarray]:
    """What the network reads of the terms. Feature 0 stands for any that it lacks."""
    features = np.zeros((len(terms), MOST_FEATURES), np.int64)
    weights = np.zeros(features.shape, np.float32)
    for row, term in enumerate(terms):
        for column, (name, weight) in enumerate(term.features):
            if name in vocabulary:
                features[row, column], weights[row, column] = vocabulary[name], weight
    words = [(row, *word) for row, term in enumerate(terms) for word in term.words]
    each = bag_vectors([[word] for _, word, _ in words])
    vectors = np.zeros((len(terms), each.shape[1]), np.float32)
    shares = np.array([share for *_, share in words], np.float32)
    np.add.at(vectors, [row for row, *_ in words], each * shares[:, None])
    return {"features": features, "weights": weights, "vectors": vectors}


def _with_names(counts: Mapping[str, Counter[str]]) -> dict[str, Words]:
    """The commonest first, each with the shares of its commonest words. Its name counts once."""
    shares: dict[str, Words] = {}
    for name in sorted(counts, key=lambda name: (-counts[name].total(), name)):
        words = counts[name] + Counter(_words(name))
        del words[""]
        best = sorted(words.items(), key=lambda item: (-item[1], item[0]))[:MOST_WORDS]
        shares[name] = {word: n / sum(n for _, n in best) for word, n in best}
    return shares


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.lower())
