"""Training and loading any predictor by the name of its method."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from .. import storage
from ..chains import Chain
from ..errors import ScriptsError, did_you_mean
from ..scripts import Script, bundled_scripts, load_script
from ..steps.usual import StepCounter, Steps
from . import DEFAULT as DEFAULT
from . import METHODS as METHODS
from .base import KIND, Predictor, WrongScriptError

_TRAIN_ONE = (
    "Train one on raw stories with `spacy-scripts train`, and give its path as --model, or as "
    "`model` in event_predictor's config. `spacy train` also makes one."
)


def predictor_class(method: str) -> type[Predictor]:
    """The class of a method, imported only when it is asked for."""
    if method not in METHODS:
        raise ScriptsError(
            f"There is no prediction method '{method}'. {did_you_mean(method, METHODS)} "
            f"The methods are: {', '.join(METHODS)}."
        )
    return resolve_name(f"{__package__}.{METHODS[method]}")


def train(chains: Iterable[Chain], method: str = DEFAULT, **options: Any) -> Predictor:
    """A model of the stories. `options` are the method's own."""
    scripts = set()

    def noting_scripts() -> Iterator[Chain]:
        for chain in chains:
            scripts.add(chain.script)
            yield chain

    model = predictor_class(method).train(noting_scripts(), **options)
    model.scripts = frozenset(script for script in scripts if script)
    return model


def train_with_steps(
    chains: Iterable[Chain],
    method: str = DEFAULT,
    known: Iterable[Script | None] = (),
    **options: Any,
) -> Predictor:
    """The same model, with the usual steps of each script, learned in the same pass.

    The order in which a `known` script or a bundled one lists its steps is a prior for theirs.
    """
    counters: dict[str, StepCounter] = defaultdict(StepCounter)

    def counting_steps() -> Iterator[Chain]:
        for chain in chains:
            if chain.script and chain.ples:
                counters[chain.script].add(chain)
            yield chain

    model = train(counting_steps(), method, **options)
    files = [*map(load_script, counters.keys() & bundled_scripts()), *filter(None, known)]
    priors = {script.name: list(script.steps) for script in files}
    model.usual_steps = {name: own.steps(priors.get(name, ())) for name, own in counters.items()}
    return model


def load(saved: bytes | str | Path) -> Predictor:
    """The model in a file that `Predictor.save` wrote, or in the bytes of `Predictor.to_bytes`."""
    return storage.restore(saved, KIND, _restore)


@cache
def shipped(script: str, method: str = DEFAULT) -> Predictor:
    """The model that comes with the package for a bundled script."""
    model = predictor_class(method).shipped(script)
    if model is None:
        raise ScriptsError(f"No predictor comes with the script '{script}'. {_TRAIN_ONE}")
    model.scripts = frozenset([script])
    return model


def fits_bundled(script: Script) -> bool:
    """Whether a script has a bundled one's name and adds no participant, so its models serve."""
    if script.name not in bundled_scripts():
        return False
    return script.participants.keys() <= load_script(script.name).participants.keys()


def untrained(script: Script, method: str = DEFAULT) -> Predictor:
    """The model of a script that has none of its own: the bundled one, or the pretrained one."""
    if fits_bundled(script):
        return shipped(script.name, method)
    model = predictor_class(method).of_script(script)
    if model is None:
        raise WrongScriptError(
            f"No '{method}' predictor comes with the participants of your script '{script.name}'. "
            f"{_TRAIN_ONE} The method '{DEFAULT}' needs no training."
        )
    return model


def _restore(meta: Mapping[str, Any], arrays: storage.Arrays) -> Predictor:
    model = predictor_class(meta["method"]).from_state(meta["state"], arrays)
    model.scripts = frozenset(meta.get("scripts", ()))
    model.usual_steps = {name: Steps.from_state(s) for name, s in meta.get("steps", {}).items()}
    return model
