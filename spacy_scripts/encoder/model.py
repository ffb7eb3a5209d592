"""The encoder at run time: its vocabulary, and ONNX graphs for it and for its heads."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby

import numpy as np
import onnxruntime
from spacy.util import minibatch
from tokenizers import Tokenizer

from .. import storage
from .sessions import open_session
from .windows import Arrays, Vocabulary, Window, encoder_inputs

BATCH_PIECES = 512
MAX_THREADS = 4


def threads() -> int:
    """One in a worker of `n_process`. Otherwise OMP_NUM_THREADS, or the cores up to four."""
    if multiprocessing.parent_process():
        return 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(asked), 1) if asked.isdecimal() else min(os.cpu_count() or 1, MAX_THREADS)


class Encoder:
    """The graph "encoder" gives the states, and each other graph is a head that reads them.

    A window's states never depend on the windows that are encoded with it.
    """

    def __init__(self, vocabulary: Vocabulary, graphs: dict[str, bytes]) -> None:
        self.vocabulary, self.graphs = vocabulary, graphs
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    def __reduce__(self) -> tuple:
        return type(self), (self.vocabulary, self.graphs)

    def encode(self, windows: Sequence[Window]) -> list[np.ndarray]:
        """Each window's word states. A batch has windows of one length, so nothing is padding."""

        def length(number: int) -> int:
            return len(windows[number].pieces)

        batches = [
            batch
            for size, group in groupby(sorted(range(len(windows)), key=length), key=length)
            for batch in minibatch(group, max(BATCH_PIECES // size, 1))
        ]
        inputs = [encoder_inputs([windows[number] for number in batch]) for batch in batches]
        states: dict[int, np.ndarray] = {}
        for batch, (rows,) in zip(batches, self.run("encoder", inputs), strict=True):
            states.update(zip(batch, rows, strict=True))
        return [states[number][: len(window.ends)] for number, window in enumerate(windows)]

    def run(self, graph: str, inputs: Sequence[Arrays]) -> list[list[np.ndarray]]:
        """The outputs of one of the graphs for each set of inputs."""
        if graph not in self._sessions:
            self._sessions[graph] = open_session(self.graphs[graph])
        run = partial(self._sessions[graph].run, None)
        if len(inputs) < 2 or threads() < 2:
            return list(map(run, inputs))
        # No thread outlives the call, so the process is always safe to fork.
        with ThreadPoolExecutor(threads()) as pool:
            return list(pool.map(run, inputs))

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        """All that `from_state` needs."""
        meta = {"tokenizer": self.vocabulary.tokenizer.to_str(), "labels": self.vocabulary.labels}
        return meta, {name: np.frombuffer(graph, np.uint8) for name, graph in self.graphs.items()}

    @classmethod
    def from_state(cls, meta: storage.Meta, arrays: storage.Arrays) -> "Encoder":
        """The encoder that `state` described."""
        vocabulary = Vocabulary(Tokenizer.from_str(meta["tokenizer"]), meta["labels"])
        return cls(vocabulary, {name: graph.tobytes() for name, graph in arrays.items()})
