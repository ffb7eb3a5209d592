"""`predict`: what happens next in a text, or at a gap in it."""

import re
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Token

from ..chains import SLOTS, Chain, Event
from ..components.event_predictor import EventPredictor
from ..components.participant_labeler import ParticipantLabeler
from ..corpus.dataframes import Rows
from ..corpus.markup import remove_markup
from ..corpus.story import MAX_CHARACTERS, Story
from ..errors import ScriptsError
from ..events import chain_of
from ..jobs.annotator import Annotator
from ..jobs.job import Job
from ..prediction import methods as predictors
from ..prediction.base import Candidate, Gap, Predictor
from .plan import Location, annotator_for, require_events

_GAP = re.compile(r"_{3,}")
_ANY_VERB = "handled"
"""Takes the place of a gap inside a sentence, so that the sentence can be parsed."""
_DETERMINERS = frozenset("a an the every another my your his its our their".split())
_CLAUSE_HEADS = frozenset("ROOT conj advcl ccomp xcomp relcl acl:relcl parataxis".split())
_FINITE_OR_PAST_TAGS = frozenset("VBD VBN VBZ VBP MD".split())


def predict(
    text: str,
    *,
    script: Location | None = None,
    model: Location | Predictor | None = None,
    participant: str | None = None,
    k: int = 10,
    steps_only: bool = False,
    job: Job | None = None,
) -> Rows[Candidate]:
    """The likeliest events after the text, or at the `___` in it, best first.

    In the place of a verb ("The waiter ___ the bill.") the gap keeps that verb's participants. With
    a `participant`, the answers are what that one does or undergoes. With `steps_only`, they are
    steps of the script. `model` is one from `train`. Without it a bundled script has its own
    model, and any other has the pretrained one.
    """
    if k < 1:
        raise ScriptsError(f"Ask for 1 or more events, not {k}.")
    if model is not None and not isinstance(model, Predictor):
        model = predictors.load(model)
    annotator = annotator_for(job or Job(), script)
    require_events(annotator)
    chain, gap, hidden = _read_gap(text, annotator)
    if chain.script is None:
        raise ScriptsError("The text fits none of the scripts. Name its script with --script.")
    model = _predictor(annotator.load(), chain.script, model)
    most = len(model.ples) + len(model.pairs) if hidden else k
    candidates = model.rank(
        gap.before,
        gap.after,
        participant=participant,
        k=most,
        script=chain.script,
        steps_only=steps_only,
    )
    best = _fitting(candidates, hidden, participant)[:k] if hidden else candidates
    return Rows(["verb", "particle", *SLOTS, "slot", "probability"], best)


def _predictor(nlp: Language, script: str, given: Predictor | None) -> Predictor:
    """The given model if it fits the script, or else the pipeline's own, or the package's."""
    pipes: dict[type, Any] = {type(pipe): pipe for _, pipe in nlp.pipeline}
    known = pipes[ParticipantLabeler].script_set.scripts[script]
    if given:
        given.check_script(script, known.participants)
        return given
    if EventPredictor in pipes:
        return pipes[EventPredictor].predictor(script)
    return predictors.untrained(known)


def _read_gap(text: str, annotator: Annotator) -> tuple[Chain, Gap, Event | None]:
    """The text's events, those on each side of its gap, and the one whose verb it hides, if any."""
    text, _ = remove_markup(text.encode(errors="replace").decode())
    before, *marked = _GAP.split(text)
    if len(marked) > 1:
        raise ScriptsError(f"The text has {len(marked)} gaps. Mark only one with ___.")
    if len(text) + len(_ANY_VERB) > MAX_CHARACTERS:
        raise ScriptsError(f"The text has over {MAX_CHARACTERS:,} characters. Give one story.")
    after = "".join(marked)
    beside_words = before.rstrip(" ")[-1:].isalnum() or after.lstrip()[:1].islower()
    in_sentence = bool(marked) and beside_words
    middle = _ANY_VERB if in_sentence else ""
    filled = before + (middle + after if in_sentence else after.lstrip(" ."))
    (doc,) = annotator.docs([Story("", filled, {}, "")])
    chain = chain_of(doc)
    start, end = len(before), len(before + middle)
    earlier = tuple(event for event in chain.told if doc[event.token].idx < start)
    later = tuple(event for event in chain.told if doc[event.token].idx >= end)
    hidden = next((event for event in chain.events if start <= doc[event.token].idx < end), None)
    if in_sentence and not (hidden and hidden.subj and _is_verb_place(doc[hidden.token])):
        raise ScriptsError(
            'A gap stands for a verb, as in "The waiter ___ the bill.", or for a whole event '
            "between two sentences. This one reads as neither."
        )
    return chain, Gap(earlier, later), hidden


def _is_verb_place(word: Token) -> bool:
    """Whether the words around a gap leave room for a verb. A parser finds one almost anywhere."""
    if word.text != _ANY_VERB or word.dep_ not in _CLAUSE_HEADS:
        return False
    if word.i + 1 < len(word.doc) and word.nbor().tag_ in _FINITE_OR_PAST_TAGS:
        return False
    if word.i == 0:
        return True
    previous = word.nbor(-1)
    return previous.lower_ not in _DETERMINERS and previous.pos_ not in ("ADP", "ADJ", "VERB")


def _fitting(candidates: list[Candidate], event: Event, participant: str | None) -> list[Candidate]:
    """The candidates with the event's participants in its slots, with probabilities given those."""
    known = {slot: label for slot, label in zip(SLOTS, event.labels, strict=True) if label}
    if not known or (participant and participant not in known.values()):
        raise ScriptsError(
            f"The verb at the gap does not have {participant or 'any participant'} as its subject "
            "or object. Name one in that sentence, or put the ___ between two sentences."
        )
    if participant:
        kept = [c for c in candidates if known.get(c.slot or "") == participant]
    else:
        kept = [c for c in candidates if all(getattr(c, slot) == known[slot] for slot in known)]
    if not kept:
        slots = " and ".join(f"{label} as {slot}" for slot, label in known.items())
        raise ScriptsError(
            f"The predictor has seen no event with {slots}. Put the ___ between two sentences, "
            "or ask about one --participant."
        )
    total = sum(candidate.probability for candidate in kept) or 1
    return [replace(c, probability=c.probability / total) for c in kept]
