"""Each story judged by a model that never saw it, and the cloze task on the same models."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.util import minibatch

from ..chains import Chain
from ..evaluation.cloze import Cloze, Ranks, summarise
from ..evaluation.cross_validation import CrossValidation
from ..prediction.methods import METHODS

BATCH = 256
OPTIONS = {"neural": {"members": 1}}
"""Five ensembles would take most of the report's time, so each fold has one network."""

Progress = Callable[..., Iterable[Any]]


class Scores(NamedTuple):
    """The surprisal of each story's PLEs, and each method's cloze scores if there are cases."""

    bits: list[np.ndarray]
    cloze: dict[str, dict[str, Any]]


def held_out_scores(
    chains: Sequence[Chain], validation: CrossValidation, method: str, progress: Progress | None
) -> Scores:
    """The surprisal of all the stories, and the cloze scores on the sample."""
    cloze = Cloze(validation)
    bits: dict[int, np.ndarray] = {}
    ranks = []
    folds = validation.folds(method, **OPTIONS.get(method, {}))
    for fold in progress(folds, total=validation.n_folds) if progress else folds:
        ranks.append(cloze.ranks(fold))
        for batch in minibatch(fold.held_out, BATCH):
            stories = [validation.sample.get(n) or chains[n] for n in batch]
            bits.update(zip(batch, fold.model.surprisal(stories), strict=True))
    scores = {}
    if any(cloze.cases.values()):
        scores[method] = summarise(Ranks.join(ranks))
        scores |= {name: cloze.scores(name) for name in METHODS if name not in (method, "neural")}
    return Scores([bits[n] for n in range(len(chains))], scores)
