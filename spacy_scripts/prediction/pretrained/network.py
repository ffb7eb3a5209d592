"""The pretrained network at run time, as three ONNX graphs."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import onnxruntime

from ... import storage
from ...encoder.sessions import open_session
from ..base import SHIPPED, Gap, Predicate
from .inputs import Fillers, Inputs
from .terms import OTHER_PREDICATE, Meanings, Term, predicate_term, term_arrays

PATH = SHIPPED / "pretrained.npz"
KIND = "pretrained event network"
GRAPHS = ("terms", "answers", "reader")
BATCH = 128


class Network:
    """The graphs, the features that have an embedding, and the predicates of pretraining."""

    def __init__(
        self, graphs: Mapping[str, bytes], features: Sequence[str], predicates: Sequence[Predicate]
    ) -> None:
        self.graphs, self.features, self.predicates = graphs, features, predicates

    def __reduce__(self) -> tuple:
        return type(self), (self.graphs, self.features, self.predicates)

    def run(self, graph: str, **inputs: np.ndarray) -> list[np.ndarray]:
        """The outputs of one of the graphs."""
        return self._sessions[graph].run(None, inputs)

    def vectors(self, terms: Sequence[Term]) -> np.ndarray:
        """A row for each term."""
        return self.run("terms", **term_arrays(terms, self._vocabulary))[0]

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        """All that `from_state` needs."""
        arrays = {name: np.frombuffer(graph, np.uint8) for name, graph in self.graphs.items()}
        return {"features": self.features, "predicates": self.predicates}, arrays

    @classmethod
    def from_state(cls, meta: Mapping[str, Any], arrays: storage.Arrays) -> "Network":
        graphs = {name: arrays[name].tobytes() for name in GRAPHS}
        return cls(graphs, meta["features"], list(map(tuple, meta["predicates"])))

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.features)}

    @cached_property
    def _sessions(self) -> dict[str, onnxruntime.InferenceSession]:
        return {name: open_session(graph) for name, graph in self.graphs.items()}


@cache
def shipped_network() -> Network:
    """The network that comes with the package."""
    return Network.from_state(*storage.load(PATH, KIND))


class Logits(NamedTuple):
    """What the network makes of gaps."""

    predicates: np.ndarray
    """For each gap and predicate. The last stands for all others."""
    fillers: np.ndarray
    """For each gap, slot and filler, before the predicate is known. The fourth slot is the step."""
    states: np.ndarray


class Reader:
    """The network as it serves one script, with a choice of predicates."""

    def __init__(
        self, network: Network, meanings: Meanings, predicates: Sequence[Predicate]
    ) -> None:
        self.network, self.fillers = network, Fillers(meanings)
        self.rows = {predicate: row for row, predicate in enumerate(predicates)}
        terms = [*(predicate_term(*predicate) for predicate in predicates), OTHER_PREDICATE]
        vectors = network.vectors([*terms, *self.fillers.terms])
        self._filler_terms = vectors[len(terms) :]
        self._rows, self._fillers, wanted = network.run(
            "answers", predicates=vectors[: len(terms)], fillers=self._filler_terms
        )
        self.affinities = self._fillers @ wanted.transpose(1, 2, 0)
        """For each slot, filler and predicate, what the predicate adds to the filler's logit."""
        self._impossible = np.where(self.fillers.possible(), 0, -np.inf).astype(np.float32)

    def read(self, gaps: Sequence[Gap], asked: np.ndarray) -> Logits:
        """`asked` has the filler that each gap is asked about, which is `EMPTY` for anyone."""
        starts = range(0, max(len(gaps), 1), BATCH)
        parts = (self._read(gaps[n : n + BATCH], asked[n : n + BATCH]) for n in starts)
        return Logits(*map(np.concatenate, zip(*parts, strict=True)))

    def _read(self, gaps: Sequence[Gap], asked: np.ndarray) -> Logits:
        inputs = Inputs(gaps, self.fillers, self.rows)
        topic = np.full(len(gaps), len(inputs.terms))
        entities = np.array([gap.entity for gap in gaps], np.int64)
        events = dict(inputs.events)
        predicates, fillers, states = self.network.run(
            "reader",
            terms=self.network.vectors([*inputs.terms, self.fillers.meanings.topic()]),
            rows=self._rows,
            fillers=self._fillers,
            filler_terms=self._filler_terms,
            event_rows=events.pop("rows"),
            **events,
            windows=inputs.windows,
            questions=np.column_stack([asked, entities, topic]),
        )
        return Logits(predicates, fillers + self._impossible, states)
