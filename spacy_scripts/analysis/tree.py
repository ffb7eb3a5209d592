"""A Doc's parse as plain lists, which are many times faster to read than Tokens."""

from bisect import bisect_left
from collections.abc import Callable, Container, Iterator
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from spacy import attrs
from spacy.tokens import Doc

from .splitting import APOSTROPHES, Part, split
from .universal import is_universal, to_spacy_scheme

_STRINGS = [attrs.ORTH, attrs.NORM, attrs.LEMMA, attrs.POS, attrs.TAG, attrs.DEP]
_NUMBERS = [attrs.HEAD, attrs.IDX, attrs.LENGTH, attrs.SENT_START, attrs.IS_SPACE, attrs.IS_ALPHA]

# spaCy's tokenizer sets these norms, and other tokenizers do not.
_CONTRACTIONS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_MODIFIERS = ("compound", "nmod", "nummod", "punct")
# The lemmatizer leaves some clitics as they are, above all those with a curly apostrophe.
_CLITICS = {"'s": "be", "'m": "be", "'re": "be", "'": "be", "'ve": "have", "'d": "have"}
_PAST = {"left": "leave", "paid": "pay", "sat": "sit", "fled": "flee", "slept": "sleep"}
_PAST |= {"spoke": "speak", "woke": "wake", "rose": "rise", "fell": "fall", "quit": "quit"}


class Tree:
    """The words of a Doc, with their parse in the scheme of spaCy's English pipelines.

    A word is an index into the lists, and a root is its own head. Whitespace is no word, and a
    merged or run-together token is several. `tokens` gives each word's token in the Doc.
    """

    def __init__(self, doc: Doc, table: np.ndarray | None = None) -> None:
        table = parse_table(doc) if table is None else table
        heads, starts, lengths, opens, space, alpha = table[:, len(_STRINGS) :].T.astype(np.int64)
        heads = heads + np.arange(len(doc))
        sentences = np.cumsum(opens == 1)
        tokens = np.flatnonzero(space == 0)
        if len(tokens) < len(doc):
            heads = _without(heads, space == 1)
            table, starts, lengths = table[tokens], starts[tokens], lengths[tokens]
            sentences, alpha = sentences[tokens], alpha[tokens]
        strings: Any = doc.vocab.strings

        def column(attribute: int, convert: Callable[[str], str] | None = None) -> list[str]:
            keys = table[:, _STRINGS.index(attribute)].tolist()
            distinct = set(keys)
            found = map(strings.__getitem__, distinct)
            texts = dict(zip(distinct, map(convert, found) if convert else found, strict=True))
            return list(map(texts.__getitem__, keys))

        self.texts = column(attrs.ORTH)
        self.words = column(attrs.NORM, _norm)
        self.lemmas = column(attrs.LEMMA, _lemma)
        self.pos = column(attrs.POS)
        self.tags = column(attrs.TAG)
        self.deps = column(attrs.DEP)
        self.tokens: list[int] = tokens.tolist()
        self.heads: list[int] = heads.tolist()
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = (starts + lengths).tolist()
        self.sentences: list[int] = (sentences - sentences[:1]).tolist()
        if is_universal(set(self.deps)):
            self.heads, self.deps = to_spacy_scheme(self.words, self.pos, self.heads, self.deps)
        suspects = np.flatnonzero((alpha == 0) & (lengths > 2)).tolist()
        if parts := {word: found for word in suspects if (found := split(self.texts[word]))}:
            self._split(parts)
        self.numbers: dict[int, str] = {}
        """The number in "Employee #1", by its noun. The three tokens are one word."""
        if "#" in self.texts:
            self._join_numbers()
        self.lower = list(map(str.islower, self.texts))
        if not _PAST.keys().isdisjoint(self.words):
            self._restore_verbs()

    def _split(self, parts: dict[int, tuple[Part, ...]]) -> None:
        """Put each token's words in its place. Its head word keeps the token's annotation."""
        source = [old for old in range(len(self)) for _ in parts.get(old, [None])]
        first = np.searchsorted(source, range(len(self))).tolist()
        moved = list(first)
        for old, found in parts.items():
            moved[old] += [part.is_head for part in found].index(True)
        self.heads = [moved[self.heads[old]] for old in source]
        self._take(source)
        for old, found in parts.items():
            head = moved[old]
            text, start, lemmas = self.texts[head], self.starts[head], self.lemmas[head].split()
            for word, part in enumerate(found, first[old]):
                self.texts[word] = text[part.start : part.end]
                self.words[word] = _norm(self.texts[word].lower())
                self.lemmas[word] = _lemma(self.words[word])
                self.starts[word], self.ends[word] = start + part.start, start + part.end
                if not part.is_head:
                    self.pos[word], self.tags[word], self.deps[word] = part.pos, part.tag, part.dep
                    self.heads[word] = word - 1 if part.dep == "case" and part.start else head
                    if part.dep == "neg" and self.deps[head] in ("aux", "auxpass"):
                        self.heads[word] = self.heads[head]
                elif len(lemmas) > 1 and part is found[-1]:
                    self.lemmas[word] = lemmas[-1]

    def _join_numbers(self) -> None:
        """Parsers often make the sign or the number the head of "Employee #1"."""
        heads, dropped, numbers = self.heads, np.zeros(len(self), bool), {}
        for noun in filter(self._is_numbered, range(len(self) - 2)):
            phrase = range(noun, noun + 3)
            # A word that hangs under the phrase, at any depth, would make a cycle as its head.
            tops = (word for word in phrase if set(phrase).isdisjoint(_ancestors(heads, word)))
            top = min(tops, key=lambda word: self.deps[word] in _MODIFIERS)
            heads[noun], self.deps[noun] = noun if heads[top] == top else heads[top], self.deps[top]
            heads[noun + 1] = heads[noun + 2] = noun
            self.pos[noun], self.tags[noun], self.lemmas[noun] = "NOUN", "NN", self.words[noun]
            self.ends[noun], numbers[noun] = self.ends[noun + 2], self.texts[noun + 2]
            dropped[noun + 1 : noun + 3] = True
        self.heads = _without(np.array(heads), dropped).tolist()
        self._take(np.flatnonzero(~dropped).tolist())
        places = np.cumsum(~dropped) - 1
        self.numbers = {int(places[noun]): number for noun, number in numbers.items()}

    def _is_numbered(self, word: int) -> bool:
        noun, sign, number = self.texts[word : word + 3]
        is_noun = self.pos[word] in ("NOUN", "PROPN") or noun.istitle() and self.pos[word] != "DET"
        return sign == "#" and number.isdecimal() and noun.isalpha() and is_noun

    def _take(self, words: list[int]) -> None:
        """Keep these words, in every list but `heads`."""
        for name in "texts words lemmas pos tags deps tokens starts ends sentences".split():
            setattr(self, name, list(map(getattr(self, name).__getitem__, words)))

    def _restore_verbs(self) -> None:
        """An irregular past that is conjoined to a verb is one, though tagged as an adjective."""
        for word, text in enumerate(self.words):
            mistaken = text in _PAST and self.pos[word] == "ADJ" and self.deps[word] == "conj"
            if mistaken and self.pos[self.heads[word]] in ("VERB", "AUX"):
                self.pos[word], self.tags[word], self.lemmas[word] = "VERB", "VBD", _PAST[text]

    def __len__(self) -> int:
        return len(self.heads)

    @cached_property
    def children(self) -> list[tuple[int, ...]]:
        """Each word's dependants in text order."""
        return children_of(self.heads)

    def sentence_start(self, word: int) -> int:
        """The first word of a word's sentence."""
        return bisect_left(self.sentences, self.sentences[word])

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
            if self.deps[child] in ("prep", "agent", "dative") and self.pos[child] == "ADP":
                inner = self.child(child, ("prep",))  # out of the oven
                if (noun := self.child(child, ("pobj",))) is not None:
                    yield self.words[child], noun
                elif inner is not None:
                    yield f"{self.words[child]}_{self.words[inner]}", self.child(inner, ("pobj",))
                elif self.child(child, ("pcomp",)) is None:
                    yield self.words[child], None

    def governor(self, word: int) -> tuple[str, int]:
        """How a noun is used (`dobj`, or the preposition before it), and the word that uses it."""
        dep, head = self.deps[word], self.heads[word]
        return (self.words[head], self.heads[head]) if dep == "pobj" else (dep, head)


def parse_table(doc: Doc) -> np.ndarray:
    """A row for each token, with all that a tree is made from."""
    return doc.to_array(_STRINGS + _NUMBERS).reshape(-1, len(_STRINGS + _NUMBERS))


def children_of(heads: list[int]) -> list[tuple[int, ...]]:
    """Each word's dependants in text order."""
    children: list[list[int]] = [[] for _ in heads]
    for word, head in enumerate(heads):
        if head != word:
            children[head].append(word)
    return list(map(tuple, children))  # Half the size, since most words have none.


def _ancestors(heads: list[int], word: int) -> Iterator[int]:
    while heads[word] != word:
        word = heads[word]
        yield word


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
    text = text.lower().translate(APOSTROPHES)
    return _CLITICS.get(text, text)


@lru_cache(maxsize=50_000)
def _norm(text: str) -> str:
    text = text.translate(APOSTROPHES)
    return _CONTRACTIONS.get(text, text)
