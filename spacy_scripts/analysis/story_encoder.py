"""The encoder that reads a whole story, and the heads that judge its words and pairs of words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from .. import storage
from ..encoder.model import Encoder
from ..encoder.windows import cut
from .pairs import Pairs, Syntax
from .tree import Tree

KIND = "story encoder"
SHIPPED = storage.DATA / "encoder" / "story.npz"
_BLOCK = 256  # How many words a head takes at a time, which bounds the memory of a long text.


class StoryEncoder:
    """`classes` has the names of each head's classes, and `layers` those of the head "words"."""

    def __init__(self, encoder: Encoder, classes: dict[str, list[str]], layers: list[str]) -> None:
        self.encoder, self.classes, self.layers = encoder, classes, layers

    @staticmethod
    @cache
    def shipped() -> "StoryEncoder":
        """The encoder that comes with the package."""
        return StoryEncoder.load(SHIPPED)

    @classmethod
    def load(cls, saved: bytes | str | Path) -> "StoryEncoder":
        """The encoder in the bytes that `to_bytes` gave, or in a file of them."""

        def build(meta: storage.Meta, graphs: storage.Arrays) -> "StoryEncoder":
            return cls(Encoder.from_state(meta, graphs), meta["classes"], meta["layers"])

        return storage.restore(saved, KIND, build)

    def to_bytes(self) -> bytes:
        meta, graphs = self.encoder.state()
        return storage.pack(KIND, meta | {"classes": self.classes, "layers": self.layers}, graphs)

    def read(self, tree: Tree) -> "Encoding":
        """Encode a text that has words."""
        return Encoding(self, tree)


class Encoding:
    """One text's word states, and the heads' answers about it."""

    def __init__(self, model: StoryEncoder, tree: Tree) -> None:
        self.model, self._run = model, model.encoder.run
        vocabulary = model.encoder.vocabulary
        spans = cut([len(vocabulary.pieces(text)) for text in tree.texts], tree.sentences)
        parts = (slice(first, end) for first, _, end in spans)
        windows = [vocabulary.window(tree.texts[p], tree.deps[p], tree.tags[p]) for p in parts]
        states = model.encoder.encode(windows)
        lemmas = {lemma: number for number, lemma in enumerate(tree.lemmas)}
        self.syntax = Syntax(
            np.array(tree.heads),
            np.array([vocabulary.labels.get(dep, 0) for dep in tree.deps]),
            np.array(tree.sentences),
            np.array(list(map(lemmas.get, tree.lemmas))),
        )
        is_closed = [text.endswith((".", "!", "?")) for text in tree.texts]
        self.stretches = np.cumsum([0, *np.diff(tree.sentences) * is_closed[:-1]])
        """A number for each word, which changes where a sentence ends with a full stop, ! or ?."""
        self.heads = self._heads(spans, states)
        """Each word's head, with no cycles."""
        own = zip(spans, states, strict=True)
        self.states = np.concatenate([rows[start - first :] for (first, start, _), rows in own])
        (scores,) = self.of_words("words", np.arange(len(tree)))
        bounds = np.cumsum([len(model.classes[layer]) for layer in model.layers])
        self.scores = dict(zip(model.layers, np.split(scores, bounds[:-1], axis=1), strict=True))
        """For each layer of labels, each word's score for each class."""

    def labels(self, layer: str) -> list[str]:
        """Each word's likeliest class in a layer."""
        scores = self._deps() if layer == "dep" else self.scores[layer]
        return list(map(self.model.classes[layer].__getitem__, scores.argmax(axis=1).tolist()))

    def meanings(self, groups: Sequence[int]) -> np.ndarray:
        """A unit vector for each group of words, such as a clause.

        `groups` has each word's group, counted from 0.
        The vectors are near those that all-MiniLM-L6-v2 gives to the words on their own.
        """
        sums = np.zeros((max(groups) + 1, self.states.shape[1]), np.float32)
        np.add.at(sums, np.array(groups), self.states)
        return self.meanings_of(sums / np.bincount(groups).clip(1)[:, None].astype(np.float32))

    def meanings_of(self, means: np.ndarray) -> np.ndarray:
        """The same for groups that may overlap, each given as the mean of its words' states."""
        vectors = self._run("meaning", [{"states": means + np.float32(1e-9)}])[0][0]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def of_words(self, head: str, words: np.ndarray) -> list[np.ndarray]:
        """A head's outputs for some words, each with a row for each word."""
        blocks = [{"states": self.states[block]} for block in _blocks(words)]
        return [np.concatenate(parts) for parts in zip(*self._run(head, blocks), strict=True)]

    def of_pairs(
        self, head: str, lefts: np.ndarray, rights: np.ndarray, before: int, after: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The left word, the right word and a head's scores, for the pairs of `Pairs.within`."""
        found = []
        for block in _blocks(lefts):
            near = np.searchsorted(rights, [block[0] - before, block[-1] + after + 1])
            pairs = Pairs.within(block, rights[near[0] : near[1]], before, after)
            found.append((*pairs.words(), self._score(head, pairs)))
        left, right, scores = map(np.concatenate, zip(*found, strict=True))
        return left, right, scores

    def _score(self, head: str, pairs: Pairs) -> np.ndarray:
        if not len(pairs.left):
            return np.zeros((0, len(self.model.classes[head])), np.float32)
        states = {"lefts": self.states[pairs.lefts], "rights": self.states[pairs.rights]}
        return self._run(head, [states | pairs.inputs(self.syntax)])[0][0]

    def _deps(self) -> np.ndarray:
        blocks = _blocks(np.arange(len(self.heads)))
        return np.concatenate([self._score("dep", Pairs.arcs(b, self.heads[b])) for b in blocks])

    def _heads(self, spans: list[tuple[int, int, int]], states: list[np.ndarray]) -> np.ndarray:
        inputs = []
        for (first, _, end), rows in zip(spans, states, strict=True):
            given = self.syntax.heads[first:end] - first
            inside = (given >= 0) & (given < len(rows))
            inputs.append({"states": rows, "heads": np.where(inside, given, np.arange(len(rows)))})
        heads, certainty = [], []
        for (first, start, end), (found,) in zip(spans, self._run("arcs", inputs), strict=True):
            is_within = self.stretches[start:end, None] == self.stretches[first:end]
            scores = np.where(is_within, found[start - first :], -np.inf)
            heads.append(first + scores.argmax(axis=1))
            certainty.append(scores.max(axis=1))
        return _without_cycles(np.concatenate(heads), np.concatenate(certainty))


def _blocks(words: np.ndarray) -> list[np.ndarray]:
    return [words[start : start + _BLOCK] for start in range(0, len(words), _BLOCK)]


def _without_cycles(heads: np.ndarray, certainty: np.ndarray) -> np.ndarray:
    """The heads, with the least certain word of each cycle made a root."""
    ends = heads
    for _ in range(len(heads).bit_length()):
        ends = ends[ends]
    for word in np.unique(ends[heads[ends] != ends]).tolist():
        cycle = [word]
        while heads[cycle[-1]] not in cycle:
            cycle.append(heads[cycle[-1]])
        if heads[cycle[-1]] == word:
            weakest = min(cycle, key=certainty.__getitem__)
            heads[weakest] = weakest
    return heads
