"""What induction has learned from labeled scenarios."""

from functools import cache
from typing import NamedTuple

from .. import storage

PATH = storage.DATA / "induction" / "model.npz"
KIND = "induction model"
MIN_ITEM = 0.5
"""The least probability of a noun or a phrase that is kept."""


class Clustering(NamedTuple):
    """How to choose among a corpus's nouns, or among its phrases, and to group them."""

    item_weights: dict[str, float]
    """Of the features that tell whether an item is part of the script."""
    pair_weights: dict[str, float]
    """Of those that tell whether two items are the same part."""
    min_pair: float
    """The least mean probability of the pairs across two groups that are merged."""


class Model(NamedTuple):
    """The models of participants and of steps."""

    participants: Clustering
    steps: Clustering
    background: dict[str, float]
    """The share of everyday stories that have each lemma."""
    precedence: dict[str, dict[str, float]]
    """For a verb, how surely everyday stories tell it before each of some others, from 0 to 1."""

    def save(self) -> None:
        storage.save(PATH, KIND, self._asdict(), {})


@cache
def shipped_model() -> Model:
    """The model that comes with the package."""
    meta = storage.load(PATH, KIND)[0]
    participants, steps = (Clustering(*meta[key]) for key in ("participants", "steps"))
    return Model(participants, steps, meta["background"], meta["precedence"])
