"""The narrative cloze task: how high a predictor ranks an event that was hidden from it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..chains import Chain
from ..errors import ScriptsError
from ..prediction.base import Predictor
from ..prediction.counting import BATCH_SCORES, CountModel
from ..prediction.methods import METHODS, train
from .bootstrap import interval
from .cloze_cases import Case, cases_of

BATCH = 256
Stories = Sequence[Sequence[Case]]
"""The cases of each story."""


class Ranks(NamedTuple):
    """For each case its story and the ranks of its answers, from 1. A miss has infinite rank."""

    story: np.ndarray
    pair: np.ndarray
    ple: np.ndarray

    @classmethod
    def join(cls, parts: Iterable["Ranks"]) -> "Ranks":
        """The cases of all the parts, whose stories are kept apart."""
        rows, stories = [np.zeros((3, 0))], 0
        for part in parts:
            rows.append(np.array([part.story + stories, part.pair, part.ple]))
            stories += int(part.story.max(initial=-1)) + 1
        return cls(*np.hstack(rows))


MEASURES: dict[str, Callable[[Ranks], np.ndarray]] = {
    "coverage": lambda ranks: ranks.pair < np.inf,
    "r@1": lambda ranks: ranks.pair <= 1,
    "r@10": lambda ranks: ranks.pair <= 10,
    "r@50": lambda ranks: ranks.pair <= 50,
    "ple_r@10": lambda ranks: ranks.ple <= 10,
    "mrr": lambda ranks: 1 / ranks.pair,
    "mean_rank": lambda ranks: ranks.pair,
}


def narrative_cloze(
    chains: Sequence[Chain],
    methods: Iterable[str] = METHODS,
    n_folds: int = 5,
    stories: Stories | None = None,
) -> dict[str, dict[str, Any]]:
    """Each method's scores by cross-validation, on the same folds and cases. It needs no gold."""
    stories = [cases_of(chain) for chain in chains] if stories is None else stories
    if not any(stories):
        raise ScriptsError(
            "The stories give no cloze case: no event has a participant and an entity that is "
            "mentioned twice. Check that the script fits them, with `spacy-scripts check`."
        )
    return {name: summarise(cross_validate(chains, name, n_folds, stories)) for name in methods}


def rank_cases(model: Predictor, stories: Stories) -> Ranks:
    """The ranks that a model gives to the answers of stories that it was not trained on."""
    return _rank(model, stories, _columns(model))


def leave_one_out(model: CountModel, chains: Sequence[Chain], stories: Stories) -> Ranks:
    """The ranks of each story's cases, from a model of all `chains` less that story's counts."""
    columns = _columns(model)
    return Ranks.join(
        _rank(model.without(chain), [cases], columns)
        for chain, cases in zip(chains, stories, strict=True)
        if cases
    )


def folds(
    chains: Sequence[Chain], method: str, n_folds: int = 5, **options: Any
) -> Iterator[tuple[Predictor, list[int]]]:
    """For each fold, a model and the positions of the chains that it was not trained on."""
    n_folds = min(n_folds, len(chains))
    if n_folds < 2:
        raise ScriptsError("Cross-validation needs two or more stories, and two or more folds.")
    for fold in range(n_folds):
        seen = [chain for position, chain in enumerate(chains) if position % n_folds != fold]
        yield train(seen, method, **options), list(range(fold, len(chains), n_folds))


def cross_validate(
    chains: Sequence[Chain], method: str, n_folds: int = 5, stories: Stories | None = None
) -> Ranks:
    """The ranks of each story's cases, from a model of the other folds."""
    stories = [cases_of(chain) for chain in chains] if stories is None else stories
    return Ranks.join(
        rank_cases(model, [stories[position] for position in unseen])
        for model, unseen in folds(chains, method, n_folds)
    )


def summarise(ranks: Ranks) -> dict[str, Any]:
    """The measures, and their 95% intervals. The mean rank is over the cases that are covered."""
    summary: dict[str, Any] = {"cases": len(ranks.pair), "stories": len(set(ranks.story))}
    intervals = {}
    for name, measure in MEASURES.items():
        values = measure(ranks)
        counted = np.isfinite(values)
        summary[name] = float(values[counted].mean()) if counted.any() else None
        if counted.any():
            intervals[name] = interval(values[counted], ranks.story[counted])
    return summary | {"intervals": intervals}


def average_ranks(scores: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """The rank of one column in each row. Ties take their average rank, and column -1 is a miss."""
    if not scores.size:
        return np.full(len(answers), np.inf)
    own = scores[np.arange(len(answers)), answers, None]
    ranks = (scores > own).sum(axis=1) + ((scores == own).sum(axis=1) + 1) / 2
    return np.where((answers >= 0) & (own[:, 0] > -np.inf), ranks, np.inf)


def _columns(model: Predictor) -> dict[object, int]:
    return {key: column for keys in (model.pairs, model.ples) for column, key in enumerate(keys)}


def _rank(model: Predictor, stories: Stories, columns: Mapping[object, int]) -> Ranks:
    cases = [case for story in stories for case in story]
    pair, ple = np.zeros((2, len(cases)))
    step = max(1, min(BATCH, BATCH_SCORES // max(1, len(model.ples), len(model.pairs))))
    for begin in range(0, len(cases), step):
        batch = slice(begin, begin + step)
        gaps = [case.gap for case in cases[batch]]
        answers = np.array(
            [(columns.get(case.answer, -1), columns.get(case.ple, -1)) for case in cases[batch]]
        )
        pair[batch], ple[batch] = map(average_ranks, model.scores(gaps), answers.T)
    return Ranks(np.repeat(np.arange(len(stories)), [len(story) for story in stories]), pair, ple)
