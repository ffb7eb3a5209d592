"""What kind of thing a synset is, and how alike two are."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..wordnet import nouns

_MIN_PARTICIPANT_INFORMATION = 0.42  # About 700 kinds.
_MIN_SUBSUMER_INFORMATION = 0.55  # About 150 kinds.
_CONCRETE = "artifact food substance possession body plant animal".split()
_ALSO_CONCRETE = """food.n.01 animal.n.01 plant.n.02
    commercial_document.n.01 card.n.02 form.n.08 list.n.01"""
_CIRCUMSTANCES = """time_period.n.01 time_unit.n.01 time.n.05 point.n.06 clock_time.n.01
    linear_unit.n.01 mass_unit.n.01"""
_FILED_AS = {"food": "food", "body": "body_part", "possession": "money"}
_FIELDS = {
    "drink": "beverage.n.01 drink.n.01",
    "food": "food.n.01 food.n.02 foodstuff.n.02",
    "body_part": "body_part.n.01",
    "animal": "animal.n.01",
    "plant": "plant.n.02",
    "money": "medium_of_exchange.n.01",
    "companion": "relative.n.01 friend.n.01 lover.n.01",
}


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


def resnik(synsets: Sequence[int | None]) -> np.ndarray:
    """For each pair, the information of the most specific synset above both (Resnik, 1995)."""
    below = _rows_below(synsets)
    similarity = np.zeros((len(synsets), len(synsets)), np.float32)
    for ancestor in sorted(below, key=information().__getitem__):
        similarity[np.ix_(below[ancestor], below[ancestor])] = information()[ancestor]
    return similarity


def subsumption(synsets: Sequence[int | None]) -> np.ndarray:
    """For each pair, whether one is the other or a kind of it, and neither is broad."""
    below = _rows_below(synsets)
    subsumed = np.zeros((len(synsets), len(synsets)), bool)
    for row, synset in enumerate(synsets):
        if synset is not None and information()[synset] > _MIN_SUBSUMER_INFORMATION:
            subsumed[row, below[synset]] = True
    return subsumed | subsumed.T


def equality(values: Sequence[str]) -> np.ndarray:
    """For each pair, whether they are equal and not empty."""
    kinds, column = np.unique(values, return_inverse=True)
    return (column[:, None] == column) & (kinds != "")[column]


def _rows_below(synsets: Sequence[int | None]) -> dict[int, list[int]]:
    below: dict[int, list[int]] = {}
    for row, synset in enumerate(synsets):
        for ancestor in () if synset is None else nouns().ancestors(synset):
            below.setdefault(ancestor, []).append(row)
    return below


def is_specific(synset: int) -> bool:
    """Whether a synset is specific enough to be one participant: tableware, not artifact."""
    return information()[synset] >= _MIN_PARTICIPANT_INFORMATION or synset in _numbers(
        " ".join(_FIELDS.values())
    )


def is_concrete(synset: int | None) -> bool:
    """Whether a synset is something that one can touch or hand over, people aside."""
    return _category(synset) in _CONCRETE or is_under(synset, _ALSO_CONCRETE)


def is_circumstance(synset: int | None) -> bool:
    """Whether a synset is a time or a unit of measure."""
    return is_under(synset, _CIRCUMSTANCES)


def is_person(synset: int | None) -> bool:
    """Whether a synset is filed with people. The tree has drivers elsewhere."""
    return _category(synset) == "person"


def field(synset: int | None) -> str:
    """The semantic field of a synset, such as `food`, or "". WordNet's tree splits these up."""
    by_tree = (name for name, roots in _FIELDS.items() if is_under(synset, roots))
    return next(by_tree, _FILED_AS.get(_category(synset), ""))


def _category(synset: int | None) -> str:
    return "" if synset is None else nouns().category(synset).removeprefix("noun.")


def is_under(synset: int | None, names: str) -> bool:
    """Whether a synset is a kind of one of some others, whose names are separated by spaces."""
    return synset is not None and not _numbers(names).isdisjoint(nouns().ancestors(synset))


@cache
def _numbers(names: str) -> frozenset[int | None]:
    return frozenset(map(nouns().synset, names.split()))
