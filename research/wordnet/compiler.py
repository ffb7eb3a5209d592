"""Compiles NLTK's WordNet into the shipped table: `python -m research.wordnet.compiler`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from nltk.corpus import wordnet
from nltk.corpus.reader.wordnet import Lemma

from spacy_scripts import storage
from spacy_scripts.wordnet import synonyms
from spacy_scripts.wordnet.table import FOLDER, KIND
from spacy_scripts.wordnet.verbs import EVENT_CATEGORIES

_SLANG = re.compile(r"\(?(informal|slang|street names?|obscene|offensive|vulgar)\b")
_VERB_SENSES = 6  # Set by judgement.
_ABSTRACT = tuple(
    f"noun.{kind}" for kind in "communication possession time state cognition".split()
)


def compile_nouns(folder: Path) -> None:
    """Write the table, the glosses and WordNet's licence into `folder`."""
    synsets = list(wordnet.all_synsets("n"))
    number = {synset: index for index, synset in enumerate(synsets)}
    words = sorted(wordnet.all_lemma_names("n"))
    row = {word: index for index, word in enumerate(words)}
    categories = sorted({synset.lexname() for synset in synsets})
    # A synset may spell one word in two ways (Earth, earth), which is still one sense.
    senses = [
        [
            [lemma for lemma in synset.lemmas() if lemma.name().lower() == word]
            for synset in dict.fromkeys(lemma.synset() for lemma in wordnet.lemmas(word, "n"))
        ]
        for word in words
    ]
    spellings = [lemmas for meanings in senses for lemmas in meanings]
    hypernyms = [sorted(number[h] for h in s.hypernyms() + s.instance_hypernyms()) for s in synsets]
    with wordnet.open("noun.exc") as exceptions:
        plurals = {forms[0]: forms[1] for forms in map(str.split, exceptions)}
    arrays = {
        "words": _text(words),
        "sense_starts": _starts(senses),
        "synset": np.array([number[lemmas[0].synset()] for lemmas in spellings], np.int32),
        "tagged": np.array([max(x.count() for x in lemmas) for lemmas in spellings], np.uint16),
        "marked": np.array([all(map(_is_marked, lemmas)) for lemmas in spellings]),
        "hypernym_starts": _starts(hypernyms),
        "hypernyms": np.array([parent for parents in hypernyms for parent in parents], np.int32),
        "depth": np.array([synset.max_depth() for synset in synsets], np.uint8),
        "category": np.array([categories.index(s.lexname()) for s in synsets], np.uint8),
        "first_word": np.array([row[s.lemma_names()[0].lower()] for s in synsets], np.int32),
    }
    storage.save(folder / "nouns.npz", KIND, {"categories": categories, "plurals": plurals}, arrays)
    glosses = {
        "words": _text(" ".join(synset.lemma_names()) for synset in synsets),
        "glosses": _text(synset.definition() for synset in synsets),
    }
    storage.save(folder / "glosses.npz", KIND, {}, glosses)
    (folder / "LICENSE").write_text(wordnet.license(), encoding="utf-8")


def compile_verbs(folder: Path) -> None:
    """Write the verbs with their counts, their irregular forms, and the nouns derived from them."""
    counts = {
        word: sum(lemma.count() for lemma in wordnet.lemmas(word, "v"))
        for word in sorted(wordnet.all_lemma_names("v"))
        if "_" not in word
    }
    with wordnet.open("verb.exc") as exceptions:
        irregular = {
            form: max(lemmas, key=lambda lemma: counts.get(lemma, -1))
            for form, *lemmas in map(str.split, exceptions)
            if form not in lemmas
        }
    derived, events = {}, []
    for noun in sorted(wordnet.all_lemma_names("n")):
        senses = [lemma for lemma in wordnet.lemmas(noun, "n") if not _is_marked(lemma)]
        if "_" in noun or not senses:
            continue
        kinds = [sense.synset().lexname() for sense in senses]
        related = [
            other.name()
            for sense, kind in zip(senses, kinds, strict=True)
            for other in sense.derivationally_related_forms()
            if other.synset().pos() == "v" and kind in EVENT_CATEGORIES + _ABSTRACT
        ]
        verbs = [verb for verb in related if verb[:3] == noun[:3]] or related
        if verbs:
            derived[noun] = verbs[0]
        if (
            kinds[0] in EVENT_CATEGORIES
            or verbs
            and kinds[0] in _ABSTRACT
            and set(kinds) & set(EVENT_CATEGORIES)
        ):
            events.append(noun)
    table = {"counts": counts, "irregular": irregular, "derived": derived, "event nouns": events}
    storage.save(folder / "verbs.npz", KIND, table, {})


def compile_verb_senses(path: Path) -> None:
    """Write the commonest synsets of each verb and phrasal verb, each before its hypernyms."""
    number = {synset: index for index, synset in enumerate(wordnet.all_synsets("v"))}
    table = {
        word: [
            [number[one] for one in (lemma.synset(), *sorted(lemma.synset().hypernyms()))]
            for lemma in wordnet.lemmas(word, "v")[:_VERB_SENSES]
        ]
        for word in sorted(wordnet.all_lemma_names("v"))
    }
    storage.save(path, KIND, table, {})


def _is_marked(lemma: Lemma) -> bool:
    return lemma.name()[0].isupper() or bool(_SLANG.match(lemma.synset().definition()))


def _text(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def _starts(rows: Sequence[Sequence[object]]) -> np.ndarray:
    return np.cumsum([0, *map(len, rows)], dtype=np.int32)


if __name__ == "__main__":
    compile_nouns(FOLDER)
    compile_verbs(FOLDER)
    compile_verb_senses(synonyms.PATH)
