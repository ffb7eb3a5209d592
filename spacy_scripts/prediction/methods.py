"""Training and loading any predictor by the name of its method."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from .. import storage
from ..chains import Chain
from ..errors import ScriptsError, did_you_mean
from .base import KIND, Predictor

DEFAULT = "neural"
METHODS = {
    "neural": ("neural", "NeuralPredictor"),
    "ple_bigram": ("ple_bigram", "PLEBigram"),
    "multi_argument": ("multi_argument", "MultiArgument"),
    "pair_bigram": ("pair_bigram", "PairBigram"),
    "participant_unigram": ("unigram", "ParticipantUnigram"),
    "unigram": ("unigram", "Unigram"),
}


def predictor_class(method: str) -> type[Predictor]:
    """The class of a method, imported only when it is asked for."""
    if method not in METHODS:
        raise ScriptsError(
            f"There is no prediction method '{method}'. {did_you_mean(method, METHODS)} "
            f"The methods are: {', '.join(METHODS)}."
        )
    module, name = METHODS[method]
    found: type[Predictor] = getattr(import_module(f".{module}", __package__), name)
    return found


def train(chains: Iterable[Chain], method: str = DEFAULT, **options: Any) -> Predictor:
    """A model of the stories. `options` are the method's own."""
    return predictor_class(method).train(chains, **options)


def load(path: str | Path) -> Predictor:
    """The model that `Predictor.save` wrote."""
    return _restore(*storage.load(path, KIND))


def from_bytes(data: bytes) -> Predictor:
    """The model that `Predictor.to_bytes` gave."""
    return _restore(*storage.unpack(KIND, data))


@cache
def shipped(script: str, method: str = DEFAULT) -> Predictor:
    """The model that comes with the package for a bundled script."""
    model = predictor_class(method).shipped(script)
    if model is None:
        raise ScriptsError(
            f"No '{method}' predictor comes with the script '{script}'. Train one on raw stories "
            "with `spacy-scripts train`, and give its path as `model` in event_predictor's config."
        )
    return model


def _restore(meta: Mapping[str, Any], arrays: storage.Arrays) -> Predictor:
    return predictor_class(meta["method"]).from_state(meta["state"], arrays)
