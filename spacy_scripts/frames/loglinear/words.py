"""What the parser knows of words from outside FrameNet: WordNet, and distributional clusters."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from ... import storage
from ...wordnet import nouns
from ..lexicon import Lexicon, words_of

PATH = storage.DATA / "frames" / "words.npz"
KIND = "word table"
RELATIONS = (
    "hypernyms", "hyponyms", "derivationally_related_forms", "similar_tos", "verb_groups",
    "also_sees", "antonyms", "pertainyms", "entailments", "causes",
)  # fmt: skip
_MAX_SENSES = 3  # Set by judgement: a word is related to others by its commonest senses only.

# The commonest semantic types of roles, in WordNet's terms. Of the slides' sixteen, Manner, Degree,
# Goal, Source and Locative_relation describe no kind of noun, or the same kind as Location.
ONTOLOGY = {
    "Sentient": "person.n.01 animal.n.01 social_group.n.01",
    "Human": "person.n.01 people.n.01",
    "Artifact": "artifact.n.01",
    "State_of_affairs": "state.n.02 event.n.01 process.n.06",
    "Location": "location.n.01 structure.n.01 geological_formation.n.01 body_of_water.n.01",
    "Time": "time_period.n.01 time_unit.n.01 point.n.06",
    "Physical_object": "object.n.01",
    "Physical_entity": "physical_entity.n.01",
    "Message": "communication.n.02",
    "Quantity": "measure.n.02",
    "Content": "content.n.05",
}
_PEOPLE = "i me we us you he him she her they them who whom someone somebody everyone anyone"
_STANDS_FOR = dict.fromkeys(_PEOPLE.split(), "person")


class WordTable:
    """WordNet's graph for all parts of speech, and three sizes of cluster for common words."""

    def __init__(self, arrays: storage.Arrays) -> None:
        self._arrays = arrays
        self._entries = arrays["entries"].tobytes().decode().split("\n")
        self._sense_starts = np.r_[0, arrays["sense_counts"].cumsum(dtype=np.int64)]
        self._edge_starts = np.r_[0, arrays["edge_counts"].cumsum(dtype=np.int64)]
        clustered = arrays["clustered"].tobytes().decode().split("\n")
        self._rows = {word: row for row, word in enumerate(clustered)}

    def synsets(self, entry: str) -> list[int]:
        """The senses of an entry such as "call up.v", commonest first."""
        row = bisect_left(self._entries, entry)
        if self._entries[row : row + 1] != [entry]:
            return []
        start, end = self._sense_starts[row : row + 2]
        return self._arrays["senses"][start:end].tolist()

    def related(self, entry: str) -> Iterator[tuple[int, str]]:
        """Synsets near an entry's first senses, closest first, with relation and sense number."""
        ranked = list(enumerate(self.synsets(entry)[:_MAX_SENSES]))
        yield from ((synset, f"synonyms {rank}") for rank, synset in ranked)
        near = [(rank, *edge) for rank, synset in ranked for edge in self._edges(synset)]
        yield from ((synset, f"{RELATIONS[kind]} {rank}") for rank, kind, synset in near)
        for rank, kind, parent in near:
            if RELATIONS[kind] == "hypernyms":
                for step, synset in self._edges(parent):
                    if RELATIONS[step] in ("hypernyms", "hyponyms"):
                        yield synset, f"hypernyms' {RELATIONS[step]} {rank}"

    def clusters(self, word: str) -> list[int]:
        """The word's cluster at each size, coarsest first, or zeros."""
        row = self._rows.get(word)
        return [0, 0, 0] if row is None else self._arrays["clusters"][row].tolist()

    def _edges(self, synset: int) -> Iterator[tuple[int, int]]:
        edges = slice(*self._edge_starts[synset : synset + 2])
        kinds, ends = self._arrays["edge_kinds"][edges], self._arrays["edge_ends"][edges]
        return zip(kinds.tolist(), ends.tolist(), strict=True)


@cache
def word_table() -> WordTable:
    """The shipped table, loaded once."""
    return WordTable(storage.load(PATH, KIND)[1])


class RelatedUnits:
    """Finds the units of a lexicon that WordNet relates to a word."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._units: dict[int, list[tuple[str, str]]] = {}
        for unit in lexicon.frames_of_unit:
            spelling = words_of(unit)
            for synset in word_table().synsets(f"{spelling}.{unit.rpartition('.')[2]}"):
                self._units.setdefault(synset, []).append((unit, spelling))

    def __call__(self, entry: str) -> dict[str, str]:
        """Each unit of another spelling, with its closest relation, such as "hypernyms 0"."""
        own = entry.rpartition(".")[0]
        relations: dict[str, str] = {}
        for synset, relation in word_table().related(entry):
            for unit, spelling in self._units.get(synset, ()):
                if spelling != own:
                    relations.setdefault(unit, relation)
        return relations


@lru_cache(maxsize=50_000)
def noun_classes(lemma: str) -> tuple[str, int]:
    """Of a noun's first sense: its lexicographer file, and a bit for each type in `ONTOLOGY`."""
    senses = nouns().senses(_STANDS_FOR.get(lemma, lemma))
    if not senses:
        return "", 0
    above = nouns().ancestors(senses[0].synset).keys()
    bits = sum(1 << i for i, roots in enumerate(_type_roots()) if not above.isdisjoint(roots))
    return nouns().category(senses[0].synset), bits


@cache
def _type_roots() -> list[list[int | None]]:
    return [[nouns().synset(name) for name in names.split()] for names in ONTOLOGY.values()]
