"""`train` and `evaluate`: a model of what usually happens in a corpus."""

import json
import warnings
from collections.abc import Iterable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import srsly
from spacy.tokens import Doc
from spacy.training import Example

from .. import storage
from ..chains import Chain, decode
from ..components import labeler_gold
from ..corpus import docbin
from ..corpus.dataframes import Rows
from ..corpus.writers import check_extension
from ..errors import ScriptsError
from ..evaluation import SAMPLE
from ..evaluation.cloze import narrative_cloze
from ..evaluation.cross_validation import TooFewStoriesError
from ..evaluation.tables import cloze_table, markdown
from ..jobs.job import Job
from ..prediction import methods as predictors
from ..prediction.base import Predictor
from ..scripts import load_script
from .plan import Location, Plan, Stories, encode_chain


class Scores(dict[str, Any]):
    """What `evaluate` returns."""

    def to_pandas(self) -> Any:
        """The cloze scores, with a row for each method."""
        rows = [{"method": method, **scores} for method, scores in self.get("cloze", {}).items()]
        return Rows(list(rows[0]) if rows else ["method"], rows).to_pandas()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(scores_table(self))}</pre>"


def train(
    stories: Stories,
    output: Location | None = None,
    *,
    script: Location | None = None,
    method: str = predictors.DEFAULT,
    job: Job | None = None,
) -> Predictor:
    """An event predictor with the stories' usual steps, saved to `output` if that is given."""
    predictors.predictor_class(method)
    check_extension(output, ".npz")
    with Plan.of(stories, job, output, script=script).chains() as chains:
        known = [] if script in (None, "auto") else [load_script(str(script))]
        model = predictors.train_with_steps(chains, method, known)
        if output is not None:
            model.save(output)
    return model


def evaluate(
    stories: Stories,
    *outputs: Location,
    script: Location | None = None,
    methods: Iterable[str] | None = None,
    folds: int = 5,
    sample: int = SAMPLE,
    job: Job | None = None,
) -> Scores:
    """The narrative cloze scores of every method, by cross-validation, under "cloze".

    The hidden events are those of up to `sample` stories, and the models learn from all.
    If the stories are Docs with gold spans, "labels" has the labeler's scores on those.
    Each output is written as JSON or as Markdown, by its extension.
    """
    if sample < 1:
        raise ScriptsError(f"sample is a number of stories: give 1 or more, not {sample}.")
    methods = list(methods or predictors.METHODS)
    for method in methods:
        predictors.predictor_class(method)
    for output in outputs:
        if Path(output).suffix.lower() not in (".json", ".md"):
            raise ScriptsError(
                f"Cannot tell what to write to '{output}'. End it with .json or .md."
            )
    plan = Plan.of(stories, job, *outputs, script=script)
    chains, examples = [], []
    with plan.run(_chain_and_gold) as results:
        for encoded, gold in map(srsly.msgpack_loads, results):
            if (chain := decode(Chain, encoded)).events:
                chains.append(chain)
            if gold:
                doc = docbin.from_bytes(gold, plan.annotator.load().vocab)
                examples.append(Example(doc, doc))
        scores: dict[str, Any] = {"labels": labeler_gold.score(examples)} if examples else {}
        try:
            run = partial(plan.job.compute, plan.survey)
            scores["cloze"] = narrative_cloze(chains, methods, folds, sample=sample, run=run)
        except TooFewStoriesError as error:
            if not examples:
                raise
            warnings.warn(f"Only the labels are scored. {error}", stacklevel=2)
        for output in map(Path, outputs):
            is_json = output.suffix.lower() == ".json"
            text = json.dumps(scores, indent=2) + "\n" if is_json else scores_table(scores)
            storage.write(output, text)
    return Scores(scores)


def _chain_and_gold(doc: Doc) -> bytes:
    """A story's chain, and its whole Doc if that has gold spans."""
    has_gold = labeler_gold.has_gold(Example(doc, doc))
    return srsly.msgpack_dumps((encode_chain(doc), docbin.to_bytes(doc) if has_gold else None))


def scores_table(scores: dict[str, Any]) -> str:
    """What `evaluate` returned, as Markdown."""
    parts = []
    if "cloze" in scores:
        any_method = next(iter(scores["cloze"].values()))
        parts.append(
            f"Narrative cloze, with 95% intervals. Hidden events: {any_method['cases']:,}. "
            f"Distinct stories: {any_method['stories']:,}.\n\n{cloze_table(scores['cloze'])}"
        )
    labels = scores.get("labels", {})
    rows = [
        [kind.replace("_", " ").capitalize(), *(f"{labels[f'{kind}_{key}']:.3f}" for key in "prf")]
        for kind in ("participants", "event_types")
        if labels.get(f"{kind}_f") is not None
    ]
    if rows:
        parts.append(markdown(["Against the gold", "P", "R", "F1"], rows))
    return "\n".join(parts)
