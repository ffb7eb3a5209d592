"""The narrative cloze task: how high a predictor ranks an event that was hidden from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..chains import Chain
from ..errors import ScriptsError
from ..prediction.base import Predictor
from ..prediction.counting import BATCH_SCORES, CountModel
from ..prediction.methods import METHODS
from .bootstrap import interval
from .cloze_cases import Case, cases_of
from .copies import copy_groups
from .cross_validation import CrossValidation

BATCH = 256
COUNT_BATCH = 48
"""The gaps that a count model scores at a time. Measured: more leave the processor's cache."""
StoryCases = Sequence[Sequence[Case]]
"""The cases of each story. A story and its copies count as one."""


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


def fold_ranks(validation: CrossValidation, fold: int, method: str, **options: Any) -> Ranks:
    """The ranks that a method gives to the answers of one fold's stories."""
    groups = validation.test(fold)
    stories = [[case for chain in group for case in cases_of(chain)] for group in groups]
    return rank_cases(validation.model(fold, method, **options), stories)


def _in_turn(
    function: Callable[..., Ranks], shared: object, tasks: Sequence[tuple]
) -> Iterable[Ranks]:
    return (function(shared, *task) for task in tasks)


def narrative_cloze(
    chains: Sequence[Chain],
    methods: Iterable[str] = METHODS,
    n_folds: int = 5,
    *,
    sample: int | None = None,
    run: Callable[..., Iterable[Ranks]] = _in_turn,
) -> dict[str, dict[str, Any]]:
    """Each method's scores by cross-validation, on the same folds and cases. It needs no gold.

    The cases are those of up to `sample` distinct stories, and the models learn from all.
    `run(function, shared, tasks)` gives `function(shared, *task)` for each task, in order.
    """
    if not any(map(cases_of, chains)):
        raise ScriptsError(
            "The stories give no cloze case: no event has a participant and an entity that is "
            "mentioned twice. Check that the script fits them, with `spacy-scripts check`."
        )
    validation = CrossValidation(chains, n_folds, test_size=sample)
    folds: dict[str, list[Ranks]] = {method: [] for method in methods}
    tasks = [(fold, method) for method in folds for fold in range(validation.n_folds)]
    for ranks, (_, method) in zip(run(fold_ranks, validation, tasks), tasks, strict=True):
        folds[method].append(ranks)
    return {method: summarise(Ranks.join(parts)) for method, parts in folds.items()}


def rank_cases(model: Predictor, stories: StoryCases) -> Ranks:
    """The ranks that a model gives to the answers of stories that it was not trained on."""
    return _rank(model, stories, _columns(model))


def leave_one_out(model: CountModel, chains: Sequence[Chain], stories: StoryCases) -> Ranks:
    """The ranks of each story's cases, from a model of all `chains` less it and its copies."""
    if len(chains) != len(stories):
        raise ScriptsError("Give one list of cases for each chain, even if it is empty.")
    columns, parts = _columns(model), []
    for group in copy_groups(chains):
        if cases := [case for n in group for case in stories[n]]:
            parts.append(_rank(model.without(*(chains[n] for n in group)), [cases], columns))
    return Ranks.join(parts)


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
    ranks = ((scores > own).sum(axis=1, dtype=np.int32) + (scores >= own).sum(1, np.int32) + 1) / 2
    return np.where((answers >= 0) & (own[:, 0] > -np.inf), ranks, np.inf)


def _columns(model: Predictor) -> dict[object, int]:
    return {key: column for keys in (model.pairs, model.ples) for column, key in enumerate(keys)}


def _rank(model: Predictor, stories: StoryCases, columns: Mapping[object, int]) -> Ranks:
    cases = [case for story in stories for case in story]
    pair, ple = np.zeros((2, len(cases)))
    most = COUNT_BATCH if isinstance(model, CountModel) else BATCH
    step = max(1, min(most, BATCH_SCORES // max(1, len(model.ples), len(model.pairs))))
    for begin in range(0, len(cases), step):
        batch = slice(begin, begin + step)
        gaps = [case.gap_for(model) for case in cases[batch]]
        answers = np.array(
            [(columns.get(case.answer, -1), columns.get(case.ple, -1)) for case in cases[batch]]
        )
        pair[batch], ple[batch] = map(average_ranks, model.scores(gaps), answers.T)
    return Ranks(np.repeat(np.arange(len(stories)), [len(story) for story in stories]), pair, ple)
