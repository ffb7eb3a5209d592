"""A batch of parsed sentences as arrays, so that features are made for all of them at once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Span
from spacy.util import minibatch

from ..types import Annotated, Annotation, Target
from .hashing import mix
from .words import noun_classes, words

NONE = -1
"""Stands for no token. Every array has one more row than there are tokens, and this is it."""

_SLOTS = {
    "subject": "nsubj csubj nsubjpass csubjpass expl",
    "object": "dobj pobj pcomp",
    "attribute": "attr acomp oprd",
    "clause": "ccomp xcomp acl",
    "preposition": "prep agent dative",
    "particle": "prt",
    "marker": "mark aux",
    "determiner": "det poss nummod",
    "modifier": "amod compound advmod",
    "passive": "auxpass",
}


class Trees:
    """The tokens of all the sentences end to end, with a column of integers for each property."""

    def __init__(self, sentences: Sequence[Span]) -> None:
        self.sentences = sentences
        lengths = np.array([len(sentence) for sentence in sentences], int)
        self.starts = np.r_[0, lengths.cumsum()]
        self.tokens = tokens = [token for sentence in sentences for token in sentence]
        self.first = np.r_[self.starts[:-1].repeat(lengths), 0]
        self.last = np.r_[self.starts[1:].repeat(lengths) - 1, NONE]

        def column(values: list[int]) -> np.ndarray:
            return np.array([*values, 0], np.uint64)

        lemmas = [token.lemma_.lower() for token in tokens]
        self.word = column([token.lower for token in tokens])
        self.lemma = column([get_string_id(lemma) for lemma in lemmas])
        self.tag = column([token.tag for token in tokens])
        self.pos = column([token.pos for token in tokens])
        self.dep = column([token.dep for token in tokens])
        self.shape = column([token.shape for token in tokens])
        self.is_blank = column([token.is_punct or token.is_space for token in tokens]) > 0
        classes = [
            noun_classes(lemma) if token.pos_ in ("NOUN", "PROPN", "PRON") else (token.pos_, 0)
            for token, lemma in zip(tokens, lemmas, strict=True)
        ]
        self.category = column([get_string_id(category) for category, _ in classes])
        self.types = column([types for _, types in classes])
        self.coarse, self.medium, self.fine = words().clusters([t.lower_ for t in tokens] + [""]).T

        index = np.arange(len(tokens) + 1)
        head = index + np.array([token.head.i - token.i for token in tokens] + [0])
        # A sentence may have been cut from its tree by hand.
        self.head = np.where((head == index) | (head < self.first) | (head > self.last), NONE, head)
        self.depth = np.zeros_like(index)
        self.left, self.right = index.copy(), index.copy()
        below, above = index, self.head
        while len(below := below[above != NONE]):
            above = above[above != NONE]
            self.depth[below] += 1
            np.minimum.at(self.left, above, below)
            np.maximum.at(self.right, above, below)
            above = self.head[above]

    def has_dep(self, labels: str) -> np.ndarray:
        """Whether each token has one of the dependency labels."""
        return np.isin(self.dep, np.array([get_string_id(x) for x in labels.split()], np.uint64))

    @cached_property
    def child(self) -> dict[str, np.ndarray]:
        """For each kind of dependent, such as "subject", every token's nearest one."""
        distance = np.abs(self.head - np.arange(len(self.head)))
        nearest_first = distance.argsort(kind="stable")
        slots = {}
        for slot, labels in _SLOTS.items():
            found = nearest_first[(self.has_dep(labels) & (self.head != NONE))[nearest_first]]
            heads, firsts = np.unique(self.head[found], return_index=True)
            slots[slot] = np.full_like(self.head, NONE)
            slots[slot][heads] = found[firsts]
        return slots

    @cached_property
    def content(self) -> np.ndarray:
        """Each token, or its object if it is a preposition."""
        objects = self.child["object"]
        functional = self.has_dep(_SLOTS["preposition"]) & (objects != NONE)
        return np.where(functional, objects, np.arange(len(objects)))

    @cached_property
    def voice(self) -> np.ndarray:
        """1 for a passive verb, 2 for any other past participle with no auxiliary, else 0."""
        bare = (self.tag == get_string_id("VBN")) & (self.child["marker"] == NONE)
        return np.where(self.child["passive"] != NONE, 1, 2 * bare)

    @cached_property
    def valency(self) -> np.ndarray:
        """A hash of each token's voice, and of the labels of its subject and complements."""
        slots = ("subject", "object", "attribute", "clause")
        return reduce(mix, (self.dep[self.child[slot]] for slot in slots), self.voice.astype("u8"))

    def beside(self, tokens: np.ndarray, offset: int) -> np.ndarray:
        """The tokens at an offset from these, within their sentences."""
        moved = tokens + offset
        return np.where((self.first[tokens] <= moved) & (moved <= self.last[tokens]), moved, NONE)

    def locate(self, targets: Sequence[Sequence[Target]]) -> np.ndarray:
        """Three rows, with a column for each target: its head, its first and its last token."""
        depth = self.depth.tolist()
        rows = [
            (min((start + i for i in target), key=depth.__getitem__), start + target[0],
             start + target[-1])
            for start, some in zip(self.starts.tolist(), targets, strict=False)
            for target in some
        ]  # fmt: skip
        return np.array(rows, int).reshape(-1, 3).T

    def paths(self, origins: np.ndarray, ends: np.ndarray, limit: int) -> dict[str, np.ndarray]:
        """The way through the tree between pairs of tokens. Its "length" stops at `limit` + 1.

        "path" hashes the labels and directions. "route" leaves out the steps between conjuncts,
        and "top" is the token at which the way turns down.
        """
        here = np.stack([origins, ends])
        path, route = np.zeros((2, *here.shape), np.uint64)
        length = np.zeros_like(origins)
        label = mix(self.dep, self.head > np.arange(len(self.head)))
        is_conjunct = self.has_dep("conj appos")
        apart = np.flatnonzero(origins != ends)
        for _ in range(limit + 1):
            length[apart] += 1
            side = (self.depth[here[0, apart]] < self.depth[here[1, apart]]).astype(int)
            token, before = here[side, apart], route[side, apart]
            path[side, apart] = mix(path[side, apart], label[token])
            route[side, apart] = np.where(is_conjunct[token], before, mix(before, self.dep[token]))
            here[side, apart] = self.head[token]
            apart = apart[here[0, apart] != here[1, apart]]
        return {
            "path": mix(mix(path[0], length), path[1]),
            "route": mix(mix(route[0], np.ones(1, int)), route[1]),
            "descent": route[1],
            "top": here[0],
            "length": length,
        }


class Batch(NamedTuple):
    """Sentences, the gold targets of each, and the frames of those targets end to end."""

    trees: Trees
    targets: list[list[Target]]
    frames: list[Annotation]


def batches(sentences: Iterable[Annotated]) -> Iterator[Batch]:
    """Gold sentences, a few hundred at a time."""
    for some in minibatch(sentences, 256):
        yield Batch(
            Trees([sentence for sentence, _ in some]),
            [[found.target for found in frames] for _, frames in some],
            [found for _, frames in some for found in frames],
        )
