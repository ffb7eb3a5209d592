"""The commands of `spacy-scripts` as functions, under the same names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..corpus.reader import Corpus as Corpus
from ..jobs.job import Job as Job
from ..jobs.job import SkippedStory as SkippedStory

if TYPE_CHECKING:
    from .extraction import extract as extract
    from .modelling import evaluate as evaluate
    from .modelling import scores_table as scores_table
    from .modelling import train as train
    from .prediction import predict as predict
    from .reporting import report as report
    from .scripting import check as check
    from .scripting import induce as induce
    from .scripting import senses as senses

_MODULES = {
    "extraction": ("extract",),
    "modelling": ("train", "evaluate", "scores_table"),
    "prediction": ("predict",),
    "reporting": ("report",),
    "scripting": ("induce", "senses", "check"),
}


def __getattr__(name: str) -> Any:
    """Import each command at its first use, so that none waits for the others' libraries."""
    for module, commands in _MODULES.items():
        if name in commands:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*globals(), *(name for commands in _MODULES.values() for name in commands)]
