"""The frame parsers by name. Each is imported only when it is asked for."""

from importlib import import_module
from pathlib import Path

from ..errors import ScriptsError, did_you_mean
from .types import Method

_CLASSES = {"best": (".encoder", "EncoderParser"), "loglinear": (".loglinear", "LogLinearParser")}


def check_method(name: str) -> None:
    """Refuse a name that is no method's."""
    if name not in _CLASSES:
        raise ScriptsError(
            f"frame_parser has no method '{name}': it has {' and '.join(map(repr, _CLASSES))}. "
            + did_you_mean(str(name), _CLASSES)
        )


def load_method(name: str, weights: bytes | str | Path | None = None) -> Method:
    """A method with the weights in some bytes or a file, or else with those that ship."""
    check_method(name)
    module, class_name = _CLASSES[name]
    parser = getattr(import_module(module, __package__), class_name)
    if weights is None:
        return parser.shipped()
    if not isinstance(weights, bytes):
        path = Path(weights)
        try:
            weights = path.read_bytes()
        except OSError as error:
            raise ScriptsError(
                f"Cannot read the frame parser at {path}: {error.strerror}. Check the path."
            ) from error
    return parser.from_bytes(weights)
