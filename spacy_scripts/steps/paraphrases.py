"""The steps of events that a script file does not list, but that mean what a listed phrase does."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import storage
from ..analysis import Analysis, Tree
from ..chains import NOUN, VERB
from ..scripts import Script
from ..wordnet.verbs import is_verb, verb_of_noun
from .listed import ASIDE, ListedSteps, entries_of
from .phrases import Occurrence, Phrase, occurrences, readings
from .similarity import (
    Described,
    Features,
    describe,
    encoded_vectors,
    event_features,
    pair_features,
    weighted_sum,
    word_vectors,
)

if TYPE_CHECKING:
    from ..analysis.story_encoder import StoryEncoder

PATH = storage.DATA / "labeler" / "paraphrases.npz"
KIND = "paraphrase model"

# Set by judgement.
MIN_PROBABILITY = 0.4
MAX_EXAMPLES = 1000
"""How many of a file's entries have paraphrases, which bounds the time for a huge file."""
_BLOCK = 256  # events at a time, which bounds the memory of a long text

Weights = Mapping[str, Mapping[str, float]]
"""The weights of the features for each of the methods "best" and "fast"."""


@cache
def shipped_weights() -> Weights:
    """The weights that come with the package."""
    return storage.load(PATH, KIND)[0]


class ParaphrasedSteps:
    """Tags an event by the entry that fits it or else, if it is likely, by the one it is like."""

    def __init__(self, script: Script, weights: Weights | None = None) -> None:
        self.script, self.listed, self._weights = script, ListedSteps(script), weights
        read = ((step, readings(entry, script.participants)) for step, entry in entries_of(script))
        examples = [(step, phrases[0]) for step, phrases in read if phrases][:MAX_EXAMPLES]
        self.steps = [step for step, _ in examples]
        """The step of each example."""
        self._phrases = [phrase for _, phrase in examples]
        self._described: dict[StoryEncoder | None, Described] = {}

    def __call__(self, analysis: Analysis, labels: Mapping[int, str]) -> dict[int, str]:
        """The step of each predicate that has one. `labels` are those of `Labeling.labels`."""
        if not self.script.steps:
            return {}
        found, unlisted = self.split(analysis, labels)
        weights = (self._weights or shipped_weights())["best" if analysis.encoding else "fast"]
        names, columns = np.unique(self.steps, return_inverse=True)
        for start in range(0, len(unlisted) if self.steps else 0, _BLOCK):
            events = unlisted[start : start + _BLOCK]
            odds = np.exp(weighted_sum(self.features(analysis, events), weights))
            by_step = odds @ np.eye(len(names))[columns] / (1 + odds.sum(axis=1, keepdims=True))
            for event, row in zip(events, by_step, strict=True):
                if row.max() > MIN_PROBABILITY:
                    found[event.word] = str(names[row.argmax()])
        return {word: step for word, step in sorted(found.items()) if step != ASIDE}

    def split(
        self, analysis: Analysis, labels: Mapping[int, str]
    ) -> tuple[dict[int, str], list[Occurrence]]:
        """The steps and asides that are listed, and the other events that may be paraphrases."""
        found, unlisted = {}, []
        for event in occurrences(analysis, labels):
            if (step := self.listed.step_of(event)) is not None:
                found[event.word] = step
            elif event.kind == VERB or event.kind == NOUN and event.word not in labels:
                unlisted.append(event)
        return found, unlisted

    def features(self, analysis: Analysis, events: Sequence[Occurrence]) -> Features:
        """Those of each pair of an event and an example."""
        encoder = analysis.encoding.model if analysis.encoding else None
        if encoder not in self._described:
            self._described[encoder] = self._describe(encoder)
        described = describe(events, self.script.protagonist, analysis.encoding)
        own = {name: values[:, None] for name, values in event_features(analysis, events).items()}
        return pair_features(described, self._described[encoder]) | own

    def _describe(self, encoder: "StoryEncoder | None") -> Described:
        phrases = [
            p._replace(
                verb=p.verb if is_verb(p.verb) else verb_of_noun(p.verb) or p.verb,
                subject="" if p.subject == self.script.protagonist else p.subject,
            )
            for p in self._phrases
        ]
        vectors = word_vectors(phrases, [_words(phrase.object) for phrase in phrases])
        if encoder:
            vocab = Vocab()
            sentences = (_sentence(vocab, p, self.script.protagonist) for p in phrases)
            rows = [encoded_vectors(encoder.read(tree), [words]) for tree, words in sentences]
            vectors |= {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
        return Described(phrases, vectors)


def _sentence(vocab: Vocab, phrase: Phrase, protagonist: str | None) -> tuple[Tree, list[int]]:
    """A phrase as a parsed sentence for the encoder, and the places of its verb and its object."""

    def noun_phrase(name: str, pronoun: str, dep: str) -> list[tuple[str, str, str]]:
        if not _words(name) or name == protagonist:
            return [(pronoun, "PRP", dep)]
        *modifiers, head = _words(name)
        return [
            ("the", "DT", "det"),
            *((w, "NN", "compound") for w in modifiers),
            (head, "NN", dep),
        ]

    words = [("Then", "RB", "advmod"), *noun_phrase(phrase.subject, "I", "nsubj")]
    verb = len(words)
    words.append((phrase.verb, "VBP", "ROOT"))
    tag, dep = ("IN", "prep") if phrase.object else ("RP", "prt")
    words += [(word, tag, dep) for word in _words(phrase.suffix)]
    if phrase.object:
        words += noun_phrase(phrase.object, "me", "pobj" if phrase.suffix else "dobj")
    texts, tags, deps = map(list, zip(*words, (".", ".", "punct"), strict=True))
    doc = Doc(vocab, texts, tags=tags, deps=deps, lemmas=texts, heads=[verb] * len(texts))
    tree = Tree(doc)
    return tree, sorted({tree.tokens.index(token) for token in (verb, len(words) - 1)})


def _words(name: str) -> list[str]:
    """The words of a label such as `check_in_desk`. Of `terminal/gate`, the first."""
    return name.partition("/")[0].replace("_", " ").split()
