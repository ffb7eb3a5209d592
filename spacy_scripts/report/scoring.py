"""The narrative cloze on the report's stories, which is run only on request."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..chains import Chain
from ..evaluation.cloze import Ranks, fold_ranks, summarise
from ..evaluation.cloze_cases import cases_of
from ..evaluation.cross_validation import CrossValidation, TooFewStoriesError
from ..prediction.methods import METHODS

FOLDS = 5
SAMPLE = 1000
"""The most stories that the models train on and are asked about."""

Progress = Callable[..., Iterable[Any]]


def cloze_scores(
    chains: Sequence[Chain], method: str, progress: Progress | None
) -> dict[str, dict[str, Any]]:
    """The scores of `method` and of the count models. Empty if there is nothing to ask."""
    try:
        validation = CrossValidation(chains, FOLDS, SAMPLE)
    except TooFewStoriesError:
        return {}
    if validation.n_folds < FOLDS or not any(map(cases_of, validation.chains.values())):
        return {}
    scores = {}
    for name in (method, *(name for name in METHODS if name not in (method, "neural"))):
        folds = progress(range(FOLDS)) if progress and name == method else range(FOLDS)
        ranks = (fold_ranks(validation, fold, name) for fold in folds)
        scores[name] = summarise(Ranks.join(ranks))
    return scores
