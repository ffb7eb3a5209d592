"""The shipped table of WordNet 3.0's noun hierarchy. It is read-only, so threads can share it."""

from bisect import bisect_left
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from .. import storage

FOLDER = storage.DATA / "wordnet"
KIND = "WordNet table"


class Sense(NamedTuple):
    """One meaning of a word."""

    synset: int
    tagged: int
    """How often WordNet's sense-tagged corpus uses the word in this meaning."""
    marked: bool
    """Whether this is no plain use of the word: a name (Bacon) or slang (lettuce for money)."""


class Nouns:
    """Words, senses and hypernyms. A synset is a number, which `name` spells out."""

    def __init__(self, meta: storage.Meta, arrays: storage.Arrays) -> None:
        self.words = _lines(arrays["words"])
        self._plurals: dict[str, str] = meta["plurals"]
        self._categories: list[str] = meta["categories"]
        self._arrays = arrays
        self.senses = lru_cache(maxsize=50_000)(self._senses)
        self.ancestors = cache(self._ancestors)

    def __len__(self) -> int:
        return len(self._arrays["category"])

    def _senses(self, word: str) -> tuple[Sense, ...]:
        """The meanings of a lower-case dictionary form (`hot_dog`), commonest first."""
        row = bisect_left(self.words, word)
        if row == len(self.words) or self.words[row] != word:
            return ()
        start, end = self._arrays["sense_starts"][row : row + 2]
        columns = (self._arrays[name][start:end].tolist() for name in Sense._fields)
        return tuple(map(Sense, *columns))

    def _ancestors(self, synset: int) -> dict[int, int]:
        """The synset and all its hypernyms, each with the fewest steps up to it."""
        steps = {synset: 0}
        for parent in self.hypernyms(synset):
            for ancestor, distance in self.ancestors(parent).items():
                steps[ancestor] = min(distance + 1, steps.get(ancestor, distance + 1))
        return steps

    def hypernyms(self, synset: int) -> list[int]:
        """The synsets directly above, whether this is a kind or an instance of them."""
        start, end = self._arrays["hypernym_starts"][synset : synset + 2]
        return self._arrays["hypernyms"][start:end].tolist()

    def depth(self, synset: int) -> int:
        """The length of the longest path up to the root."""
        return int(self._arrays["depth"][synset])

    def category(self, synset: int) -> str:
        """The lexicographer file, such as `noun.food`."""
        return self._categories[self._arrays["category"][synset]]

    def name(self, synset: int) -> str:
        """The name that NLTK gives the synset, such as `waiter.n.01`."""
        word = self.words[self._arrays["first_word"][synset]]
        number = [sense.synset for sense in self.senses(word)].index(synset) + 1
        return f"{word}.n.{number:02}"

    def synset(self, name: str) -> int | None:
        """The synset that a name such as `waiter.n.01` stands for, if any."""
        word, _, number = name.lower().rpartition(".n.")
        senses = self.senses(word)
        if number.isdecimal() and 1 <= int(number) <= len(senses):
            return senses[int(number) - 1].synset
        return None

    def dictionary_form(self, word: str) -> str | None:
        """The entry for a word or phrase as written (`Hot dogs` is `hot_dog`), if there is one."""
        word = "_".join(word.lower().split())
        return word if self.senses(word) else next(iter(self.singulars(word)), None)

    def singulars(self, word: str) -> list[str]:
        """The entries that a lower-case word could be the plural of."""
        regular = (word[: -len(end)] + new for end, new in _ENDINGS if word.endswith(end))
        forms = (self._plurals.get(word, ""), *(() if word.endswith("ss") else regular))
        return [form for form in forms if self.senses(form)]


_ENDINGS = (("s", ""), ("ies", "y"), ("es", ""), ("men", "man"))


class Entry(NamedTuple):
    """What a person reads to choose a synset."""

    words: tuple[str, ...]
    gloss: str


@cache
def nouns() -> Nouns:
    """The table, loaded once."""
    return Nouns(*storage.load(FOLDER / "nouns.npz", KIND))


def definition(synset: int) -> Entry:
    """A synset's words and gloss."""
    words, glosses = _glossary()
    return Entry(tuple(words[synset].split()), glosses[synset])


@cache
def _glossary() -> tuple[list[str], list[str]]:
    """Kept apart from the table, because the components never need it."""
    _, arrays = storage.load(FOLDER / "glosses.npz", KIND)
    return _lines(arrays["words"]), _lines(arrays["glosses"])


def _lines(text: np.ndarray) -> list[str]:
    return text.tobytes().decode().split("\n")
