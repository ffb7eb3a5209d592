"""Which stories depart most from their script."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..steps.usual import Step

# These were set by judgement, with the odd stories in `assets/` in view.
COMMON = 0.1
"""The share of the stories that must have a step or a participant for its absence to count."""
USUAL = 0.4
"""The share that must have it for its absence to be pointed out."""
PRIOR_EVENTS = 3
"""How many average events each story is given, so that one odd verb does not make it the oddest."""


class Departure(NamedTuple):
    """How a story differs from the others."""

    bits: np.ndarray
    """The surprisal of each PLE."""
    steps: list[Step]
    """The common steps that it does not tell."""
    participants: dict[str, float]
    """The common participants that it never mentions, each with its share of the stories."""
    length: int


def most_unusual_first(departures: Sequence[Departure]) -> list[int]:
    """The stories' positions, by the sum of three standard scores.

    They are for surprisal, missing steps and missing participants. A short story has less room for
    anything, so what it lacks counts for less.
    """
    bits, steps, participants, lengths = zip(*departures, strict=True)
    prior = PRIOR_EVENTS * np.concatenate(bits).mean()
    room = np.minimum(1, lengths / np.median(lengths))
    measures = np.array(
        [
            [(values.sum() + prior) / (len(values) + PRIOR_EVENTS) for values in bits],
            room * [_absence_bits(step.share for step in missing) for missing in steps],
            room * [_absence_bits(missing.values()) for missing in participants],
        ]
    )
    scores = (measures / np.maximum(measures.std(axis=1, keepdims=True), 1e-6)).sum(axis=0)
    return np.argsort(-scores, kind="stable").tolist()


def _absence_bits(shares: Iterable[float]) -> float:
    return float(-np.log2([1 - share for share in shares]).sum())
