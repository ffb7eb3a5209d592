"""The encoder that reads a whole story, and the heads that judge its words and pairs of words."""

import weakref
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from spacy.util import minibatch

from .. import storage
from ..encoder.model import Encoder
from ..encoder.windows import cut
from .pairs import Pairs, Syntax
from .tree import Tree

KIND = "story encoder"
SHIPPED = storage.DATA / "encoder" / "story.npz"
_BLOCK = 256  # How many words a head takes at a time, which bounds the memory of a long text.
_WINDOWS = 16  # How many are encoded at a time. The states of a text with more are kept on disk.
_TAGS = ("pos", "tag")  # These layers have many classes, of which only the likeliest is kept.
_Span = tuple[int, int, int]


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
        self._states = _Rows(on_disk=len(spans) > _WINDOWS)
        heads, certainty = map(np.concatenate, zip(*self._encode(tree, spans), strict=True))
        self.heads = _without_cycles(heads, certainty)
        """Each word's head, with no cycles."""
        self.scores: dict[str, np.ndarray] = {}
        """For each layer of labels but the tags, each word's score for each class."""
        self._best: dict[str, np.ndarray] = {}
        self._judge_words()

    @property
    def states(self) -> np.ndarray:
        """A row for each word. Take the rows of a long text in blocks, and keep no view of them."""
        return self._states.array()

    def labels(self, layer: str) -> list[str]:
        """Each word's likeliest class in a layer."""
        best = self._deps() if layer == "dep" else self._best[layer]
        return list(map(self.model.classes[layer].__getitem__, best.tolist()))

    def meanings(self, groups: Sequence[int]) -> np.ndarray:
        """A unit vector for each group of words, such as a clause.

        `groups` has each word's group, counted from 0.
        The vectors are near those that all-MiniLM-L6-v2 gives to the words on their own.
        """
        sums = np.zeros((max(groups) + 1, self.states.shape[1]), np.float32)
        for start in range(0, len(groups), _BLOCK):
            block = slice(start, start + _BLOCK)
            np.add.at(sums, np.array(groups[block]), self.states[block])
        return self.meanings_of(sums / np.bincount(groups).clip(1)[:, None].astype(np.float32))

    def meanings_of(self, means: np.ndarray) -> np.ndarray:
        """The same for groups that may overlap, each given as the mean of its words' states."""
        vectors = self._run("meaning", [{"states": means + np.float32(1e-9)}])[0][0]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def of_words(self, head: str, words: np.ndarray) -> list[np.ndarray]:
        """A head's outputs for some words, each with a row for each word."""
        return [np.concatenate(parts) for parts in zip(*self._of_blocks(head, words), strict=True)]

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
        scores = (self._score("dep", Pairs.arcs(block, self.heads[block])) for block in blocks)
        return np.concatenate([block.argmax(axis=1) for block in scores])

    def _of_blocks(self, head: str, words: np.ndarray) -> Iterator[list[np.ndarray]]:
        for blocks in minibatch(_blocks(words), _WINDOWS):
            yield from self._run(head, [{"states": self.states[block]} for block in blocks])

    def _judge_words(self) -> None:
        size, classes, layers = len(self.heads), self.model.classes, self.model.layers
        for layer in layers:
            self._best[layer] = np.empty(size, np.int16)
            if layer not in _TAGS:
                self.scores[layer] = np.empty((size, len(classes[layer])), np.float32)
        bounds = np.cumsum([len(classes[layer]) for layer in layers])
        for number, (scores,) in enumerate(self._of_blocks("words", np.arange(size))):
            block = slice(number * _BLOCK, (number + 1) * _BLOCK)
            for layer, own in zip(layers, np.split(scores, bounds[:-1], axis=1), strict=True):
                self._best[layer][block] = own.argmax(axis=1)
                if layer in self.scores:
                    self.scores[layer][block] = own

    def _encode(self, tree: Tree, spans: list[_Span]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Keep each window's states, and give its words' likeliest heads with their scores."""
        encoder = self.model.encoder
        for some in minibatch(spans, _WINDOWS):
            parts = (slice(first, end) for first, _, end in some)
            states = encoder.encode(
                [
                    encoder.vocabulary.window(tree.texts[p], tree.deps[p], tree.tags[p])
                    for p in parts
                ]
            )
            for (first, start, _), rows in zip(some, states, strict=True):
                self._states.append(rows[start - first :])
            yield from self._arcs(some, states)

    def _arcs(
        self, spans: list[_Span], states: list[np.ndarray]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        inputs = []
        for (first, _, end), rows in zip(spans, states, strict=True):
            given = self.syntax.heads[first:end] - first
            inside = (given >= 0) & (given < len(rows))
            inputs.append({"states": rows, "heads": np.where(inside, given, np.arange(len(rows)))})
        for (first, start, end), (found,) in zip(spans, self._run("arcs", inputs), strict=True):
            is_within = self.stretches[start:end, None] == self.stretches[first:end]
            scores = np.where(is_within, found[start - first :], -np.inf)
            yield first + scores.argmax(axis=1), scores.max(axis=1)


class _Rows:
    """A matrix that grows by rows. On disk, its rows take memory only while they are being read."""

    def __init__(self, on_disk: bool) -> None:
        self._parts: list[np.ndarray] = []
        self._shape = 0, 0
        self._file = TemporaryFile(buffering=0) if on_disk else None  # noqa: SIM115
        if self._file:
            weakref.finalize(self, self._file.close)

    def append(self, rows: np.ndarray) -> None:
        self._shape = self._shape[0] + len(rows), rows.shape[1]
        if self._file:
            rows.tofile(self._file)
        else:
            self._parts = [np.concatenate([*self._parts, rows])]

    def array(self) -> np.ndarray:
        if self._file:
            return np.asarray(np.memmap(self._file, np.float32, "r", shape=self._shape))
        return self._parts[0]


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
