"""`train`, `evaluate` and `predict`: a model of what usually happens in a corpus."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..chains import SLOTS, Event
from ..corpus.story import Story
from ..errors import ScriptsError
from ..evaluation.cloze import narrative_cloze
from ..evaluation.tables import cloze_table
from ..events import chain_of
from ..jobs.job import Job
from ..prediction import methods as predictors
from ..prediction.base import PairCandidate, PLECandidate, Predictor
from .plan import Location, Plan, Stories, annotator_for, require_events, write_text

_GAP = re.compile(r"_{3,}")
_ANY_VERB = "handled"


def train(
    stories: Stories,
    output: Location | None = None,
    *,
    script: Location | None = None,
    method: str = predictors.DEFAULT,
    job: Job | None = None,
) -> Predictor:
    """An event predictor trained on the stories, and saved to `output` if that is given."""
    predictors.predictor_class(method)
    with Plan.of(stories, job, output, script=script).chains() as chains:
        model = predictors.train(chains, method)
        if output is not None:
            model.save(output)
    return model


def evaluate(
    stories: Stories,
    *outputs: Location,
    script: Location | None = None,
    methods: Iterable[str] | None = None,
    folds: int = 5,
    job: Job | None = None,
) -> dict[str, Any]:
    """The narrative cloze scores of every method, by cross-validation, under "cloze".

    Each output is written as JSON or as Markdown, by its extension.
    """
    methods = list(methods or predictors.METHODS)
    for method in methods:
        predictors.predictor_class(method)
    for output in outputs:
        if Path(output).suffix.lower() not in (".json", ".md"):
            raise ScriptsError(
                f"Cannot tell what to write to '{output}'. End it with .json or .md."
            )
    with Plan.of(stories, job, *outputs, script=script).chains() as chains:
        scores = {"cloze": narrative_cloze(list(chains), methods, folds)}
        for output in map(Path, outputs):
            is_json = output.suffix.lower() == ".json"
            text = json.dumps(scores, indent=2) + "\n" if is_json else scores_table(scores)
            write_text(output, text)
    return scores


def scores_table(scores: dict[str, Any]) -> str:
    """What `evaluate` returned, as Markdown."""
    any_method = next(iter(scores["cloze"].values()))
    return (
        f"Narrative cloze: {any_method['cases']:,} hidden events in {any_method['stories']:,} "
        f"stories, with 95% intervals.\n\n{cloze_table(scores['cloze'])}"
    )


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
    before, *after = _GAP.split(text)
    if len(after) > 1:
        raise ScriptsError(f"The text has {len(after)} gaps. Mark only one with ___.")
    if k < 1:
        raise ScriptsError(f"Ask for 1 or more events, not {k}.")
    saved = None if isinstance(model, Predictor) else model
    annotator = replace(annotator_for(job or Job(), script, saved), model=None)
    require_events(annotator)
    rest = "".join(after)
    in_sentence = bool(after and re.search(r"\w\s*\Z", before) and not re.match(r"\s*[A-Z]", rest))
    filled = before + _ANY_VERB + rest if in_sentence else before + re.sub(r"^[\s.]*", "", rest)
    (doc,) = annotator.docs([Story("", filled, {}, "")])
    chain = chain_of(doc)
    if not isinstance(model, Predictor):
        model = predictors.load(model) if model else _bundled(chain.script)
    gap = len(before)
    hidden = [event for event in chain.events if in_sentence and doc[event.token].idx == gap]
    sides = (
        [event for event in chain.events if doc[event.token].idx < gap],
        [event for event in chain.events if doc[event.token].idx >= gap and event not in hidden],
    )
    if participant or not (hidden and hidden[0].is_ple):
        return model.rank(*sides, participant=participant, k=k, script=chain.script)
    everything: Any = model.rank(*sides, k=len(model.ples), script=chain.script)
    return _fitting(everything, hidden[0])[:k]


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
