"""Labeled texts, retyped with noise and parsed as a user's pipeline would parse them."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
from spacy.language import Language

from research.corpora.labeled import LabeledText
from research.encoder.noise import retyped
from spacy_scripts.analysis import Tree
from spacy_scripts.analysis.clauses import clause_numbers
from spacy_scripts.wordnet import nouns

UNKNOWN = -1
_PRONOUN_SHARE = 0.5
_PRONOUN_REACH = 25  # words since the entity's last mention


@dataclass
class Passage:
    """`columns` has a value for each word: the parse, and labels that may be None or `UNKNOWN`.

    "head" and "gold head" are distances, so that they stay true in a slice.
    """

    columns: dict[str, np.ndarray]
    slots: list[tuple[int, int, str]]
    scenario: str
    meanings: np.ndarray | None = None
    """The base encoder's vector for each clause that the column "clause" numbers."""

    def __len__(self) -> int:
        return len(self.columns["text"])

    def __getitem__(self, words: slice) -> "Passage":
        first, end = words.start, words.stop
        columns = {name: column[words] for name, column in self.columns.items()}
        slots = [(p - first, a - first, slot) for p, a, slot in self.slots if first <= p < end]
        return replace(self, columns=columns, slots=slots)


def passages(
    texts: Sequence[LabeledText], nlp: Language, rng: random.Random | None
) -> Iterator[Passage]:
    """One passage for each text: noisy if there is an `rng`."""
    typed = [retyped(text, rng) if rng else text for text in texts]
    strings = ("".join(map(str.__add__, text.words, text.spaces)) for text in typed)
    for text, doc in zip(typed, nlp.pipe(strings, batch_size=4), strict=True):
        if len(tree := Tree(doc)):
            yield _aligned(text, tree)


def _aligned(text: LabeledText, tree: Tree) -> Passage:
    """A label goes to the word of the tree that holds its own word's last character."""
    ends = accumulate(
        len(word + space) for word, space in zip(text.words, text.spaces, strict=True)
    )
    owner: dict[int, int] = {}
    for place, end in enumerate(ends):
        if text.words[place]:
            owner.setdefault(
                bisect_right(tree.starts, end - len(text.spaces[place]) - 1) - 1, place
            )
    word_of = {place: word for word, place in owner.items()}

    def column(values: dict, missing: object, dtype: type) -> np.ndarray:
        return np.array([values.get(owner.get(w), missing) for w in range(len(tree))], dtype)

    arcs = {p: word_of[h] - word_of[p] for p, h in text.heads.items() if {p, h} <= word_of.keys()}
    parse = {
        "text": tree.texts,
        "lemma": tree.lemmas,
        "pos": tree.pos,
        "tag": tree.tags,
        "dep": tree.deps,
    }
    columns = {name: np.array(values, object) for name, values in parse.items()}
    columns |= {f"gold {layer}": column(own, None, object) for layer, own in text.labels.items()}
    columns |= {
        "head": np.array(tree.heads) - np.arange(len(tree)),
        "sentence": np.array(tree.sentences),
        "clause": np.array(clause_numbers(tree)),
        "gold head": column(arcs, np.nan, float),
        "happened": column(text.happened, UNKNOWN, float),
        "entity": column(text.entities, UNKNOWN, int),
        "is predicate": column(dict.fromkeys(text.slots, True), False, bool),
    }
    columns["is anaphor"] = columns["entity"] != UNKNOWN
    if not text.entities and not text.labels:
        columns["entity"] = _entities_by_lemma(tree)
    columns["referent"] = _referents(tree, columns["entity"].tolist())
    slots = [
        (word_of[predicate], word_of[argument], slot)
        for predicate, own in text.slots.items()
        for argument, slot in own.items()
        if predicate in word_of and argument in word_of
    ]
    return Passage(columns, slots, text.scenario)


def _entities_by_lemma(tree: Tree) -> np.ndarray:
    """In a short story with no labels, one noun is nearly always one entity."""
    numbers: dict[tuple[str, str], int] = {}
    return np.array([
        numbers.setdefault((lemma, tag), len(numbers)) if pos == "NOUN" else UNKNOWN
        for lemma, tag, pos in zip(tree.lemmas, tree.tags, tree.pos, strict=True)
    ])  # fmt: skip


def _referents(tree: Tree, entities: list[int]) -> np.ndarray:
    """The noun that each noun or pronoun stands for, or ""."""
    latest: dict[int, str] = defaultdict(str)
    referents = []
    for lemma, pos, entity in zip(tree.lemmas, tree.pos, entities, strict=True):
        if pos == "NOUN" and entity >= 0:
            latest[entity] = lemma
        referents.append(lemma if pos == "NOUN" else latest[entity] if entity >= 0 else "")
    return np.array(referents, object)


def with_pronouns(passage: Passage, rng: random.Random) -> Passage:
    """A copy in which some repeated things are "it" or "them". Their antecedents are known."""
    columns = {name: column.copy() for name, column in passage.columns.items()}
    heads = columns["head"] + np.arange(len(passage))
    kept = np.ones(len(passage), bool)
    last: dict[int, int] = {}
    for word in np.flatnonzero(columns["entity"] >= 0).tolist():
        entity, dep, tag = (columns[name][word] for name in ("entity", "dep", "tag"))
        is_recent = word - last.get(entity, -_PRONOUN_REACH) < _PRONOUN_REACH
        last[entity] = word
        if (
            not is_recent
            or tag not in ("NN", "NNS")
            or dep not in ("nsubj", "nsubjpass", "dobj", "pobj")
        ):
            continue
        children = np.flatnonzero(heads == word)
        is_plain = children.tolist() == list(range(word - len(children), word))
        opening = columns["text"][word - len(children)]
        if is_plain and opening.lower() in ("the", "my", "our") and rng.random() < _PRONOUN_SHARE:
            senses = nouns().senses(columns["lemma"][word])
            if tag == "NN" and (
                not senses or nouns().category(senses[0].synset) in ("noun.person", "noun.time")
            ):
                continue
            pronoun = "it" if tag == "NN" else "they" if "subj" in dep else "them"
            kept[children] = False
            text = pronoun.title() if opening.istitle() else pronoun
            for name, value in (
                ("text", text),
                ("lemma", pronoun),
                ("pos", "PRON"),
                ("tag", "PRP"),
                ("is anaphor", True),
            ):
                columns[name][word] = value
    places = np.cumsum(kept) - 1
    columns["head"] = places[heads] - places
    return replace(passage, columns={name: column[kept] for name, column in columns.items()})
