"""The weights of the learned labeler: those that all scripts share, and a script's own."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ... import storage
from .linear import Linear

FOLDER = storage.DATA / "labeler"
KIND = "labeller"
SHARED = FOLDER / "shared.npz"


@dataclass
class Weights:
    """A script's own models for mentions and for verbs: None where there was no gold."""

    mentions: Linear | None = None
    verbs: Linear | None = None
    order: np.ndarray | None = None
    """How the steps follow each other, which goes with `verbs`."""

    def state(self, prefix: str = "") -> tuple[storage.Meta, storage.Arrays]:
        """What `storage` saves, under keys that start with `prefix`."""
        meta: storage.Meta = {}
        arrays: storage.Arrays = {} if self.order is None else {prefix + "order": self.order}
        for name, model in (("mentions", self.mentions), ("verbs", self.verbs)):
            if model:
                own_meta, own_arrays = model.state(prefix + name)
                meta, arrays = meta | own_meta, arrays | own_arrays
        return meta, arrays

    @classmethod
    def from_state(cls, meta: storage.Meta, arrays: storage.Arrays, prefix: str = "") -> "Weights":
        """The weights that `state` gave."""
        names = prefix + "mentions", prefix + "verbs"
        mentions, verbs = (Linear.from_state(n, meta, arrays) if n in meta else None for n in names)
        return cls(mentions, verbs, arrays.get(prefix + "order"))


@cache
def shipped(script: str) -> Weights:
    """A bundled script's own weights, which are empty if it has no gold."""
    path = FOLDER / f"{script}.npz"
    return Weights.from_state(*storage.load(path, KIND)) if path.exists() else Weights()


@cache
def shared_model() -> Linear:
    """The model whose columns are kinds of label, such as `noun.food`. It serves any script."""
    return Linear.from_state("mentions", *storage.load(SHARED, KIND))
