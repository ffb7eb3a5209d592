"""Choosing the whole PLEs that a model ranks, out of all that its verbs and labels could make."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from .adaptation import Adaptation
from .inputs import EMPTY, UNLABELED
from .network import Logits, Reader

# These were set by judgement.
MOST_UNSEEN = 8000
BEST_FILLERS = (4, 8, 2)
"""How many fillers of each slot are tried with a predicate."""
SAMPLE = 200
"""How many gaps show what is likely."""


def likely_ples(
    reader: Reader,
    adaptation: Adaptation,
    logits: Logits,
    asked: np.ndarray,
    seen: Sequence[tuple[int, ...]],
) -> np.ndarray:
    """The row and fillers of the `seen` PLEs, and then of the others that suit the gaps best.

    A predicate counts by the root of its probability, since a context can make a rare one likely.
    """
    sample = slice(None, None, len(asked) // SAMPLE + 1)
    logits = Logits(*(part[sample] for part in logits))
    scores = np.sqrt(adaptation.predicates(logits, asked[sample]).mean(axis=0))[:-1, None]
    cells: np.ndarray = np.arange(len(scores), dtype=np.int16).reshape(-1, 1, 1)
    affinities = softmax(reader.affinities + adaptation.affinities, axis=1)[..., :-1]
    for slot, most in enumerate(BEST_FILLERS):
        shares = softmax(logits.fillers[:, slot], axis=1).mean(axis=0) * affinities[slot].T
        shares /= shares.sum(axis=1, keepdims=True)
        shares[:, EMPTY] += shares[:, UNLABELED]
        shares[:, UNLABELED] = 0
        best = np.argsort(-shares, axis=1)[:, :most]
        scores = scores[..., None] * np.take_along_axis(shares, best, axis=1)[:, None]
        scores = scores.reshape(len(best), -1)
        fillers = np.tile(best, cells.shape[1])[..., None]
        cells = np.concatenate(
            [cells.repeat(best.shape[1], axis=1), fillers], axis=2, dtype=np.int16
        )
    cells, scores = cells.reshape(-1, 4), scores.ravel()
    first = np.array(seen, np.int16).reshape(-1, 4)
    is_new = ~np.isin(cells.view(np.int64), first.view(np.int64)).ravel()
    possible = np.flatnonzero(is_new & (scores > 0) & (cells[:, 1:] != EMPTY).any(axis=1))
    chosen = possible[np.argsort(-scores[possible])[:MOST_UNSEEN]]
    return np.vstack([first, cells[np.sort(chosen)]])
