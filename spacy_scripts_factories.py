"""The factories of spacy-scripts, which spaCy finds through our entry points.

spaCy imports this module whenever any program makes a pipeline. It lies outside the package, and
imports the package only when a component is added, so that other programs see no change.
"""

import sys
from collections.abc import Callable
from functools import partial

from spacy.lang.en import English
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

Component = Callable[[Doc], Doc]

_PARSE = ["token.dep", "token.head", "token.pos", "token.lemma"]


@registry.misc("spacy_scripts.StoryEncoder.v1")
def story_encoder(path: str) -> Callable:
    """Loads an encoder's file at first use, since a saved pipeline holds its own copy."""
    from spacy_scripts.analysis import load_encoder

    return partial(load_encoder, path)


@Language.factory(
    "participant_labeler",
    default_config={"script": "auto", "method": "best", "encoder": None},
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
    nlp: Language, name: str, script: str | list[str], method: str, encoder: Callable | None
) -> Component:
    """Finds a story's entities, and labels them with the participants of a script."""
    from spacy_scripts.components.participant_labeler import ParticipantLabeler
    from spacy_scripts.extensions import check_pipeline

    check_pipeline(nlp, "participant_labeler")
    return ParticipantLabeler(nlp, name, script=script, method=method, encoder=encoder)


@Language.factory(
    "ple_extractor",
    requires=[*_PARSE, "doc._.clusters"],
    assigns=["doc._.ples", "doc._.events"],
    default_score_weights={"ples_f": 0.0},
)
def make_ple_extractor(nlp: Language, name: str) -> Component:
    """Finds the participant-labelled events."""
    from spacy_scripts.components.ple_extractor import PLEExtractor
    from spacy_scripts.extensions import check_pipeline

    check_pipeline(nlp, "ple_extractor")
    return PLEExtractor(nlp, name)


@Language.factory(
    "event_predictor",
    default_config={"method": "neural", "model": None},
    requires=["doc._.ples"],
    default_score_weights={"cloze_mrr": 1.0, "cloze_r1": 0.0, "cloze_r10": 0.0, "event_bits": None},
)
def make_event_predictor(nlp: Language, name: str, method: str, model: str | None) -> Component:
    """Ranks the events that could fill a gap, and sets each PLE's surprisal."""
    from spacy_scripts.components.event_predictor import EventPredictor
    from spacy_scripts.extensions import check_pipeline

    check_pipeline(nlp, "event_predictor")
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
    from spacy_scripts.components.frame_parser import FrameParser
    from spacy_scripts.extensions import check_pipeline

    check_pipeline(nlp, "frame_parser")
    return FrameParser(nlp, name, method=method, weights=weights)


# For English only, so that spacy-wordnet can still register its own factory for all languages.
@English.factory("spacy_wordnet", assigns=["token._.wordnet"])
def make_spacy_wordnet(nlp: Language, name: str) -> Component:
    """spacy-wordnet, with no import needed and with Docs that serialise."""
    # A program that has imported spacy-wordnet, and not us, must get that package's own component.
    if Language.has_factory("spacy_wordnet") and "spacy_scripts" not in sys.modules:
        return registry.get("factories", "spacy_wordnet")(nlp, name)
    from spacy_scripts.components.spacy_wordnet import WordnetSenses

    return WordnetSenses()
