"""`predict`: what happens next in a text, or at a gap in it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..chains import SLOTS, Event
from ..corpus.story import MAX_CHARACTERS, Story
from ..errors import ScriptsError
from ..events import chain_of
from ..jobs.annotator import Annotator
from ..jobs.job import Job
from ..prediction import methods as predictors
from ..prediction.base import Gap, PairCandidate, PLECandidate, Predictor
from .plan import Location, annotator_for, require_events

_GAP = re.compile(r"_{3,}")
_ANY_VERB = "handled"


def predict(
    text: str,
    *,
    script: Location | None = None,
    model: Location | Predictor | None = None,
    participant: str | None = None,
    k: int = 10,
    job: Job | None = None,
) -> Sequence[PairCandidate | PLECandidate]:
    """The likeliest events after the text, or at the `___` in it, best first.

    In the place of a verb ("The waiter ___ the bill.") the gap keeps that verb's participants. With
    a `participant`, the answers are what that one does or undergoes. `model` is one from `train`,
    and by default the one that comes with the script.
    """
    if k < 1:
        raise ScriptsError(f"Ask for 1 or more events, not {k}.")
    annotator = annotator_for(job or Job(), script, None if isinstance(model, Predictor) else model)
    require_events(annotator)
    gap, hidden = _read_gap(text, replace(annotator, model=None))
    if not isinstance(model, Predictor):
        model = predictors.load(model) if model else _bundled(gap.script)
    if participant or not (hidden and hidden.is_ple):
        return model.rank(gap.before, gap.after, participant=participant, k=k, script=gap.script)
    everything: Any = model.rank(gap.before, gap.after, k=len(model.ples), script=gap.script)
    return _fitting(everything, hidden)[:k]


def _read_gap(text: str, annotator: Annotator) -> tuple[Gap, Event | None]:
    """The events on each side of the text's gap, and the event whose verb it hides, if any."""
    before, *marked = _GAP.split(text.encode(errors="replace").decode())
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
    earlier = tuple(event for event in chain.events if doc[event.token].idx < start)
    later = tuple(event for event in chain.events if doc[event.token].idx >= end)
    hidden = next((event for event in chain.events if start <= doc[event.token].idx < end), None)
    if in_sentence and not (hidden and hidden.subj):
        raise ScriptsError(
            'A gap stands for a verb, as in "The waiter ___ the bill.", or for a whole event '
            "between two sentences. This one reads as neither."
        )
    return Gap(earlier, later, script=chain.script), hidden


def _bundled(script: str | None) -> Predictor:
    try:
        return predictors.shipped(script or "")
    except ScriptsError as error:
        raise ScriptsError(
            f"No predictor comes with the script '{script}'. Make one with `spacy-scripts train`, "
            "and give it as --model."
        ) from error


def _fitting(candidates: Sequence[PLECandidate], event: Event) -> list[PLECandidate]:
    """The candidates with the event's participants in its slots, with probabilities given those."""
    known = {slot: label for slot, label in zip(SLOTS, event.labels, strict=True) if label}
    kept = [c for c in candidates if all(getattr(c, slot) == known[slot] for slot in known)]
    if not kept:
        slots = " and ".join(f"{label} as {slot}" for slot, label in known.items())
        raise ScriptsError(
            f"The predictor has seen no event with {slots}. Put the ___ between two sentences, "
            "or ask about one --participant."
        )
    total = sum(candidate.probability for candidate in kept) or 1
    return [c._replace(probability=c.probability / total) for c in kept]
