"""What each sentence says happened, as a vector, and how grave that is."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from .. import storage
from ..analysis import Analysis, load_encoder
from ..analysis.clauses import clause_numbers, is_negation
from ..chains import HAPPENED, VERB
from ..participants.learned.vectors import bag_vectors

PATH = storage.DATA / "report" / "gravity.npz"
KIND = "measure of gravity"
MIN_CONTENT_WORDS = 2
"""For a whole sentence. What is left of one needs a word more. Set by judgement."""
_CONTENT = ("NOUN", "VERB", "ADJ")


class Passages(NamedTuple):
    """A story's sentences, each without its clauses that did not happen."""

    spans: list[tuple[int, int]]
    """The characters of each whole sentence."""
    past: list[bool]
    meanings: np.ndarray
    """The encoder's unit vectors."""
    words: np.ndarray
    """The vectors of their content words, which know rare words that the encoder has not met."""

    @classmethod
    def of(cls, doc: Doc) -> "Passages":
        """A Doc is encoded here unless its pipeline has kept the encoder's analysis."""
        analysis = Analysis.of(doc).read_by(load_encoder())
        Analysis.release(doc)
        tree, found = analysis.tree, []
        groups = [0] * len(tree)
        for words, happened in _sentences(analysis):
            content = [tree.lemmas[word] for word in happened if tree.pos[word] in _CONTENT]
            if len(content) >= MIN_CONTENT_WORDS + (happened != words):
                past = any(tree.tags[word] in ("VBD", "VBN") for word in happened)
                found.append(((tree.starts[words[0]], tree.ends[words[-1]]), past, content))
                for word in happened:
                    groups[word] = len(found)
        if not found or analysis.encoding is None:
            return cls([], [], np.zeros((0, 0)), np.zeros((0, 0)))
        spans, tenses, bags = zip(*found, strict=True)
        meanings = analysis.encoding.meanings(groups)[1:]
        return cls(list(spans), list(tenses), meanings, bag_vectors(bags))

    def gravity(self) -> np.ndarray:
        """How much more each reads like an accident or a crime than like daily life."""
        if not self.spans:
            return np.zeros(0)
        return self.meanings @ _weights()["meanings"] + self.words @ _weights()["words"]


def _sentences(analysis: Analysis) -> list[tuple[list[int], list[int]]]:
    """Each sentence's words, and those of them in clauses that happened."""
    tree, clauses = analysis.tree, clause_numbers(analysis.tree)
    # A clause has the status of its verb, or else of a negation, or of its first state or noun.
    told = [(p.kind, clauses[p.clause.verb], p.status == HAPPENED) for p in analysis.predicates]
    happened = {clause: value for _, clause, value in reversed(told)}
    denials = (n for n, word in enumerate(tree.words) if word == "no" or is_negation(tree, n))
    happened |= {clauses[word]: False for word in denials}
    happened |= {clause: value for kind, clause, value in reversed(told) if kind == VERB}
    sentences = defaultdict(list)
    for word, sentence in enumerate(tree.sentences):
        sentences[sentence].append(word)
    return [
        (words, [word for word in words if happened.get(clauses[word], True)])
        for words in sentences.values()
    ]


@cache
def _weights() -> storage.Arrays:
    return storage.load(PATH, KIND)[1]
