"""The arithmetic that the count models share. Matrices of scores have one row for each gap."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array

from ..arrays import run_starts
from .counts import Counts

FLOOR = 1e-4
"""The least probability of a bigram, chosen on InScript's development stories."""
TIE_BREAK = 5e-7
"""The most that frequency adds to a score: half of the last decimal that scores are rounded to."""
KEPT_TERMS = 8_000_000
"""The most that `KeptTerms` holds, some 100 MB."""
_NEGLIGIBLE = -100.0  # A logarithm whose number adds nothing to 1, however often.

Contexts = Sequence[Sequence[int]]
"""For each gap, the numbers of the events on one of its sides."""
Terms = Callable[[np.ndarray], csr_array]
"""Maps context events to a matrix of what each adds to each candidate's score."""


class KeptTerms:
    """`Terms` that are slow to work out, each event's kept for the next batch of gaps."""

    def __init__(self) -> None:
        self._rows: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self._size = 0

    def of(self, terms: Terms, events: np.ndarray) -> csr_array:
        """What `terms` gives, which must be the same function each time."""
        if self._size > KEPT_TERMS:
            self._rows, self._size = {}, 0
        rows, numbers = self._rows, events.tolist()
        missing = [event for event in numbers if event not in rows]
        new = terms(np.array(missing, np.int64))
        self._size += new.nnz
        for event, (start, stop) in zip(missing, pairwise(new.indptr.tolist()), strict=True):
            rows[event] = new.data[start:stop], new.indices[start:stop]
        if len(missing) == len(numbers):
            return new
        values, columns = zip(*map(rows.__getitem__, numbers), strict=True)
        bounds = np.cumsum([0, *map(len, values)], dtype=np.int32)
        parts = np.concatenate(values), np.concatenate(columns), bounds
        return csr_array(parts, shape=(len(numbers), new.shape[1]))


def sum_over(contexts: Contexts, terms: Terms) -> np.ndarray:
    """For each gap and candidate, the sum of the terms of the gap's events."""
    events, columns = np.unique(np.fromiter(chain(*contexts), np.int64), return_inverse=True)
    rows = np.repeat(np.arange(len(contexts)), [len(context) for context in contexts])
    times = np.bincount(columns * len(contexts) + rows, minlength=len(events) * len(contexts))
    return (terms(events).T @ times.reshape(len(events), len(contexts)).astype(float)).T


def bigram_sum(
    counts: Counts,
    before: Contexts,
    after: Contexts,
    term: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray],
) -> np.ndarray:
    """Equation 1: the sum of term(c, e) over each c before, and of term(e, c) over each c after.

    `term` gets the first event, second event and count of seen bigrams. The others add nothing.
    """
    index = counts.index

    def terms(events: np.ndarray, forward: bool) -> csr_array:
        owner, found = index.starting(events) if forward else index.ending(events)
        first, second = index.first[found], index.second[found]
        bounds = np.searchsorted(owner, np.arange(len(events) + 1))
        return csr_array(
            (term(first, second, counts.bigrams[found]), second if forward else first, bounds),
            shape=(len(events), len(index.events)),
        )

    return sum_over(before, lambda c: terms(c, True)) + sum_over(after, lambda c: terms(c, False))


def log_conditional(count: np.ndarray, total: np.ndarray) -> np.ndarray:
    """The logarithm of equation 2, counted up from `FLOOR` so that an unseen bigram gives 0."""
    return np.log(np.maximum(count / (np.maximum(total, 1) * FLOOR), 1))


def with_unigram(
    scores: np.ndarray, before: Contexts, after: Contexts, frequency: np.ndarray
) -> np.ndarray:
    """Scores divided by the number of context events, with ties going to the more frequent event.

    A sum over many events would make the best candidate all but certain. A gap with no known
    event around it gets the unigram's scores, and a candidate never seen gets -inf.
    """
    sizes = np.array([len(left) + len(right) for left, right in zip(before, after, strict=True)])
    tie_break = np.where(frequency > 0, TIE_BREAK * frequency / frequency.max(initial=1), -np.inf)
    scores = (scores.round(6) + tie_break) / np.maximum(sizes, 1)[:, None]
    scores[sizes == 0] = log(frequency)
    return scores


def best_of(scores: np.ndarray, sources: np.ndarray, targets: np.ndarray, size: int) -> np.ndarray:
    """Section 4.1: each target's score is the highest of its sources'. `targets` must be sorted."""
    best = np.full((len(scores), size), -np.inf)
    starts = run_starts(targets)
    best[:, targets[starts]] = np.maximum.reduceat(scores[:, sources], starts, axis=1)
    return best


def normalised(scores: np.ndarray) -> np.ndarray:
    """Scores as logarithms of probabilities. A row of -inf stays so."""
    shifted = scores - scores.max(axis=1, keepdims=True, initial=np.finfo(float).min)
    # NumPy's exp is several times slower where the result is 0 than where it is merely tiny.
    total = np.exp(np.maximum(shifted, _NEGLIGIBLE)).sum(axis=1, keepdims=True)
    shifted -= np.log(np.maximum(total, 1))
    return shifted


def log(values: np.ndarray) -> np.ndarray:
    """The natural logarithm, which is -inf for 0."""
    with np.errstate(divide="ignore"):
        return np.log(values)
