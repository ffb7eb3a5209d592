"""Time and peak memory of the count models on large synthetic corpora."""

import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import srsly
import typer

from spacy_scripts.chains import Argument, Chain, Event
from spacy_scripts.evaluation.tables import markdown
from spacy_scripts.prediction.counting import CountModel
from spacy_scripts.prediction.methods import train
from spacy_scripts.prediction.tally import MAX_DISTINCT

BIGRAM_MODELS = ["ple_bigram", "pair_bigram", "multi_argument"]
DISTINCT = 100_000
LENGTH = 10
QUERIES = 20


def vocabulary(size: int) -> list[Event]:
    """Distinct events, four for each verb. One entity is in all: the pair model's worst case."""
    hero, *others = (Argument(f"p{number}", number, "", True) for number in range(10))
    events = []
    for number in range(size):
        verb, form = divmod(number, 4)
        other = others[verb % len(others)]
        forms = [(hero, None, None), (hero, other, None), (other, hero, None), (other, None, hero)]
        events.append(Event(f"v{verb}", *forms[form]))
    return events


def random_chains(events: list[Event], count: int, length: int) -> Iterator[Chain]:
    """Events drawn evenly, so that nearly every bigram is new: the worst case for memory."""
    random = np.random.default_rng(0)
    for number in range(count):
        drawn = random.integers(len(events), size=length).tolist()
        yield Chain(str(number), "synthetic", tuple(events[i] for i in drawn))


def measure(method: str, count: int, length: int, distinct: int) -> dict[str, float]:
    """CPU times, and the peak memory of this process."""
    events = vocabulary(distinct)
    start = time.process_time()
    model = train(random_chains(events, count, length), method)
    training = time.process_time() - start
    assert isinstance(model, CountModel)
    times = []
    for chain in random_chains(events, QUERIES, LENGTH):
        start = time.process_time()
        assert model.rank(chain.events[:5], chain.events[5:], participant="p0")
        times.append(time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "Distinct PLEs": len(model.ples),
        "Bigrams, millions": sum(len(table.bigrams) for table in model.tables.values()) / 1e6,
        "Training, s": training,
        "First rank, s": times[0],
        "Later ranks, ms": 1000 * float(np.median(times)),
        "Peak memory, GB": peak / (1e9 if sys.platform == "darwin" else 1e6),
    }


def main(
    method: list[str] = BIGRAM_MODELS,
    chains: int = 1_000_000,
    long_chain: int = 1_000_000,
    output: Path = Path("metrics/counts.json"),
) -> None:
    """Measure each method on many short chains, and the PLE bigram on one long one."""
    runs = {
        f"{name}, {chains:,} chains of {LENGTH}": (name, chains, LENGTH, DISTINCT)
        for name in method
    }
    runs[f"ple_bigram, one chain of {long_chain:,}"] = ("ple_bigram", 1, long_chain, MAX_DISTINCT)
    output.parent.mkdir(parents=True, exist_ok=True)
    results = {}
    for name, run in runs.items():
        # A process for each, so that the peak memory is its own.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            results[name] = process.submit(measure, *run).result()
        srsly.write_json(output, results)
    rows = [[name, *(f"{round(x, 1):,}" for x in row.values())] for name, row in results.items()]
    print(markdown(["Run", *next(iter(results.values()))], rows))


if __name__ == "__main__":
    typer.run(main)
