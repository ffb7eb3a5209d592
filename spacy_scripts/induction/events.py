"""How a corpus uses each phrase, and the features that make phrases steps, and the same step."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from ..analysis import Analysis, Tree
from ..analysis.clauses import clause_numbers
from ..analysis.timing import timings
from ..chains import NOUN, STATE, VERB, Event
from ..participants.labeler import UNSAID, Labeling
from ..participants.learned.vectors import unit
from ..scripts import Script
from ..steps.phrases import Occurrence, Phrase, occurrences
from ..steps.similarity import Described, Features, describe, event_features, pair_features
from .clustering import commonness, cosines, crowding

MAX_PHRASES = 500
"""How many of the commonest phrases are grouped. Set by judgement."""
NOUN_ODDS = -2.0
"""The log odds of being a step for an event noun whose verb no story has. Set by judgement."""


class Use(NamedTuple):
    """One event of the corpus."""

    story: int
    occurrence: Occurrence
    phrase: Phrase
    event: Event
    """Its status and its timing."""
    place: float
    """How far through its story's events it is told, from 0 to 1."""
    text: str


class PhraseTable:
    """The events of a corpus under their phrases. An event noun goes with its verb."""

    def __init__(self, script: Script, stories: Sequence[tuple[Analysis, Labeling]]) -> None:
        self.stories, self._participants = len(stories), list(script.participants)
        self.uses: list[Use] = []
        self.participant_nouns: Counter[tuple[str, ...]] = Counter()
        """The event nouns that are participants, such as "flight", each with its verb."""
        added = [self._add(n, *story, script.protagonist) for n, story in enumerate(stories)]
        by_phrase = defaultdict(list)
        for number, use in enumerate(self.uses):
            by_phrase[use.phrase].append(number)
        told = {p: {self.uses[n].story for n in own} for p, own in by_phrase.items()}
        self.phrases = sorted(by_phrase, key=lambda p: (-len(told[p]), p))[:MAX_PHRASES]
        self.members = [by_phrase[phrase] for phrase in self.phrases]
        """For each phrase, the numbers of its uses."""
        self._sizes = np.array(list(map(len, self.members)))
        self.told = np.array([len(told[phrase]) for phrase in self.phrases])
        """For each phrase, its number of stories."""
        rows = [own for own in added if own]
        self._values = {
            key: np.concatenate([own[key] for own in rows]) for key in next(iter(rows), ())
        }

    def _add(
        self, story: int, analysis: Analysis, labeling: Labeling, protagonist: str | None
    ) -> Features:
        tree, encoding, labels = analysis.tree, analysis.encoding, labeling.labels()
        found = []
        for one in occurrences(analysis, labels):
            if one.kind == NOUN and one.word in labels:
                self.participant_nouns[one.verbs] += 1
            elif one.kind != STATE and one.word not in labeling.boilerplate:
                found.append(one)
        if not found or encoding is None:
            return {}
        described, timed = (
            describe(found, protagonist, encoding),
            timings(tree, analysis.predicates),
        )
        for n, (one, phrase) in enumerate(zip(found, described.phrases, strict=True)):
            timing, anchor = timed[one.word]
            event = Event(phrase.verb, token=one.word, timing=timing, anchor=anchor - one.word)
            place = (n + 0.5) / len(found)
            self.uses.append(Use(story, one, phrase, event, place, _text(tree, one)))
        clauses, steps = np.array(clause_numbers(tree)), described.vectors["step"]
        sentences = np.array(tree.sentences)[[one.word for one in found]]
        present = np.zeros((tree.sentences[-1] + 1, len(self._participants)), np.float32)
        for word, label in labels.items():
            present[tree.sentences[word], self._participants.index(label)] += word != UNSAID
        objects = np.array([one.words[-1] for one in found])
        return (
            described.vectors
            | event_features(analysis, found)
            | {
                "clause": encoding.meanings(clauses.tolist())[clauses[[one.word for one in found]]],
                "participant": encoding.of_words("participant", objects)[0],
                "sentence": encoding.meanings(tree.sentences)[sentences],
                "company": present[sentences].clip(max=1),
                "before": _neighbours(steps),
                "after": _neighbours(steps[::-1])[::-1],
            }
        )

    def _means(self, values: np.ndarray) -> np.ndarray:
        """For each phrase, the mean of its uses' values."""
        weights = np.repeat(1 / self._sizes, self._sizes).astype(np.float32)
        cells = weights, np.concatenate(self.members), np.cumsum([0, *self._sizes])
        return csr_matrix(cells, (len(self.phrases), len(self.uses))) @ values

    def item_features(self, background: Mapping[str, float]) -> Features:
        """For each phrase, the features that tell whether it is a step."""
        verbs = [phrase.verb for phrase in self.phrases]
        stories = Counter(verb for verb, _ in {(use.phrase.verb, use.story) for use in self.uses})
        own = {name: self._means(v) for name, v in self._values.items() if v.ndim == 1}
        # The encoder judges only verbs, so an event noun has the odds of its verb.
        verb_shares = self._means(np.array([use.occurrence.kind == VERB for use in self.uses], "f"))
        own["is step"] = np.where(verb_shares, own["is step"] / verb_shares.clip(1e-6), NOUN_ODDS)
        return own | {
            "verb's share": np.log([(stories[verb] - 0.5) / self.stories for verb in verbs]),
            "commonness": commonness(verbs, background),
            "recurring meaning": self._recurrence(self._values["meaning"]),
            "recurring step": self._recurrence(self._values["step"]),
            "bias": np.ones(len(verbs)),
        }

    def _recurrence(self, vectors: np.ndarray) -> np.ndarray:
        """How like a phrase the nearest event of a story is, over the third of stories most so."""
        starts = np.flatnonzero(np.diff([use.story for use in self.uses], prepend=-1))
        nearest = np.maximum.reduceat(self._means(vectors) @ vectors.T, starts, axis=1)
        third = len(starts) // 3 + 1
        return np.sort(nearest, axis=1)[:, -third - 1 : -1].sum(axis=1) / third

    def pair_features(self) -> Features:
        """For each pair of phrases, the features that tell whether they are the same step."""
        vectors = {name: unit(self._means(self._values[name])) for name in ("verb", "participant")}
        for name in "step", "state", "clause", "sentence", "company", "before", "after":
            # What all of a corpus's events have in common does not tell its steps apart.
            vectors[name] = unit(self._means(self._values[name] - self._values[name].mean(axis=0)))
        described = Described(self.phrases, vectors)
        places = self._means(np.array([use.place for use in self.uses]))
        told = self._means(np.eye(self.stories, dtype=np.float32)[[use.story for use in self.uses]])
        alike = cosines(np.hstack([vectors[name] for name in ("step", "state", "clause")]))
        near = alike.clip(0) ** 3 * (1 - np.eye(len(alike), dtype=np.float32))
        return pair_features(described, described) | {
            "shared neighbours": cosines(near),
            "same stories": cosines(np.sign(told)),
            "distance": abs(places[:, None] - places),
            "crowding": crowding(alike),
            "both frequent": np.minimum.outer(self.told, self.told) / self.stories,
        }


def _neighbours(vectors: np.ndarray) -> np.ndarray:
    """For each row, a weighted mean of the two before it, or of all at the start."""
    padded = np.vstack([vectors.mean(axis=0), vectors.mean(axis=0), vectors])
    return (2 * padded[1:-1] + padded[:-2]) / 3


def _text(tree: Tree, event: Occurrence) -> str:
    """An event in the story's own words, as far as the head of its object if that is near."""
    near = [word for word in event.words if abs(word - event.word) <= 4]
    first = min(near) if event.kind == VERB else event.word
    return " ".join(tree.texts[first : max(near) + 1]).lower().replace(" - ", "-")
