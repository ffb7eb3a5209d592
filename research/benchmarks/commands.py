"""The time and memory of each command, start-up included, on a small input and on ten times it.

python -m research.benchmarks.commands [--words N] [--stories N] [--output FILE]

It needs NLTK's gutenberg, brown and webtext, coreferee's weights and the `wordnet` extra. It runs
on Linux and macOS.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import srsly
import typer
from nltk.corpus import brown, gutenberg, webtext

from spacy_scripts.evaluation.tables import markdown
from spacy_scripts.jobs.workers import local_cores

STORY_WORDS = 200
GIGAWORD = 4_000_000_000  # English Gigaword, fifth edition
RESTAURANT = Path(__file__).parents[2] / "assets" / "restaurant.jsonl"

# It leaves out NLTK's similarity and writes nothing, which can only lower our ratio.
PLAIN_STACK = """
import sys, spacy, srsly
from spacy_wordnet.wordnet_annotator import WordnetAnnotator
nlp = spacy.load("en_core_web_md")
nlp.add_pipe("coreferee")
senses = WordnetAnnotator(nlp, "spacy_wordnet")
for doc in nlp.pipe((row["text"] for row in srsly.read_jsonl(sys.argv[1])), batch_size=32):
    senses(doc)
"""
# A child counts the memory of the process that started it as its own, so a small one starts it.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabyte = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_utime + used.ru_stime, used.ru_maxrss / megabyte)
"""


class Cost(NamedTuple):
    """Seconds on the clock and of all processes' processor time, and the largest one's peak MB."""

    clock: float
    processor: float
    memory: float


def measure(*arguments: object) -> Cost:
    """The cost of running Python with these arguments."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    printed = subprocess.check_output(command)
    cost = Cost(time.perf_counter() - start, *map(float, printed.split()))
    print(*arguments[2:], cost, file=sys.stderr)
    return cost


def command(line: str) -> Cost:
    return measure("-m", "spacy_scripts", *line.split())


def passages() -> Iterator[str]:
    """Novels, edited prose and web text in turn, as pieces of about a story's length."""
    novels = [name for name in gutenberg.fileids() if re.match("austen|chest|carr|melv", name)]
    sources = [gutenberg.raw(novels), " ".join(brown.words()), webtext.raw()]
    pieces = [re.findall(rf"(?:\S+\s+){{{STORY_WORDS}}}", text) for text in sources]
    for some in pieces:
        random.Random(0).shuffle(some)
    return (piece for trio in zip(*pieces, strict=False) for piece in trio)


def write(name: str, texts: Iterable[str]) -> str:
    srsly.write_jsonl(name, ({"text": text} for text in texts))
    return name


def extraction(words: int) -> dict[str, Cost]:
    """`extract` on text that nothing was tuned to, and the plain stack on the larger input."""
    texts = list(islice(passages(), 10 * words // STORY_WORDS))
    if len(texts) < 10 * words // STORY_WORDS:
        raise typer.BadParameter("NLTK's corpora do not have ten times that many words.")
    inputs = {
        "sentence": write("sentence.jsonl", ["The waitress brought us some water."]),
        "small": write("small.jsonl", texts[: len(texts) // 10]),
        "large": write("large.jsonl", texts),
        "one story": write("one.jsonl", [" ".join(texts[: len(texts) // 2])[:2_000_000]]),
    }
    costs = {
        name: command(f"extract {path} -s restaurant -o out.jsonl") for name, path in inputs.items()
    }
    return costs | {"plain stack": measure("-c", PLAIN_STACK, inputs["large"])}


def workflow(stories: int, *, parse_once: bool) -> dict[str, Cost]:
    """The commands on raw restaurant stories, repeated as needed, with their induced script."""
    texts = cycle(row["text"] for row in srsly.read_jsonl(RESTAURANT))
    path = write("stories.jsonl", islice(texts, stories))
    lines = []
    if parse_once:
        lines.append(f"extract {path} -s restaurant -o stories.spacy")
        path = "stories.spacy"
    lines += [
        f"induce {path} -o mine.yml",
        f"check mine.yml {path}",
        f"train {path} -s mine.yml -o model.npz",
        f"evaluate {path} -s mine.yml",
        f"report {path} -s mine.yml -o report.html",
    ]
    if not parse_once:
        lines += ["predict Hello. -s mine.yml -m model.npz", "senses bill"]
    return {line.split()[0]: command(line) for line in lines}


def main(
    words: int = 10_000, stories: int = 100, output: Path = Path("metrics/commands.json")
) -> None:
    output = output.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        few = workflow(stories, parse_once=False)
        extract = extraction(words)
        many = workflow(10 * stories, parse_once=True)
    small, large, plain = extract["small"], extract["large"], extract["plain stack"]
    per_million = (large.processor - small.processor) / (9 * words) * 1e6
    costs = {
        "extract, one sentence": extract["sentence"],
        f"extract, {words:,} words": small,
        f"extract, {10 * words:,} words": large,
        f"plain stack, {10 * words:,} words": plain,
        f"extract, one story of {5 * words:,} words": extract["one story"],
        **{f"{name}, {stories:,} stories": cost for name, cost in few.items()},
        **{f"{name}, {10 * stories:,} stories, DocBin": cost for name, cost in many.items()},
    }
    figures = {
        "Cores": local_cores(),
        "Plain stack over extract, by the clock": plain.clock / large.clock,
        "Plain stack over extract, by processor time": plain.processor / large.processor,
        "extract on ten times the words: time": large.clock / small.clock,
        "extract on ten times the words: memory": large.memory / small.memory,
        "extract: processor seconds for each million words": per_million,
        "extract: core-hours for Gigaword": per_million * GIGAWORD / 1e6 / 3600,
        f"induce, train and report on {stories} stories: seconds": sum(
            few[name].clock for name in ("induce", "train", "report")
        ),
    }
    rows = [
        [n, f"{c.clock:.1f}", f"{c.processor:.1f}", f"{c.memory:.0f}"] for n, c in costs.items()
    ]
    text = markdown(["Command", "Seconds", "Processor seconds", "Peak MB"], rows) + "\n"
    text += markdown(["Figure", "Value"], ([n, f"{value:.3g}"] for n, value in figures.items()))
    print(text)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, {name: cost._asdict() for name, cost in costs.items()} | figures)
    output.with_suffix(".md").write_text(text)


if __name__ == "__main__":
    typer.run(main)
