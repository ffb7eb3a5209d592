"""Batches of examples, varied as users vary their questions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from spacy_scripts.prediction.pretrained.inputs import EMPTY, PLACES, UNLABELED, WINDOW

Arrays = Mapping[str, np.ndarray]

# The shares of examples that are put in each way, set by judgement.
NOTHING_AFTER = {"anyone": 0.65, "participant": 0.12}
SHORT_CONTEXT, ONLY_PLES, NO_ENTITY, NO_TEXT, UNKNOWN_SCRIPT = 0.08, 0.08, 0.2, 0.04, 0.2
EVENT_DROPOUT, WORD_DROPOUT, FEATURE_DROPOUT = 0.05, 0.25, 0.1


class Batch(NamedTuple):
    """Some stories' examples, with terms, events and fillers numbered within the batch."""

    terms: Sequence[Tensor]
    events: Sequence[Tensor]
    predicates: Tensor
    fillers: Tensor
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
            is_by_label = (rng.random(len(asked)) < NO_ENTITY) & (asked > UNLABELED)
            entity = np.where(is_by_label, -1, entity)
        fillers, possible, offsets = self._fillers(situations)

        def renumbered(numbers: np.ndarray, situation: np.ndarray) -> np.ndarray:
            return numbers + (numbers > UNLABELED) * offsets[situation, None]

        events, (windows, _) = _distinct(windows, np.zeros(1, int))
        of_event = np.zeros(len(events), int)
        of_event[windows] = own[:, None, None]
        words, sentences = arrays["words"][events], arrays["sentences"][events]
        if rng:
            lemmas = words[:, -PLACES:]
            is_bare = (rng.random(len(situations)) < NO_TEXT)[of_event]
            lemmas *= (rng.random(lemmas.shape) >= WORD_DROPOUT) & ~is_bare[:, None]
            sentences = np.where(is_bare, -events, sentences)
        terms, (words, predicates, fillers, topics) = _distinct(
            words, arrays["predicates"], fillers, arrays["situations"][situations, 1]
        )
        participants = renumbered(arrays["participants"][events], of_event)
        answers = renumbered(examples[:, 2:7], own)
        questions = np.column_stack([answers[:, 4], entity, topics[own]])
        answers = np.column_stack([examples[:, 1], answers[:, :4], examples[:, 8]])
        rows, entities = arrays["rows"][events], arrays["entities"][events]
        return Batch(
            self._terms(terms, rng),
            _tensors(words, rows, sentences, participants, entities),
            *_tensors(predicates, fillers, windows, questions, possible[own], answers),
        )

    def _fillers(self, situations: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The terms of all their fillers, those possible in each, and where each one's begin."""
        shared, bounds = np.arange(UNLABELED + 1), self.filler_bounds
        ranges = [np.arange(bounds[n] + len(shared), bounds[n + 1]) for n in situations]
        fillers = np.concatenate([shared, *ranges])
        owner = np.repeat(np.arange(-1, len(ranges)), [len(shared), *map(len, ranges)])
        is_own = (owner == np.arange(len(ranges))[:, None]) | (owner < 0)
        possible = self.arrays["possible"][fillers].T & is_own[:, None]
        return self.arrays["fillers"][fillers], possible, np.cumsum([0, *map(len, ranges)])

    def _terms(self, terms: np.ndarray, rng: np.random.Generator | None) -> list[Tensor]:
        """A term that has a meaning may lose features, so that the network learns to do without."""
        features, weights, vectors = (
            self.arrays[name][terms] for name in ("features", "weights", "vectors")
        )
        if rng:
            kept = rng.random(weights.shape) >= FEATURE_DROPOUT
            kept &= rng.random((len(terms), 1)) >= FEATURE_DROPOUT
            kept &= ~self.arrays["is_of_a_script"][features] | (rng.random() >= UNKNOWN_SCRIPT)
            weights = weights * (kept | ~vectors.any(1, keepdims=True))
        return _tensors(features, weights, vectors)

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


def _distinct(*parts: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """The distinct numbers in the arrays, and each array with places among those in their stead."""
    numbers = np.unique(np.concatenate([part.ravel() for part in parts]))
    return numbers, [np.searchsorted(numbers, part) for part in parts]


def _tensors(*arrays: np.ndarray) -> list[Tensor]:
    return [torch.from_numpy(array) for array in arrays]
