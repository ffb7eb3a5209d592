"""The commands of `spacy-scripts` as functions, under the same names."""

from ..corpus.reader import Corpus
from ..jobs.job import Job, SkippedStory
from .extraction import extract
from .modelling import evaluate, predict, train
from .reporting import report
from .scripting import check, induce, senses

__all__ = [
    "Corpus",
    "Job",
    "SkippedStory",
    "check",
    "evaluate",
    "extract",
    "induce",
    "predict",
    "report",
    "senses",
    "train",
]
