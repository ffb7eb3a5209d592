"""Scores as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

SYSTEMS = {
    "unigram": "Most frequent event",
    "participant_unigram": "Most frequent event of the participant",
    "pair_bigram": "Pair bigram (Jans et al.)",
    "ordered_pmi": "Pair events, ordered PMI",
    "unordered_pmi": "Pair events, unordered PMI",
    "multi_argument": "Multi-argument (Pichotta and Mooney)",
    "ple_bigram": "PLE bigram (Ahrendt and Demberg)",
    "backoff": "PLE bigram with back-off",
    "neural": "Neural",
}
HEADINGS = {
    "coverage": "Coverage",
    "r@1": "R@1",
    "r@10": "R@10",
    "r@50": "R@50",
    "ple_r@10": "R@10, whole PLEs",
    "mrr": "MRR",
    "mean_rank": "Mean rank, if covered",
}


def cloze_table(results: Mapping[str, Mapping[str, Any]], of: str = "System") -> str:
    """One row for each system's `summarise`, with half the width of each 95% interval."""
    rows = [
        [SYSTEMS.get(name, name), *(with_interval(summary, measure) for measure in HEADINGS)]
        for name, summary in results.items()
    ]
    return markdown([of, *HEADINGS.values()], rows)


def with_interval(summary: Mapping[str, Any], measure: str) -> str:
    """A measure as text, such as "0.520 ±0.009"."""
    if summary[measure] is None:
        return "n/a"
    low, high = summary["intervals"][measure]
    digits = 1 if measure == "mean_rank" else 3
    return f"{summary[measure]:.{digits}f} ±{(high - low) / 2:.{digits}f}"


def markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table whose first column is text and whose others are figures."""
    rule = ["---", *["---:"] * (len(headings) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, rule, *rows])
