"""The usual order of a script's steps, as evidence for which step each verb is."""

from collections.abc import Iterable, Sequence

import numpy as np

_SMOOTHING = 10.0
_TRUST = 0.6  # The verbs' own features know something of the order, so it must not count twice.


def learn_order(stories: Iterable[Sequence[int]], size: int) -> np.ndarray:
    """How much likelier each step is after each other one. Row 0 is the start of a story."""
    counts = np.zeros((size, size))
    for story in stories:
        steps = [0, *filter(None, story)]
        np.add.at(counts, (steps[:-1], steps[1:]), 1)
    usual = (counts.sum(axis=0) + 1) / (counts.sum() + size)
    following = (counts + _SMOOTHING * usual) / (counts.sum(axis=1, keepdims=True) + _SMOOTHING)
    lift = (following / usual) ** _TRUST
    lift[:, 0] = 0
    return lift.astype(np.float32)


def in_context(probabilities: np.ndarray, lift: np.ndarray) -> np.ndarray:
    """Each verb's odds of each step given all the verbs, by the forward-backward algorithm.

    The state is the last step so far, which a verb that is no step (column 0) leaves as it is.
    """
    state = np.eye(len(lift))[0]
    states, arrivals = np.empty_like(probabilities), np.empty_like(probabilities)
    for verb, own in enumerate(probabilities):
        states[verb], arrivals[verb] = state, state @ lift * own
        state = state * own[0] + arrivals[verb]
        state /= state.sum()
    future, futures = np.ones(len(lift)), np.empty_like(probabilities)
    for verb in reversed(range(len(probabilities))):
        own, futures[verb] = probabilities[verb], future
        future = future * own[0] + lift @ (own * future)
        future /= future.sum()
    odds = arrivals * futures
    odds[:, 0] = probabilities[:, 0] * (states * futures).sum(axis=1)
    return odds
