"""The factories and extensions that spaCy finds through our entry point.

spaCy imports this module whenever it makes any pipeline, so each component's code is imported only
when the component is added.
"""

import warnings
from collections.abc import Callable
from typing import Any

from spacy.lang.en import English
from spacy.language import Language
from spacy.tokens import Doc, Token

from .analysis.checks import require_english
from .events import ples_of
from .frames.views import frames_of, set_frames
from .participants.views import clusters_of, participant_of, reason_of, script_of

Component = Callable[[Doc], Doc]

_EXTENSIONS: dict[tuple[Any, str], dict[str, Callable]] = {
    (Doc, "script"): {"getter": script_of},
    (Doc, "clusters"): {"getter": clusters_of},
    (Doc, "ples"): {"getter": ples_of},
    (Doc, "frames"): {"getter": frames_of, "setter": set_frames},
    (Token, "participant"): {"getter": participant_of},
    (Token, "participant_reason"): {"getter": reason_of},
}
for (_owner, _name), _accessors in _EXTENSIONS.items():
    if not _owner.has_extension(_name):
        _owner.set_extension(_name, **_accessors)


def _check(nlp: Language, factory: str) -> None:
    """Refuse another language, and say so if other code holds the name of a result."""
    require_english(nlp.lang or "", factory)
    for owner, name in _EXTENSIONS:
        path = f"{owner.__name__.lower()}._.{name}"
        if path in nlp.get_factory_meta(factory).assigns:
            getter = (owner.get_extension(name) or (None,) * 4)[2]
            if getter is not _EXTENSIONS[owner, name]["getter"]:
                message = f"Other code has registered `{path}`, so it does not show the results of "
                warnings.warn(f"{message}'{factory}'. Rename that extension.", stacklevel=2)


_PARSE = ["token.dep", "token.head", "token.pos", "token.lemma"]


@Language.factory(
    "participant_labeler",
    default_config={"script": "auto", "method": "best"},
    requires=_PARSE,
    assigns=["token._.participant", "token._.participant_reason", "doc._.clusters", "doc._.script"],
    default_score_weights={
        "participants_f": 1.0,
        "participants_p": 0.0,
        "participants_r": 0.0,
        "event_types_f": 0.0,
    },
)
def make_participant_labeler(
    nlp: Language, name: str, script: str | list[str], method: str
) -> Component:
    """Finds a story's entities, and labels them with the participants of a script."""
    from .components.participant_labeler import ParticipantLabeler

    _check(nlp, "participant_labeler")
    return ParticipantLabeler(nlp, name, script=script, method=method)


@Language.factory(
    "ple_extractor",
    requires=[*_PARSE, "doc._.clusters"],
    assigns=["doc._.ples"],
    default_score_weights={"ples_f": 0.0},
)
def make_ple_extractor(nlp: Language, name: str) -> Component:
    """Finds the participant-labelled events."""
    from .components.ple_extractor import PLEExtractor

    _check(nlp, "ple_extractor")
    return PLEExtractor(nlp, name)


@Language.factory(
    "event_predictor",
    default_config={"method": "neural", "model": None},
    requires=["doc._.ples"],
    default_score_weights={"cloze_mrr": 1.0, "cloze_r1": 0.0, "cloze_r10": 0.0, "event_bits": None},
)
def make_event_predictor(nlp: Language, name: str, method: str, model: str | None) -> Component:
    """Ranks the events that could fill a gap, and sets each PLE's surprisal."""
    from .components.event_predictor import EventPredictor

    _check(nlp, "event_predictor")
    return EventPredictor(nlp, name, method=method, model=model)


@Language.factory(
    "frame_parser",
    default_config={"method": "best", "weights": None},
    requires=_PARSE,
    assigns=["doc._.frames"],
    default_score_weights={"frame_structures_f": 1.0, "frames_f": 0.0, "frame_targets_f": 0.0},
)
def make_frame_parser(nlp: Language, name: str, method: str, weights: str | None) -> Component:
    """Finds FrameNet frames and their roles."""
    from .components.frame_parser import FrameParser

    _check(nlp, "frame_parser")
    return FrameParser(nlp, name, method=method, weights=weights)


# For English only, so that spacy-wordnet can still register its own factory for all languages.
@English.factory("spacy_wordnet", assigns=["token._.wordnet"])
def make_spacy_wordnet(nlp: Language, name: str) -> Component:
    """spacy-wordnet, with no import needed and with Docs that serialise."""
    from .components.spacy_wordnet import WordnetSenses

    return WordnetSenses()
