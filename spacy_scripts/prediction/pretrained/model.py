"""The pretrained model as it serves one script.

P(event | gap) = P(predicate | gap) * product over slots of P(filler | predicate, gap)
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from ... import storage
from ...chains import SLOTS, Chain, Event, Key, distinct_ples
from ..base import NON_STEP_WEIGHT, UNSEEN_PREDICATES, Gap, Pair, Predicate
from ..neighbours import hidden_verbs
from .adaptation import Adaptation
from .candidates import likely_ples
from .examples import examples_of
from .inputs import EMPTY, UNLABELED
from .network import BATCH, Network, Reader
from .terms import Meanings

MOST_EXAMPLES = 12_000
"""Bounds the time and memory of adapting."""
_LEAST = np.float32(1e-30)


class PretrainedModel:
    """Gives probabilities. `cells` has each PLE's row and fillers, with `EMPTY` for no label."""

    def __init__(self, reader: Reader, adaptation: Adaptation, cells: np.ndarray) -> None:
        self.reader, self.adaptation, self.cells = reader, adaptation, cells
        self._affinities = softmax(reader.affinities + adaptation.affinities, axis=1)
        verbs: dict[str, int] = {}
        columns = [verbs.setdefault(verb, len(verbs)) for verb, _ in reader.rows]
        ones = np.ones(len(columns), np.float32)
        shape = len(verbs), len(columns) + 1
        self._verbs = csr_array((ones, (columns, range(len(columns)))), shape)
        self.pairs = [Pair(verb, slot) for slot in SLOTS for verb in verbs]

    @classmethod
    def of_script(cls, network: Network, meanings: Meanings) -> "PretrainedModel":
        """The model of a script that is known only by the meanings of its participants."""
        reader = Reader(network, meanings, network.predicates)
        asked = np.array(list(reader.fillers.labels.values()))
        logits = reader.read([Gap((Event(""),), (Event(""),))] * len(asked), asked)
        adaptation = Adaptation.none(reader, logits)
        return cls(reader, adaptation, likely_ples(reader, adaptation, logits, asked, ()))

    @classmethod
    def adapted(
        cls,
        network: Network,
        script: str,
        chains: Sequence[Chain],
        ples: Sequence[Key],
        was_pretrained_on: bool = False,
    ) -> "PretrainedModel":
        """The model adapted to some stories. `ples` will be the first of its own.

        Stories of pretraining give only the meanings, since correcting to them would overfit.
        """
        labels = (label for key in ples for label in key[1:4] if label)
        told = (event for chain in chains for event in chain.told)
        predicates = dict.fromkeys([*network.predicates, *((key[0], key[4]) for key in ples)])
        reader = Reader(network, Meanings.in_stories(script, told, labels), list(predicates))
        # A question about anyone is mostly about what happens next.
        found = (
            (Gap(gap.before, gap.after if example.asked else (), None, example.entity), example)
            for chain in chains
            for gap, examples in examples_of(chain, reader.fillers, reader.rows)
            for example in examples
        )
        gaps, own = zip(*islice(found, MOST_EXAMPLES), strict=True)
        examples = np.array(own)
        logits, asked = reader.read(gaps, examples[:, 5]), examples[:, 5]
        if was_pretrained_on:
            adaptation = Adaptation.none(reader, logits)
        else:
            adaptation = Adaptation.fit(reader, logits, examples)
        seen = [_cell(reader, key) for key in ples]
        return cls(reader, adaptation, likely_ples(reader, adaptation, logits, asked, seen))

    @cached_property
    def ples(self) -> list[Key]:
        """The PLEs that it ranks."""
        predicates, labels = list(self.reader.rows), [None, None, *self.reader.fillers.labels]
        return [
            (predicates[row][0], labels[subj], labels[dobj], labels[iobj], predicates[row][1])
            for row, subj, dobj, iobj in self.cells.tolist()
        ]

    def probabilities(self, gaps: Sequence[Gap], steps_only: bool) -> tuple[np.ndarray, np.ndarray]:
        """For each gap, those of `pairs` and those of `ples`."""
        labels, each = self.reader.fillers.labels, np.arange(len(gaps))
        asked = np.array(
            [
                labels.get(
                    g.participant or "", UNLABELED if g.participant or g.entity >= 0 else EMPTY
                )
                for g in gaps
            ],
            int,
        )
        of_rows, of_fillers, totals = self._factors(gaps, asked)
        if steps_only:
            no_step = of_fillers[:, 3, EMPTY, None] * self._affinities[3, EMPTY] / totals[:, 3]
            of_rows *= 1 - (1 - NON_STEP_WEIGHT) * no_step
            of_rows /= of_rows.sum(axis=1, keepdims=True)
        of_fillers, totals, affinities = of_fillers[:, :3], totals[:, :3], self._affinities[:3]
        in_slot = of_fillers[each, :, asked, None] * affinities[:, asked].swapaxes(0, 1) / totals
        in_slot[asked == EMPTY] = 1 - in_slot[asked == EMPTY]
        in_slot = np.maximum(in_slot, _LEAST)
        in_any = in_slot.sum(axis=1)
        joint = (in_slot * (of_rows / in_any)[:, None]).reshape(-1, of_rows.shape[1])
        pairs = (joint @ self._verbs.T).reshape(len(gaps), len(self.pairs))

        is_named = asked > UNLABELED
        of_rows[is_named] /= in_any[is_named]
        row, *slots = self.cells.T
        ples = (of_rows / totals.prod(axis=1))[:, row]
        appearances = np.zeros((len(affinities[0]), len(row)), np.float32)
        appearances[: UNLABELED + 1] = 1
        for slot, filler in enumerate(slots):
            weights = np.zeros_like(appearances)
            weights[filler, np.arange(len(row))] = affinities[slot, filler, row]
            weights[UNLABELED] = (filler == EMPTY) * affinities[slot, UNLABELED, row]
            ples *= of_fillers[:, slot] @ weights
            appearances[filler, np.arange(len(row))] += filler != EMPTY
        return pairs, ples * appearances[asked]

    def next_probabilities(self, chains: Sequence[Chain]) -> np.ndarray:
        """The probability of each PLE of the chains, from the events before it."""
        asked = (
            (gap, _cell(self.reader, key))
            for chain in chains
            for gap, events in hidden_verbs(chain, with_after=False)
            for _, key in distinct_ples(events)
        )
        found = [np.zeros(0)]
        while batch := list(islice(asked, BATCH)):
            gaps, cells = zip(*batch, strict=True)
            found.append(self._probabilities_of(gaps, np.array(cells)))
        return np.concatenate(found)

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        """All that `from_state` needs, beside the network."""
        own = list(self.reader.rows)[len(self.reader.network.predicates) :]
        meta = {"meanings": self.reader.fillers.meanings, "predicates": own}
        return meta, self.adaptation.state() | {"cells": self.cells}

    @classmethod
    def from_state(
        cls, network: Network, meta: Mapping[str, Any], arrays: storage.Arrays
    ) -> "PretrainedModel":
        predicates: Iterable[Predicate] = map(tuple, meta["predicates"])
        reader = Reader(network, Meanings(*meta["meanings"]), [*network.predicates, *predicates])
        return cls(reader, Adaptation.from_state(arrays), arrays["cells"])

    def _factors(
        self, gaps: Sequence[Gap], asked: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """P(predicate), the gap's weight for each filler, and each predicate's total for a slot."""
        logits = self.reader.read(gaps, asked)
        of_fillers = softmax(logits.fillers, axis=2)
        totals = (of_fillers.swapaxes(0, 1) @ self._affinities).swapaxes(0, 1)
        return self.adaptation.predicates(logits, asked), of_fillers, totals

    def _probabilities_of(self, gaps: Sequence[Gap], cells: np.ndarray) -> np.ndarray:
        asked, each, row = np.full(len(gaps), EMPTY), np.arange(len(gaps)), cells[:, 0]
        logits = self.reader.read(gaps, asked)
        found = self.adaptation.predicates(logits, asked)[each, row].astype(float)
        found[row == len(self.reader.rows)] /= UNSEEN_PREDICATES
        for slot, filler in enumerate(cells.T[1:]):
            own = softmax(logits.fillers[:, slot], axis=1) * self._affinities[slot].T[row]
            own /= own.sum(axis=1, keepdims=True)
            own[:, EMPTY] += own[:, UNLABELED]
            own[:, UNLABELED] /= own.shape[1]  # It stands for a label that the model lacks.
            found *= np.maximum(own[each, filler], _LEAST)
        return found


def _cell(reader: Reader, key: Key) -> tuple[int, ...]:
    verb, *labels, particle = key
    fillers = (reader.fillers.labels.get(label, UNLABELED) if label else EMPTY for label in labels)
    return reader.rows.get((verb, particle), len(reader.rows)), *fillers
