"""One network: from the context of a gap to a score for each row and column of the counts.

A clause is the sum of its features' vectors. The views of the clauses pass through one hidden
layer, whose summary is compared with each outcome. Outcomes are sums of the same vectors.

The layers are plain NumPy. With Thinc's, an update took 1.2 to 1.7 times as long on one script.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .contexts import POSITIONS, VIEWS, Contexts

WIDTH, HIDDEN = 64, 128
DROPOUT = {"features": 0.25, "clauses": 0.2, "read": 0.25, "hidden": 0.5}
"""The sizes and the dropout rates were set by judgement."""
LEAST_LOG_FACTOR = -25
"""Keeps the product of a row's and a column's factor above the least positive float32."""

MATRICES = ("words", "asking", "hidden", "summary")

Weights = dict[str, np.ndarray]


class ScriptFeatures(NamedTuple):
    """One script's questions and outcomes, as the networks know them."""

    asking: csr_array
    outcomes: csr_array
    verb_of_row: np.ndarray


def initial_weights(words: int, askings: int, rng: np.random.Generator) -> Weights:
    """A network that scores all outcomes about alike, and so starts out as the counts."""
    reads = VIEWS * WIDTH + POSITIONS
    shapes = {
        "words": (words, WIDTH, 0.05),
        "asking": (askings, HIDDEN, 0.1),
        "hidden": (reads, HIDDEN, reads**-0.5),
        "summary": (HIDDEN, VIEWS + WIDTH, 0.5 * HIDDEN**-0.5),
    }
    return {
        name: rng.standard_normal((rows, columns), np.float32) * scale
        for name, (rows, columns, scale) in shapes.items()
    }


class Network:
    """A set of weights, as it serves one script."""

    def __init__(self, weights: Weights, script: ScriptFeatures) -> None:
        self.weights, self.script = weights, script
        self._asking = script.asking @ weights["asking"]
        self._outcomes = script.outcomes @ weights["words"]

    def forward(
        self, contexts: Contexts, rng: np.random.Generator | None = None
    ) -> tuple[np.ndarray, Callable[[np.ndarray], Weights]]:
        """The scores, and a function from their gradient to the weights'. `rng` is for dropout."""
        weights, script = self.weights, self.script
        gaps, views, features = len(contexts.asked), contexts.views, contexts.features
        if rng:
            features = features.copy()
            features.data *= _dropout(rng, features.data.shape, "features")
        clause_mask = _dropout(rng, (len(contexts.verbs), 1), "clauses")
        clauses = (features @ weights["words"]) * clause_mask
        read = np.hstack([(views @ clauses).reshape(gaps, VIEWS * WIDTH), contexts.position])
        read_mask = _dropout(rng, read.shape, "read")
        read *= read_mask
        hidden = read @ weights["hidden"] + self._asking[contexts.asked]
        hidden_mask = (hidden > 0) * _dropout(rng, hidden.shape, "hidden")
        hidden *= hidden_mask
        summary = hidden @ weights["summary"]
        gates, query = summary[:, :VIEWS], summary[:, VIEWS:]
        scores = query @ self._outcomes.T

        # A copy mechanism: each view's gate raises or lowers the scores of the verbs in the view.
        rows, verbs = len(script.verb_of_row), script.verb_of_row[-1] + 1
        view = np.repeat(np.arange(gaps * VIEWS), np.diff(views.indptr))
        copy_cell = view // VIEWS * verbs + contexts.verbs[views.indices]
        copy_scores = np.bincount(copy_cell, views.data * gates.ravel()[view], gaps * verbs)
        copy_scores = copy_scores.astype(scores.dtype).reshape(gaps, verbs)
        scores[:, :rows] += copy_scores[:, script.verb_of_row]

        def backward(d_scores: np.ndarray) -> Weights:
            starts = np.searchsorted(script.verb_of_row, np.arange(verbs))
            d_copy_scores = np.add.reduceat(d_scores[:, :rows], starts, axis=1)
            d_gates = np.bincount(view, views.data * d_copy_scores.ravel()[copy_cell], gaps * VIEWS)
            d_query = d_scores @ self._outcomes
            d_summary = np.hstack([d_gates.reshape(gaps, -1), d_query], dtype=scores.dtype)
            d_hidden = (d_summary @ weights["summary"].T) * hidden_mask
            d_read = ((d_hidden @ weights["hidden"].T) * read_mask)[:, :-POSITIONS]
            d_clauses = (views.T @ d_read.reshape(-1, WIDTH)) * clause_mask
            return {
                "words": features.T @ d_clauses + script.outcomes.T @ (d_scores.T @ query),
                "asking": script.asking[contexts.asked].T @ d_hidden,
                "hidden": read.T @ d_hidden,
                "summary": hidden.T @ d_summary,
            }

        return scores, backward


def count_factors(scores: np.ndarray, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The factors by which a context multiplies each row, and each column, of the counts."""
    of_rows, of_columns = (
        np.exp(np.maximum(part - part.max(axis=1, keepdims=True), LEAST_LOG_FACTOR))
        for part in (scores[:, :rows], scores[:, rows:])
    )
    return of_rows, of_columns


def _dropout(rng: np.random.Generator | None, shape: tuple[int, ...], layer: str) -> np.ndarray:
    if rng is None:
        return np.ones(1, np.float32)
    size, rate = int(np.prod(shape)), DROPOUT[layer]
    noise = rng.bit_generator.random_raw(size // 8 + 1).view(np.uint8)[:size].reshape(shape)
    return (noise >= int(256 * rate)) * np.float32(1 / (1 - rate))
