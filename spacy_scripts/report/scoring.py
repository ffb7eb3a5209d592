"""Each story judged by a model that never saw it, and the cloze task on the same models."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.util import minibatch

from ..evaluation.cloze import Ranks, folds, narrative_cloze, rank_cases, summarise
from ..evaluation.cloze_cases import cases_of
from ..prediction.methods import METHODS
from .digests import Digest

FOLDS = 5
SAMPLE = 1000
"""The most stories that the models train on and the cloze task asks about."""
BATCH = 256
OPTIONS = {"neural": {"members": 1}}
"""Five ensembles would take most of the report's time, so each fold has one network."""

Progress = Callable[..., Iterable[Any]]


class Scores(NamedTuple):
    """The surprisal of each story's PLEs, and each method's cloze scores if there are cases."""

    bits: list[np.ndarray]
    cloze: dict[str, dict[str, Any]]


def held_out_scores(digests: Sequence[str], method: str, progress: Progress | None) -> Scores:
    """Cross-validation on a sample of the stories. The folds' models share out the others."""
    shuffled = random.Random(0).sample(range(len(digests)), len(digests))
    sample, others = sorted(shuffled[:SAMPLE]), shuffled[SAMPLE:]
    chains = [Digest.read(digests[number]).chain for number in sample]
    cases = [cases_of(chain) for chain in chains]
    bits: dict[int, np.ndarray] = {}
    ranks = []
    models = folds(chains, method, FOLDS, **OPTIONS.get(method, {}))
    for fold, (model, unseen) in enumerate(progress(models, total=FOLDS) if progress else models):
        ranks.append(rank_cases(model, [cases[position] for position in unseen]))
        numbers = [sample[position] for position in unseen] + others[fold::FOLDS]
        for batch in minibatch(numbers, BATCH):
            stories = [Digest.read(digests[number]).chain for number in batch]
            bits.update(zip(batch, model.surprisal(stories), strict=True))
    cloze = {}
    if any(cases):
        baselines = [name for name in METHODS if name not in (method, "neural")]
        cloze = {method: summarise(Ranks.join(ranks))}
        cloze |= narrative_cloze(chains, baselines, FOLDS, cases)
    return Scores([bits[number] for number in range(len(digests))], cloze)
