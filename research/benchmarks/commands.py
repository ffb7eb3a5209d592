"""The commands' time and memory, as ratios within one run.

python -m research.benchmarks.commands INSCRIPT [--rounds N] [--output FILE]

It needs NLTK's gutenberg, and runs on Linux and macOS.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Annotated, NamedTuple

import typer
from nltk.corpus import gutenberg

from research.corpora.gold import DEFAULT_PATH, chain, load_stories
from research.prediction.cloze import GOLD, scenarios
from spacy_scripts import storage
from spacy_scripts.evaluation.tables import markdown

STORIES = Path(__file__).parents[2] / "assets" / "restaurant.jsonl"
COMMANDS = (
    "--help",
    "senses bill",
    "evaluate STORIES -s restaurant",
    "report STORIES -s restaurant",
    "report STORIES",
)
WORDS = 30_000, 150_000
NACHOS_FOLD = 0.11
"""The seconds that are quoted for one fold of nachos (Rudinger et al., 2015). We did not run it."""

PARSE = """
import sys, spacy, srsly
nlp = spacy.load("en_core_web_md")
list(nlp.pipe(row["text"] for row in srsly.read_jsonl(sys.argv[1])))
"""
WHOLE = """
import pathlib, sys, spacy
getattr(spacy.load("en_core_web_md"), sys.argv[1])(pathlib.Path(sys.argv[2]).read_text("utf-8"))
"""
# A child counts the memory of the process that started it as its own, so a small one starts it.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabyte = 2**20 if sys.platform == "darwin" else 2**10
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / megabyte)
"""


class Cost(NamedTuple):
    """Seconds on the clock and of all processes' processor time, and the largest one's peak MB."""

    clock: float
    processor: float
    memory: float


def measure(*arguments: object) -> Cost:
    """The cost of running Python with these arguments."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    return Cost(*map(float, subprocess.check_output(command).split()))


def time_table(folder: Path, rounds: int) -> str:
    """Each command over spaCy alone. They take turns, so that a slow minute is slow for all."""
    runs = {"Loading `en_core_web_md` and parsing": ["-c", PARSE, STORIES]}
    for line in COMMANDS:
        arguments = [STORIES if word == "STORIES" else word for word in line.split()]
        output = ["-o", folder / "report.html"] if "report" in arguments else []
        runs[f"`{line}`"] = ["-m", "spacy_scripts", *arguments, *output]
    turns = [[measure(*arguments) for arguments in runs.values()] for _ in range(rounds)]
    costs = [Cost(*map(median, zip(*own, strict=True))) for own in zip(*turns, strict=True)]
    rows = [
        [
            name,
            *(
                f"{x:.2f}"
                for x in (c.clock, c.clock / costs[0].clock, c.processor / costs[0].processor)
            ),
        ]
        for name, c in zip(runs, costs, strict=True)
    ]
    return markdown(["Command", "Seconds", "Ratio, by the clock", "Ratio, by processor time"], rows)


def memory_table(folder: Path) -> str:
    """How the peak memory grows from one long story to another five times as long."""
    words = re.findall(r"\S+\s*", gutenberg.raw("austen-emma.txt"))
    paths = [folder / f"{size}.txt" for size in WORDS]
    for size, path in zip(WORDS, paths, strict=True):
        path.write_text("".join(words[:size]), "utf-8")
    runs: dict[str, list[object]] = {
        "The Doc itself: its tokens": ["-c", WHOLE, "make_doc"],
        "`en_core_web_md` on the whole text": ["-c", WHOLE, "__call__"],
        "`extract -s restaurant`": ["-m", "spacy_scripts", "extract", "-s", "restaurant"],
    }
    rows = []
    for name, arguments in runs.items():
        short, long = (measure(*arguments, path).memory for path in paths)
        slope = 1000 * (long - short) / (WORDS[1] - WORDS[0])
        rows.append([name, f"{short:,.0f}", f"{long:,.0f}", f"{slope:.1f}"])
    sizes = [f"Peak MB, {size:,} words" for size in WORDS]
    return markdown(["One story", *sizes, "MB for each further 1,000"], rows)


def leave_one_out_table(inscript: Path, rounds: int) -> str:
    """Training and all folds of the PLE bigram, from InScript's gold chains."""
    stories = load_stories(inscript)
    parts = scenarios(stories, [chain(story, *GOLD) for story in stories], GOLD).values()
    times = []
    for _ in range(rounds):
        start = time.process_time()
        for scenario in parts:
            scenario.ranks("ple_bigram")
        times.append(time.process_time() - start)
    ours, theirs = median(times), NACHOS_FOLD * len(stories)
    row = [
        f"{len(stories)} folds of `ple_bigram`",
        f"{ours:.2f}",
        f"{theirs:.0f}",
        f"{theirs / ours:.0f}",
    ]
    return markdown(
        ["Leave-one-out", "Processor seconds", "nachos, as quoted", "Times as fast"], [row]
    )


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    rounds: int = 3,
    output: Path = Path("metrics/commands.md"),
) -> None:
    """Print the three tables, and write them."""
    leave_one_out = leave_one_out_table(inscript, rounds)
    with tempfile.TemporaryDirectory() as folder:
        tables = time_table(Path(folder), rounds), memory_table(Path(folder)), leave_one_out
    print(*tables, sep="\n", end="")
    storage.write(output, "\n".join(tables))


if __name__ == "__main__":
    typer.run(main)
