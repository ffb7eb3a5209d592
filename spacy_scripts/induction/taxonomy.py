"""How alike two of WordNet's synsets are."""

from functools import cache

import numpy as np

from ..wordnet import nouns


@cache
def hyponyms() -> dict[int, list[int]]:
    """The synsets directly below each synset that has any."""
    below: dict[int, list[int]] = {}
    for synset in range(len(nouns())):
        for parent in nouns().hypernyms(synset):
            below.setdefault(parent, []).append(synset)
    return below


@cache
def information() -> list[float]:
    """Each synset's information content, from 0 at the root to 1 for one with nothing below it."""
    sizes = [1] * len(nouns())
    for synset in sorted(hyponyms(), key=nouns().depth, reverse=True):
        sizes[synset] += sum(sizes[child] for child in hyponyms()[synset])
    return (1 - np.log(sizes) / np.log(max(sizes))).tolist()


def resemblance(synsets: list[int | None]) -> np.ndarray:
    """For each pair, the information of the most specific synset that is above both."""
    below: dict[int, list[int]] = {}
    for row, synset in enumerate(synsets):
        for ancestor in () if synset is None else nouns().ancestors(synset):
            below.setdefault(ancestor, []).append(row)
    alike = np.zeros((len(synsets), len(synsets)), np.float32)
    for ancestor in sorted(below, key=information().__getitem__):
        if len(rows := below[ancestor]) > 1:
            alike[np.ix_(rows, rows)] = information()[ancestor]
    return alike


def is_under(synset: int | None, names: str) -> bool:
    """Whether a synset is a kind of one of some others, whose names are separated by spaces."""
    return synset is not None and not _numbers(names).isdisjoint(nouns().ancestors(synset))


@cache
def _numbers(names: str) -> frozenset[int | None]:
    return frozenset(map(nouns().synset, names.split()))
