"""The commands of `spacy-scripts` as functions, under the same names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..corpus.reader import Corpus as Corpus
    from ..jobs.job import Job as Job
    from ..jobs.job import SkippedStory as SkippedStory
    from ..wordnet.lookup import senses as senses
    from .extraction import extract as extract
    from .modelling import evaluate as evaluate
    from .modelling import scores_table as scores_table
    from .modelling import train as train
    from .prediction import predict as predict
    from .reporting import report as report
    from .scripting import check as check
    from .scripting import induce as induce

_MODULES = {
    "..corpus.reader": ("Corpus",),
    "..jobs.job": ("Job", "SkippedStory"),
    "..wordnet.lookup": ("senses",),
    ".extraction": ("extract",),
    ".modelling": ("train", "evaluate", "scores_table"),
    ".prediction": ("predict",),
    ".reporting": ("report",),
    ".scripting": ("induce", "check"),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    """Import each name at its first use, so that no command waits for the others' libraries."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
