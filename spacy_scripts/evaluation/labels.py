"""Scores for labels."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar


class Scores(NamedTuple):
    """Precision, recall and their harmonic mean."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Scores":
        """The scores with this precision and recall."""
        return cls(precision, recall, 2 * precision * recall / ((precision + recall) or 1))

    @staticmethod
    def named(prefix: str, scores: "Scores | None") -> dict[str, float | None]:
        """The scores under spaCy's usual names, each None where there was nothing to score."""
        values = scores or (None, None, None)
        return {f"{prefix}_{key}": value for key, value in zip("prf", values, strict=True)}


Item = TypeVar("Item", bound=Hashable)


def micro_f1(
    predicted: Mapping[Item, str | None], gold: Mapping[Item, str | None]
) -> Scores | None:
    """Agreement on the items that either side labels, or None if neither labels any.

    A label on an item that `gold` does not have is an error like any other.
    """
    found = {item for item in predicted.items() if item[1] is not None}
    wanted = {item for item in gold.items() if item[1] is not None}
    if not found and not wanted:
        return None
    right = len(found & wanted)
    return Scores.of(right / (len(found) or 1), right / (len(wanted) or 1))
