"""Leave-one-out by subtracting counts, timed beside retraining for each fold."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer

from research.corpora.gold import DEFAULT_PATH, chain, load_stories
from research.prediction.cloze import GOLD, Scenario, scenarios
from spacy_scripts.evaluation.cloze import leave_one_out, rank_cases
from spacy_scripts.prediction.ple_bigram import PLEBigram

SAMPLE = 100
"""Retraining is timed on one fold in this many, and at least on one."""


def seconds(corpus: Scenario) -> dict[str, float]:
    """The CPU time of all folds, each way: with the ranking of their cases, and without."""
    chains, cases = corpus
    model, training = _timed(lambda: PLEBigram.train(chains))
    sample = range(0, len(chains), SAMPLE)
    scale = len(chains) / len(sample)
    folds, retraining = _timed(
        lambda: [PLEBigram.train(chains[:n] + chains[n + 1 :]) for n in sample]
    )
    _, ranking = _timed(
        lambda: [rank_cases(m, [cases[n]]) for m, n in zip(folds, sample, strict=True)]
    )
    return {
        "subtracting": training + _timed(lambda: leave_one_out(model, chains, cases))[1],
        "retraining": scale * (retraining + ranking),
        "subtracting_models_only": _timed(lambda: all(map(model.without, chains)))[1],
        "retraining_models_only": scale * retraining,
    }


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    output: Path = Path("metrics/inscript-cloze/speed.json"),
) -> None:
    """Time the PLE bigram's folds, with a model for each scenario and with one for all."""
    stories = load_stories(inscript)
    apart = scenarios(stories, [chain(story, *GOLD) for story in stories], GOLD).values()
    times = [seconds(scenario) for scenario in apart]
    together = Scenario([c for s in apart for c in s.chains], [c for s in apart for c in s.cases])
    results = {
        "a model for each scenario": {name: sum(t[name] for t in times) for name in times[0]},
        "one model for all": seconds(together),
    }
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, results)


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


if __name__ == "__main__":
    typer.run(main)
