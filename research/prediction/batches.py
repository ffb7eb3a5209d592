"""Batches of examples, varied as users vary their questions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from spacy_scripts.prediction.pretrained.inputs import EMPTY, UNLABELED, WINDOW

Arrays = Mapping[str, np.ndarray]

# The shares of examples that are put in each way, set by judgement.
NOTHING_AFTER = {"anyone": 0.65, "participant": 0.12}
SHORT_CONTEXT, ONLY_PLES, NO_ENTITY, NO_TEXT, UNKNOWN_SCRIPT = 0.08, 0.08, 0.2, 0.04, 0.2
EVENT_DROPOUT, WORD_DROPOUT, FEATURE_DROPOUT = 0.05, 0.25, 0.1


class Batch(NamedTuple):
    """Some stories' examples, with terms, events and fillers numbered within the batch."""

    terms: Sequence[Tensor]
    predicates: Tensor
    fillers: Tensor
    events: Sequence[Tensor]
    windows: Tensor
    questions: Tensor
    possible: Tensor
    answers: Tensor
    """The row, the four fillers, and the slot of the one asked about."""


class Data:
    """Draws batches from the arrays of `examples.training_arrays`."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.situation, sizes, self.is_trained_on = arrays["stories"].T
        self.bounds = np.cumsum([0, *sizes])
        self.filler_bounds = np.cumsum([0, *arrays["situations"][:, 0]])
        self.is_ple = (arrays["participants"][:, :3] > UNLABELED).any(1) & arrays["is_verb"]

    def batch(self, stories: np.ndarray, rng: np.random.Generator | None = None) -> Batch:
        """With no `rng`, nothing is varied."""
        arrays = self.arrays
        spans = [np.arange(*self.bounds[story : story + 2]) for story in stories]
        examples = arrays["examples"][np.concatenate(spans)]
        situations, own = np.unique(self.situation[stories], return_inverse=True)
        own = np.repeat(own, list(map(len, spans)))
        windows, asked, entity = arrays["windows"][examples[:, 0]], examples[:, 6], examples[:, 7]
        if rng:
            windows = self._vary(windows, asked == EMPTY, rng)
            entity = np.where(
                (rng.random(len(asked)) < NO_ENTITY) & (asked > UNLABELED), -1, entity
            )

        # The first two fillers are the same in every situation.
        ranges = [
            np.arange(self.filler_bounds[n] + 2, self.filler_bounds[n + 1]) for n in situations
        ]
        offsets = np.cumsum([0, *map(len, ranges)])
        fillers = np.concatenate([[0, 1], *ranges])
        owner = np.repeat(np.arange(-1, len(ranges)), [2, *map(len, ranges)])
        possible = arrays["possible"][fillers].T & ((owner == own[:, None]) | (owner < 0))[:, None]

        def renumbered(numbers: np.ndarray, situation: np.ndarray) -> np.ndarray:
            return numbers + (numbers > UNLABELED) * offsets[situation, None]

        events, inverse = np.unique(np.append(windows, 0), return_inverse=True)
        windows = inverse[:-1].reshape(windows.shape)
        of_event = np.zeros(len(events), int)
        of_event[windows] = own[:, None, None]
        words, sentences = arrays["words"][events], arrays["sentences"][events]
        if rng:
            is_bare = (rng.random(len(situations)) < NO_TEXT)[of_event]
            words[is_bare, 4:] = 0
            words[:, 4:] *= rng.random(words[:, 4:].shape) >= WORD_DROPOUT
            sentences = np.where(is_bare, -events, sentences)
        topics = arrays["situations"][situations, 1]
        parts = [words, arrays["predicates"], arrays["fillers"][fillers], topics]
        terms, inverse = np.unique(np.concatenate([p.ravel() for p in parts]), return_inverse=True)
        words, predicates, fillers, topics = np.split(
            inverse, np.cumsum([p.size for p in parts])[:-1]
        )
        features, weights = arrays["features"][terms], arrays["weights"][terms]
        if rng:
            kept = rng.random(weights.shape) >= FEATURE_DROPOUT
            kept &= rng.random((len(terms), 1)) >= FEATURE_DROPOUT
            kept &= ~arrays["is_of_a_script"][features] | (rng.random() >= UNKNOWN_SCRIPT)
            is_word = arrays["vectors"][terms].any(1, keepdims=True)
            weights = weights * (kept | ~is_word)
        answers = renumbered(examples[:, 2:7], own)
        return Batch(
            _tensors(features, weights, arrays["vectors"][terms]),
            *_tensors(predicates, fillers),
            _tensors(
                words.reshape(len(events), -1),
                arrays["rows"][events],
                sentences,
                renumbered(arrays["participants"][events], of_event),
                arrays["entities"][events],
            ),
            *_tensors(
                windows,
                np.column_stack([answers[:, 4], entity, topics[own]]),
                possible,
                np.column_stack([examples[:, 1], answers[:, :4], examples[:, 8]]),
            ),
        )

    def _vary(
        self, windows: np.ndarray, anyone: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        size = len(windows)
        kept = (windows > 0) & (rng.random(windows.shape) >= EVENT_DROPOUT)
        kept &= self.is_ple[windows] | (rng.random((size, 1, 1)) >= ONLY_PLES)
        kept[:, 1] &= (rng.random(size) >= np.where(anyone, *NOTHING_AFTER.values()))[:, None]
        reach = np.where(rng.random(size) < SHORT_CONTEXT, rng.integers(1, 6, size), WINDOW)
        kept &= kept.cumsum(2) <= reach[:, None, None]
        return np.take_along_axis(windows * kept, np.argsort(~kept, 2, kind="stable"), 2)


def _tensors(*arrays: np.ndarray) -> list[Tensor]:
    return [torch.from_numpy(array) for array in arrays]
