"""Networks that answer together, with the features that they share."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ... import storage
from .contexts import asking_features
from .features import Features
from .network import MATRICES, ScriptFeatures, Weights
from .outcomes import Outcomes

LARGEST_WEIGHT = 31
"""Weights are stored as integers of six bits, with a scale for each row."""


class Vocabulary(NamedTuple):
    """The features of clauses and outcomes, and those of questions."""

    words: Features
    asking: Features

    def for_script(self, outcomes: Outcomes) -> ScriptFeatures:
        """A script's questions and outcomes in these features."""
        return ScriptFeatures(
            self.asking.matrix(asking_features(outcomes)),
            self.words.matrix(outcomes.features()),
            outcomes.verb_of_row,
        )


class Ensemble:
    """The weights are rounded as soon as they are trained, so saving changes no answer."""

    def __init__(self, vocabulary: Vocabulary, arrays: storage.Arrays) -> None:
        self.vocabulary, self.arrays = vocabulary, arrays

    @classmethod
    def of(cls, vocabulary: Vocabulary, networks: Sequence[Weights]) -> "Ensemble":
        arrays = {}
        for name in networks[0]:
            weights = np.stack([network[name] for network in networks])
            units = np.abs(weights).max(axis=2, keepdims=True) / LARGEST_WEIGHT + np.float32(1e-9)
            arrays[name] = np.round(weights / units).astype(np.int8)
            arrays[f"{name}.units"] = units
        return cls(vocabulary, arrays)

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        """All that `from_state` needs."""
        return {"features": [features.names for features in self.vocabulary]}, self.arrays

    @classmethod
    def from_state(cls, meta: Mapping[str, list], arrays: storage.Arrays) -> "Ensemble":
        kept = {key: arrays[key] for name in MATRICES for key in (name, f"{name}.units")}
        return cls(Vocabulary(*map(Features, meta["features"])), kept)

    @cached_property
    def networks(self) -> list[Weights]:
        """Each member's weights."""
        stacks = [self.arrays[name] * self.arrays[f"{name}.units"] for name in MATRICES]
        return [dict(zip(MATRICES, weights, strict=True)) for weights in zip(*stacks, strict=True)]
