"""The participant-based model of Ahrendt and Demberg (2016), sections 2.2 and 4.1."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from ..chains import Event
from .base import Gap
from .counting import CountModel
from .multi_argument import MultiArgument
from .scoring import best_of, bigram_sum, log, log_conditional, normalised, with_unigram
from .sequences import ple_chain, ple_sequence
from .tally import Table, window

_sides = attrgetter("before", "after")


class PLEBigram(CountModel):
    """Bigrams of participant-labelled events.

    With `backoff`, the pair events that it cannot give follow the others, in the order of the
    multi-argument model, as section 5 proposes.
    """

    method = "ple_bigram"
    defaults = {"skip": None, "backoff": False}

    @classmethod
    def layout(cls, options: Mapping[str, Any]) -> dict[str, Table]:
        tables = MultiArgument.layout(options) if options["backoff"] else super().layout(options)
        return tables | {"ples": Table(ple_chain, window(options["skip"]))}

    def equation_1(self, gaps: Sequence[Gap]) -> np.ndarray:
        """Equations 1 and 2 for every PLE, with ties going to the unigram."""
        counts = self.tables["ples"]
        # The cases of one verb come together and differ only in whom they ask about.
        runs = [(sides, len(list(run))) for sides, run in groupby(gaps, _sides)]
        before = [self._context(sides[0]) for sides, _ in runs]
        after = [self._context(sides[1]) for sides, _ in runs]
        scores = bigram_sum(
            counts, before, after, lambda first, _, n: log_conditional(n, counts.totals[first])
        )
        return with_unigram(scores, before, after, counts.frequency).repeat([n for _, n in runs], 0)

    def ple_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        return self.given_participants(self.equation_1(gaps), gaps)

    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        return self._to_pairs(self.equation_1(gaps), gaps)

    def scores(self, gaps: Sequence[Gap]) -> tuple[np.ndarray, np.ndarray]:
        of_ples = self.equation_1(gaps)
        return self._to_pairs(of_ples, gaps), self.given_participants(of_ples, gaps)

    def _to_pairs(self, of_ples: np.ndarray, gaps: Sequence[Gap]) -> np.ndarray:
        """Section 4.1. For an entity with no label, the unigram or the back-off has to guess."""
        backoff = self.options["backoff"]
        guess = -np.inf if backoff else log(self.tables["pairs"].frequency)
        scores = np.full((len(gaps), len(self.pairs)), guess)
        for rows, pairs, ples in self.roles_asked(gaps):
            scores[rows] = best_of(of_ples[rows], ples, pairs, len(self.pairs))
        if backoff:
            given = scores > -np.inf
            lowest = scores.min(axis=1, keepdims=True, where=given, initial=0)
            others = MultiArgument(self.tables, self.options, self.vocabulary).pair_scores(gaps)
            scores = np.where(given, scores, lowest - 1 + others)
        return normalised(scores)

    def _context(self, events: Sequence[Event]) -> list[int]:
        return self.tables["ples"].known(ple_sequence(events))
