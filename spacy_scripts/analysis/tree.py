"""A Doc's parse as plain lists, which are many times faster to read than Tokens."""

from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from spacy import attrs
from spacy.tokens import Doc

_COLUMNS = [
    *(attrs.NORM, attrs.LEMMA, attrs.POS, attrs.TAG, attrs.DEP),
    *(attrs.HEAD, attrs.IDX, attrs.LENGTH, attrs.SENT_START, attrs.IS_LOWER, attrs.IS_SPACE),
]

# Universal Dependencies, under the names of spaCy's English models.
_UNIVERSAL = {
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "csubj:pass": "csubjpass",
    "aux:pass": "auxpass",
    "compound:prt": "prt",
    "acl:relcl": "relcl",
    "nmod:poss": "poss",
    "det:predet": "predet",
    "root": "ROOT",
}
# The lemmatizer leaves some clitics as they are, above all those with a curly apostrophe.
_CLITICS = {"'s": "be", "'m": "be", "'re": "be", "'": "be", "'ve": "have", "'d": "have"}
_PAST = {"left": "leave", "paid": "pay", "sat": "sit", "fled": "flee", "slept": "sleep"}
_PAST |= {"spoke": "speak", "woke": "wake", "rose": "rise", "fell": "fall", "quit": "quit"}


class Tree:
    """The words of a Doc, in one label scheme and without the whitespace tokens.

    A word is an index into the lists; `tokens` gives its index in the Doc. A root is its own head.
    """

    _latest: ClassVar[tuple[np.ndarray, "Tree"] | None] = None

    @classmethod
    def of(cls, doc: Doc) -> "Tree":
        """The Doc's tree. The extractor gets the very one that the labeler has just made."""
        table, latest = parse_table(doc), cls._latest
        if latest is None or not np.array_equal(table, latest[0]):
            cls._latest = latest = table, cls(doc, table)
        return latest[1]

    def __init__(self, doc: Doc, table: np.ndarray | None = None) -> None:
        table = parse_table(doc) if table is None else table
        heads, starts, lengths, opens, lower, space = table[:, 5:].T.astype(np.int64)
        heads = heads + np.arange(len(doc))
        sentences = np.cumsum(opens == 1)
        tokens = np.flatnonzero(space == 0)
        if len(tokens) < len(doc):
            heads = _without(heads, space == 1)
            table, starts, lengths = table[tokens], starts[tokens], lengths[tokens]
            sentences, lower = sentences[tokens], lower[tokens]
        strings: Any = doc.vocab.strings

        def column(index: int, convert: Callable[[str], str] | None = None) -> list[str]:
            keys = table[:, index].tolist()
            distinct = set(keys)
            found = map(strings.__getitem__, distinct)
            texts = dict(zip(distinct, map(convert, found) if convert else found, strict=True))
            return list(map(texts.__getitem__, keys))

        self.words = column(0)
        self.lemmas = column(1, _lemma)
        self.pos = column(2)
        self.tags = column(3)
        self.deps = column(4, _label)
        self.tokens: list[int] = tokens.tolist()
        self.heads: list[int] = heads.tolist()
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = (starts + lengths).tolist()
        self.sentences: list[int] = (sentences - sentences[:1]).tolist()
        self.lower: list[int] = lower.tolist()
        self.children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head != word:
                self.children[head].append(word)
        if not _PAST.keys().isdisjoint(self.words):
            self._restore_verbs()

    def _restore_verbs(self) -> None:
        """An irregular past that is conjoined to a verb is one, though tagged as an adjective."""
        for word, text in enumerate(self.words):
            mistaken = text in _PAST and self.pos[word] == "ADJ" and self.deps[word] == "conj"
            if mistaken and self.pos[self.heads[word]] in ("VERB", "AUX"):
                self.pos[word], self.tags[word], self.lemmas[word] = "VERB", "VBD", _PAST[text]

    def __len__(self) -> int:
        return len(self.heads)

    def child(self, head: int, deps: Container[str]) -> int | None:
        """The first dependant with one of the labels."""
        for child in self.children[head]:
            if self.deps[child] in deps:
                return child
        return None

    def conjuncts(self, word: int) -> list[int]:
        """The word and the words conjoined after it, less any clause that was attached to it."""
        found = [word]
        for member in found:
            for child in self.children[member]:
                if self.deps[child] == "conj" and self.pos[child] not in ("VERB", "AUX"):
                    found.append(child)
        return found

    def prepositions(self, head: int) -> Iterator[tuple[str, int | None]]:
        """Each preposition under a word with its object, which is None if it is stranded."""
        for child in self.children[head]:
            dep = self.deps[child]
            if dep in ("prep", "agent", "dative", "obl") and self.pos[child] == "ADP":
                inner = self.child(child, ("prep",))  # out of the oven
                if (noun := self.child(child, ("pobj",))) is not None:
                    yield self.words[child], noun
                elif inner is not None:
                    yield f"{self.words[child]}_{self.words[inner]}", self.child(inner, ("pobj",))
                elif self.child(child, ("pcomp",)) is None:
                    yield self.words[child], None
            elif dep in ("obl", "nmod"):
                cases = [self.words[c] for c in self.children[child] if self.deps[c] == "case"]
                if cases:
                    yield "_".join(cases), child

    def governor(self, word: int) -> tuple[str, int]:
        """How a noun is used (`dobj`, or the preposition before it), and the word that uses it."""
        dep, head = self.deps[word], self.heads[word]
        if dep == "pobj":
            return self.words[head], self.heads[head]
        if dep in ("obl", "nmod") and (case := self.child(word, ("case",))) is not None:
            return self.words[case], head
        return dep, head


def parse_table(doc: Doc) -> np.ndarray:
    """A row for each token, with all that a tree is made from."""
    return doc.to_array(_COLUMNS).reshape(-1, len(_COLUMNS))


def _without(heads: np.ndarray, dropped: np.ndarray) -> np.ndarray:
    """The heads among the words that remain. A word under a dropped one moves up past it."""
    own = np.arange(len(heads))
    upward = np.where(dropped, heads, own)
    for _ in range(len(heads).bit_length()):
        upward = upward[upward]
    heads = upward[heads]
    heads = np.where(dropped[heads], own, heads)
    return (np.cumsum(~dropped) - 1)[heads[~dropped]]


@lru_cache(maxsize=50_000)
def _lemma(text: str) -> str:
    text = text.lower().replace("’", "'")
    return _CLITICS.get(text, text)


@lru_cache(maxsize=500)
def _label(text: str) -> str:
    return _UNIVERSAL.get(text) or text.partition(":")[0]
