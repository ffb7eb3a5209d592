"""The extension attributes, which importing `spacy_scripts` registers."""

import warnings
from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from .analysis.checks import require_english
from .events import events_of, ples_of
from .frames.views import frames_of, set_frames
from .participants.views import clusters_of, participant_of, reason_of, script_of

_EXTENSIONS: dict[tuple[Any, str], dict[str, Callable]] = {
    (Doc, "script"): {"getter": script_of},
    (Doc, "clusters"): {"getter": clusters_of},
    (Doc, "ples"): {"getter": ples_of},
    (Doc, "events"): {"getter": events_of},
    (Doc, "frames"): {"getter": frames_of, "setter": set_frames},
    (Token, "participant"): {"getter": participant_of},
    (Token, "participant_reason"): {"getter": reason_of},
}


def register() -> None:
    """Register each extension whose name other code has not taken."""
    for (owner, name), accessors in _EXTENSIONS.items():
        if not owner.has_extension(name):
            owner.set_extension(name, **accessors)


def check_pipeline(nlp: Language, factory: str) -> None:
    """Refuse another language, and warn if other code holds the name of a component's result."""
    require_english(nlp.lang or "", factory)
    register()
    for (owner, name), accessors in _EXTENSIONS.items():
        path = f"{owner.__name__.lower()}._.{name}"
        _, _, getter, _ = owner.get_extension(name)
        if path in nlp.get_factory_meta(factory).assigns and getter is not accessors["getter"]:
            warnings.warn(
                f"Other code has registered `{path}`, so it does not show the results of "
                f"'{factory}'. Rename that extension.",
                stacklevel=2,
            )
