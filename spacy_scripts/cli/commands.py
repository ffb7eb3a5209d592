"""The commands: their options, and what they print."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from .. import __version__, api
from ..evaluation import SAMPLE
from ..prediction import DEFAULT, METHODS
from .shell import Labeler, Pipeline, app, command, count, say

Script = Annotated[
    str | None,
    Option(
        "--script",
        "-s",
        metavar="SCRIPT",
        help="A bundled script's name, a script file, or auto. A DocBin from extract needs none.",
    ),
]
Model = Annotated[Path | None, Option("--model", "-m", help="A predictor that train saved.")]
Method = Annotated[str, Option(metavar="NAME", help=f"The predictor: {', '.join(METHODS)}.")]


def _output(help: str) -> object:
    return Option("--output", "-o", metavar="PATH", help=help, show_default=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"spacy-scripts {__version__}")
        raise Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


@command
def induce(
    *,
    corpus: "api.Corpus",
    output: Annotated[str, _output("The script file to write. Default: stdout.")] = "-",
    participants: Annotated[
        str | None, Option(metavar="A,B,C", help="Take these participants, and find their senses.")
    ] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="The script's. Default: the file's.")
    ] = None,
    job: "api.Job",
) -> None:
    """Propose a script from 15 or more raw stories, as a file for you to edit."""
    names = participants.split(",") if participants else ()
    path = None if output == "-" else output
    proposal = api.induce(corpus, path, participants=names, name=name, job=job)
    for warning in proposal.warnings:
        say(f"Warning: {warning}")
    if path:
        say(f"Wrote {output}, with the participants {', '.join(proposal.script.participants)}.")
        if proposal.script.steps:
            say(f"The steps are {', '.join(proposal.script.steps)}.")
        for phrase, stories in proposal.boilerplate.items():
            say(f"Set aside as boilerplate in {stories} of {proposal.stories} stories: {phrase}")
    else:
        print(proposal, end="")


@command
def senses(word: Annotated[str, Argument(help='A noun, such as bill or "credit card".')]) -> None:
    """List a noun's WordNet synsets, to choose from when you edit a script."""
    print(api.senses(word))


@command
def check(
    *,
    script: Annotated[str, Argument(help="A script file, or a bundled script's name.")],
    corpus: "api.Corpus",
    job: "api.Job",
) -> None:
    """Show what each participant and step of a script catches, and what none does."""
    print(api.check(script, corpus, job=job))


@command
def extract(
    *,
    corpus: "api.Corpus",
    script: Script = None,
    output: Annotated[
        str,
        _output(
            "A .jsonl, .csv, .tsv, .parquet, .xes or .spacy file, or folder/. Default: stdout."
        ),
    ] = "-",
    frames: Annotated[bool, Option("--frames", help="Add each event's frame and roles.")] = False,
    rows: Annotated[
        str,
        Option(
            metavar="KIND",
            help="A row for each of: events (PLEs), all (states and nouns too), frames.",
        ),
    ] = "events",
    surprisal: Annotated[
        bool, Option("--surprisal", help="Add each event's surprisal. --model implies it.")
    ] = False,
    model: Model = None,
    job: "api.Job",
) -> None:
    """Write the events of each story, with their participants and offsets.

    A job that is stopped goes on from its finished shards when you run it again.
    """
    found = api.extract(
        corpus,
        sys.stdout.buffer if output == "-" else output,
        script=script,
        rows=rows,
        frames=frames,
        surprisal=surprisal,
        model=model,
        job=job,
    )
    assert isinstance(found, tuple), "Only a call with no output returns the rows."
    empty = f", none in {found.without_rows:,} of them" if found.without_rows else ""
    stories = count(found.stories, "story", "stories")
    say(f"Found {count(found.rows, 'frame' if rows == 'frames' else 'event')} in {stories}{empty}.")


@command
def train(
    *,
    corpus: "api.Corpus",
    script: Script = None,
    output: Annotated[Path, _output("The file for the model, such as model.npz.")],
    method: Method = DEFAULT,
    job: "api.Job",
) -> None:
    """Train an event predictor on the stories. It needs no labels."""
    model = api.train(corpus, output, script=script, method=method, job=job)
    say(f"Wrote {output}, which ranks {count(len(model.ples), 'event')}.")


@command
def evaluate(
    *,
    corpus: "api.Corpus",
    script: Script = None,
    output: Annotated[list[Path] | None, _output("A .json or .md file. May be repeated.")] = None,
    method: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this method. May be repeated.")
    ] = None,
    folds: Annotated[int, Option(min=2, metavar="N", help="Folds of cross-validation.")] = 5,
    sample: Annotated[
        int, Option(min=1, metavar="N", help="Ask about this many stories, and learn from all.")
    ] = SAMPLE,
    job: "api.Job",
) -> None:
    """Score the predictor and its baselines at guessing hidden events (narrative cloze)."""
    scores = api.evaluate(
        corpus, *output or (), script=script, methods=method, folds=folds, sample=sample, job=job
    )
    print(api.scores_table(scores), end="")


@command
def predict(
    text: Annotated[str, Argument(help="A story, with ___ for a gap, or - for stdin.")],
    script: Script = None,
    model: Model = None,
    participant: Annotated[
        str | None, Option(metavar="LABEL", help="Ask what happens to this participant.")
    ] = None,
    k: Annotated[int, Option("-k", min=1, metavar="N", help="How many events to list.")] = 10,
    steps_only: Annotated[
        bool, Option("--steps-only", help="Take the gap to hide a step of the script.")
    ] = False,
    pipeline: Pipeline = None,
    labeller: Labeler = "best",
) -> None:
    """List the likeliest next events, or those at a gap, with their probabilities."""
    if text == "-":
        from ..corpus.sources import Source  # `--help` need not wait for chardet.

        text = "".join(Source(Path(text), text).lines())
    job = api.Job(pipeline, labeller)
    for found in api.predict(
        text,
        script=script,
        model=model,
        participant=participant,
        k=k,
        steps_only=steps_only,
        job=job,
    ):
        print(f"{found.probability:.3f}\t{found}")


@command
def report(
    *,
    corpus: "api.Corpus",
    script: Script = None,
    output: Annotated[Path, _output("The HTML file to write.")] = Path("report.html"),
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Compare by a category, a rating or a date.")
    ] = None,
    tables: Annotated[
        Path | None, Option(metavar="DIR", help="Write the figures here too, as CSV files.")
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The page's heading.")] = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help=f"Also score a predictor: {', '.join(METHODS)}.")
    ] = None,
    job: "api.Job",
) -> None:
    """Write one offline page: what is usual, what goes wrong, what differs, what is extraordinary.

    With no --script it induces one, and saves it beside the page for you to edit.
    """
    page = api.report(
        corpus, output, script=script, by=by, tables=tables, title=title, method=method, job=job
    )
    if page.script_file:
        say(f"Induced the script {page.script_file}. To use your edits, give it as --script.")
    say(f"Wrote {output}{f', and the tables in {tables}' if tables else ''}.")
