"""The verb-dependency pair event model of Jans et al. (2012) and Chambers and Jurafsky (2008)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..chains import Event
from ..errors import ScriptsError, did_you_mean
from .base import Gap
from .counting import EntityModel
from .counts import Counts, Index, Sum, bigram_keys
from .scoring import Contexts, bigram_sum, normalised, with_unigram
from .sequences import entity_chains, is_asked, mentions
from .tally import Table, window

SCORINGS = ("bigram", "ordered_pmi", "unordered_pmi")


class PairBigram(EntityModel):
    """Bigrams of the pair events of one entity, with the settings of Rudinger et al. (2015).

    It ignores events in fewer than `document_threshold` stories, and bigrams seen fewer than
    `count_threshold` times. `scoring` is "bigram", "ordered_pmi" or "unordered_pmi".
    """

    method = "pair_bigram"
    defaults = {
        "skip": None,
        "count_threshold": 1,
        "document_threshold": 5,
        "discount": 0.75,
        "scoring": "bigram",
    }

    @classmethod
    def layout(cls, options: Mapping[str, Any]) -> dict[str, Table]:
        if (scoring := options["scoring"]) not in SCORINGS:
            raise ScriptsError(
                f"There is no scoring '{scoring}'. {did_you_mean(scoring, SCORINGS)}"
            )
        if not 0 < options["discount"] <= 1:
            raise ScriptsError(
                f"discount must be above 0 and at most 1, not {options['discount']}."
            )
        return super().layout(options) | {"pairs": Table(entity_chains, window(options["skip"]))}

    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        before = [self._context(gap.before, gap) for gap in gaps]
        after = [self._context(gap.after, gap) for gap in gaps]
        if self.options["scoring"] == "bigram":
            scores = discounted_bigram(self._kept, before, after, self.options["discount"])
        elif self.options["scoring"] == "ordered_pmi":
            scores = ordered_pmi(self._kept, before, after)
        else:
            both = [left + right for left, right in zip(before, after, strict=True)]
            scores = ordered_pmi(self._both_ways, both, [[]] * len(gaps))
        return normalised(with_unigram(scores, before, after, self._kept.frequency))

    @cached_property
    def _kept(self) -> Counts:
        counts = self.tables["pairs"]
        # In a tiny corpus no event reaches the threshold, and the most widespread ones have to do.
        least = min(self.options["document_threshold"], counts.documents.max(initial=0))
        events = counts.documents >= least
        bigrams = counts.bigrams >= self.options["count_threshold"]
        bigrams &= events[counts.index.first] & events[counts.index.second]
        return replace(
            counts, frequency=counts.frequency * events, bigrams=counts.bigrams * bigrams
        )

    @cached_property
    def _both_ways(self) -> Counts:
        """Unordered PMI is ordered PMI with each bigram counted in both orders."""
        index, both = self._kept.index, Sum()
        both.add(index.keys, self._kept.bigrams)
        both.add(bigram_keys(index.second, index.first, 0), self._kept.bigrams)
        keys, bigrams = both.total()
        return replace(self._kept, index=Index(index.events, keys), bigrams=bigrams)

    def _context(self, events: Sequence[Event], gap: Gap) -> list[int]:
        pairs = {place: pair for place, pair, filler in mentions(events) if is_asked(filler, gap)}
        return self._kept.known(pairs.values())


def discounted_bigram(
    counts: Counts, before: Contexts, after: Contexts, discount: float
) -> np.ndarray:
    """Equation 1 with absolute discounting, less a constant for each gap.

    P(b | a) = max(count(a, b) - discount, 0) / count(a, any) + freed(a) * P(b)
    """
    totals = np.maximum(counts.totals, 1)
    freed = np.where(counts.followers > 0, discount * counts.followers / totals, 1)
    unigram = np.maximum(counts.frequency, 1) / max(counts.frequency.sum(), 1)

    def gain(a: np.ndarray, b: np.ndarray, count: np.ndarray) -> np.ndarray:
        return np.log1p(np.maximum(count - discount, 0) / (totals[a] * freed[a] * unigram[b]))

    return (
        np.outer([len(events) for events in before], np.log(unigram))
        + np.outer([len(events) for events in after], np.log(freed))
        + bigram_sum(counts, before, after, gain)
    )


def ordered_pmi(counts: Counts, before: Contexts, after: Contexts) -> np.ndarray:
    """The sum of log P(a, b) / (P(a, any) * P(any, b)) over the seen bigrams with the context."""
    total = counts.totals.sum()

    def pmi(a: np.ndarray, b: np.ndarray, count: np.ndarray) -> np.ndarray:
        ratio = count * total / np.maximum(counts.totals[a] * counts.totals_as_second[b], 1)
        return np.log(np.where(count > 0, ratio, 1))

    return bigram_sum(counts, before, after, pmi)
