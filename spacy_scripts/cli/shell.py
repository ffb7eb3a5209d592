"""What all commands share: the options for input and jobs, messages, and exit codes."""

import inspect
import sys
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from .. import api, interrupts
from ..corpus.story import Skipped
from ..errors import ScriptsError

ERROR = 1
INCOMPLETE = 3

app = Typer(
    help="Find who takes part in a set of stories, what usually happens, and what does not.",
    epilog="Exit codes: 0 done, 1 error, 2 wrong usage, 3 done but some records were left out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def say(message: str) -> None:
    """Tell the user, on standard error and clear of any progress bar."""
    from tqdm import tqdm  # `--help` need not wait for it.

    tqdm.write(message, file=sys.stderr)


def _input(help: str, metavar: str = "NAME") -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="Input", show_default=False)


def _job(help: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel="Job", show_default=False)


_INPUT = (
    "A text, JSON(L), CSV, TSV, Excel, Parquet or DocBin file, a folder of them, or - for stdin."
)


def _corpus(
    input: Annotated[str, Argument(metavar="INPUT", help=_INPUT, show_default=False)],
    text_column: Annotated[str | None, _input("The column or key with the stories.")] = None,
    id_column: Annotated[str | None, _input("The column or key with their ids.")] = None,
    format: Annotated[
        str | None, _input("text, json, jsonl, csv, tsv, xlsx, parquet or docbin.")
    ] = None,
    split: Annotated[
        str, _input("What makes a story in plain text: files (default), paragraphs or lines.")
    ] = "files",
    encoding: Annotated[str | None, _input("Such as cp1252. Default: detected.")] = None,
    sheet: Annotated[str | None, _input("The sheet of an Excel workbook.")] = None,
) -> "api.Corpus":
    return api.Corpus(
        input,
        text_column=text_column,
        id_column=id_column,
        format=format,
        split=split,
        encoding=encoding,
        sheet=sheet,
    )


Pipeline = Annotated[
    str | None, _job("A spaCy pipeline's name or folder. Default: en_core_web_md.", metavar="NAME")
]
Labeler = Annotated[
    str, _job("best (default); fast, with no encoder; or the paper's wordnet.", metavar="METHOD")
]


def _job_of(
    on_problem: Callable[[Skipped], None],
    /,
    pipeline: Pipeline = None,
    labeller: Labeler = "best",
    workers: Annotated[int | None, _job("Processes. Default: all cores.", metavar="N")] = None,
    scheduler: Annotated[str | None, _job("Run on this Dask cluster.", metavar="ADDRESS")] = None,
    restart: Annotated[bool, _job("Discard an unfinished job's work.", "--restart")] = False,
    keep_boilerplate: Annotated[
        bool, _job("Set aside only what a script file lists.", "--keep-boilerplate")
    ] = False,
) -> "api.Job":
    progress = sys.stderr.isatty()
    return api.Job(
        pipeline, labeller, workers, scheduler, restart, progress, on_problem, keep_boilerplate
    )


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Add a command. Its parameters `corpus` and `job` stand for the options that build them."""
    own = inspect.signature(function).parameters
    shared = {
        "corpus": list(inspect.signature(_corpus).parameters.values()),
        "job": list(inspect.signature(_job_of).parameters.values())[1:],
    }

    @wraps(function)
    def run(**given: Any) -> None:
        skipped = 0

        def on_problem(record: Skipped) -> None:
            nonlocal skipped
            skipped += 1
            say(f"Left out: {record}")

        def take(name: str) -> dict[str, Any]:
            return {parameter.name: given.pop(parameter.name) for parameter in shared[name]}

        try:
            if "corpus" in own:
                given.update(
                    corpus=_corpus(**take("corpus")), job=_job_of(on_problem, **take("job"))
                )
                interrupts.restore()  # The slow imports are done, and a job must stop in order.
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: say(f"Warning: {message}")
                function(**given)
            sys.stdout.flush()
        except BrokenPipeError:
            raise  # The reader has had enough, as `head` does, and Typer leaves quietly.
        except (ScriptsError, OSError, MemoryError) as error:
            say(f"Error: {str(error) or 'Out of memory. Try fewer --workers, or less input.'}")
            raise Exit(ERROR) from error
        if skipped:
            say(f"{count(skipped, 'record')} left out, as listed above.")
            raise Exit(INCOMPLETE)

    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name in own
        for parameter in shared.get(name, [own[name]])
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return app.command(no_args_is_help=True)(run)


def count(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, such as "2 records"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
