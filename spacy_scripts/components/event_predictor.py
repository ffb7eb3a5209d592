"""The `event_predictor` component."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import storage
from ..chains import Chain, Event
from ..errors import ScriptsError
from ..evaluation.cloze import MEASURES, Ranks, rank_cases
from ..evaluation.cloze_cases import cases_of
from ..events import EventView, chain_of, set_surprisal
from ..prediction import methods
from ..prediction.base import NOTHING_TO_LEARN, Candidate, Predictor, WrongScriptError, plain_events
from ..scripts import Script
from ..steps import usual
from ..steps.usual import Step, Steps
from .base import SavedComponent
from .linking import LabelerListener
from .upstream import annotated_before

KIND = "event_predictor component"
GIVEN = ""
"""The key, in place of a script's name, of the model from the setting `model`."""
_SCORES = {"cloze_r1": "r@1", "cloze_r10": "r@10", "cloze_mrr": "mrr"}


class EventPredictor(SavedComponent, LabelerListener):
    """Sets `ple.surprisal`, and answers questions about a script.

    A Doc is served by the model that was trained here for its script, or else by the saved one at
    `model`, or else by the package's: a bundled script's own, or the pretrained one.
    """

    batched = True
    file_name = "models.npz"

    def __init__(
        self,
        nlp: Language,
        name: str = "event_predictor",
        *,
        method: str = methods.DEFAULT,
        model: str | Path | None = None,
    ) -> None:
        methods.predictor_class(method)
        super().__init__(nlp, name)
        self.method = method
        self._path = model
        self._untrained: dict[str, tuple[Script, Predictor]] = {}

    def annotate(self, docs: Sequence[Doc]) -> None:
        chains = [chain_of(doc) for doc in docs]
        for script, positions in _by_script(chains).items():
            stories = [chains[position] for position in positions]
            for story in stories:
                model = self.predictor(script, story.events)
            for position, bits in zip(positions, model.surprisal(stories), strict=True):
                set_surprisal(docs[position], bits.tolist())

    def rank(
        self,
        before: Iterable[Any],
        after: Iterable[Any] = (),
        *,
        participant: str | None = None,
        k: int = 10,
        script: str | None = None,
        steps_only: bool = False,
    ) -> list[Candidate]:
        """The likeliest events between two runs of PLEs, best first. With no `after`, the next.

        They are verb-dependency pairs for a `participant`, and otherwise whole PLEs. With
        `steps_only`, the gap is taken to hide a step of the script. The script is that of the PLEs'
        Doc or of the candidates, or else the pipeline's.
        """
        before, after = list(before), list(after)
        script = script or next(filter(None, map(_script_of, before + after)), None)
        script = script or self._own_script()
        return self.predictor(script, plain_events(before + after)).rank(
            before, after, participant=participant, k=k, script=script, steps_only=steps_only
        )

    def surprising(self, doc: Doc, k: int = 3) -> list[EventView]:
        """The Doc's `k` most surprising PLEs, the most surprising first."""
        return sorted(self(doc)._.ples, key=lambda ple: -ple.surprisal)[:k]

    def missing_steps(self, doc: Doc, min_share: float = 0.5) -> list[Step]:
        """The steps that `min_share` of the script's stories tell and the Doc does not."""
        chain = chain_of(doc)
        if chain.script is None:
            return []
        steps = self.steps(chain.script)
        if steps.typed and self._script(chain.script) and not self._event_types(chain.script):
            raise ScriptsError(
                f"This pipeline's labeler marks no steps of '{chain.script}', so all would seem "
                "missing. Use the labeler's default method, or add `steps:` to the script file."
            )
        missing = steps.missing(chain, min_share)
        if steps.typed and self._script(chain.script):  # "wordnet" marks only the listed steps.
            return [step for step in missing if step.name in self._event_types(chain.script)]
        return missing

    def typical_order(
        self, script: str | None = None, *, min_share: float = 0.1, limit: int = 20
    ) -> list[Step]:
        """The script's commonest steps in their usual order, with their frequencies."""
        return self.steps(script or self._own_script()).order(min_share, limit)

    def predictor(self, script: str, events: Iterable[Event] = ()) -> Predictor:
        """The model that serves a script. `events` help to check a model that names no script."""
        known = self._script(script)
        own = self._predictors.get(script) or self._predictors.get(GIVEN)
        if own:
            own.check_script(script, known.participants if known else (), events)
            return own
        if known is None:
            return methods.shipped(script, self.method)
        if script not in self._untrained or self._untrained[script][0] is not known:
            self._untrained[script] = known, methods.untrained(known, self.method)
        return self._untrained[script][1]

    def steps(self, script: str) -> Steps:
        """The usual steps of a script: those saved with its model, or else the bundled ones."""
        known = self._script(script)
        steps = self.predictor(script).usual_steps.get(script)
        if steps is None and (known is None or methods.fits_bundled(known)):
            steps = Steps.shipped(script)
        if steps is None:
            raise ScriptsError(
                f"The usual steps of '{script}' are not known. Learn them from raw stories with "
                "`spacy-scripts train`, `spacy train` or event_predictor's `fit`."
            )
        if (
            known
            and known.steps
            and not (self.labeler and script in self.labeler.script_set.bundled)
        ):
            found = self._event_types(script)
            if gone := [step.name for step in steps.steps if step.name not in found]:
                raise WrongScriptError(
                    f"The usual steps were learned with other steps than '{script}' has now, such "
                    f"as '{gone[0]}'. Train a model for it with `spacy-scripts train`."
                )
        return steps

    def fit(self, docs: Iterable[Doc], **options: Any) -> None:
        """Learn a model and the usual steps of each script among Docs that have PLEs."""
        chains = [chain for chain in map(chain_of, docs) if chain.ples]
        if not chains:
            raise ScriptsError(NOTHING_TO_LEARN)
        for script, positions in _by_script(chains).items():
            stories = [chains[position] for position in positions]
            self._predictors[script] = methods.train_with_steps(
                stories, self.method, [self._script(script)], **options
            )

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        """Train on the examples' raw text, as `spacy train` asks. `options` are the method's."""
        texts = [example.text for example in get_examples()]
        # With no data of its own, `nlp.initialize()` passes one made-up example.
        if len(texts) > 1:
            nlp = nlp or self._own_pipeline()
            if nlp is None or (self.labeler and self.labeler not in dict(nlp.components).values()):
                raise ScriptsError(f"Give '{self.name}' its pipeline: initialize(..., nlp=nlp).")
            self.fit(annotated_before(nlp, self.name, map(nlp.make_doc, texts)), **(options or {}))

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """The narrative cloze and the perplexity of the predicted Docs, which need no gold."""
        chains = [chain_of(example.predicted) for example in examples]
        parts, bits = [], [np.zeros(0)]
        for script, positions in _by_script(chains).items():
            model, stories = self.predictor(script), [chains[position] for position in positions]
            parts.append(rank_cases(model, [cases_of(story) for story in stories]))
            bits += model.surprisal(stories)
        ranks, surprisal = Ranks.join(parts), np.concatenate(bits)
        scores = {
            name: float(MEASURES[measure](ranks).mean()) if len(ranks.pair) else None
            for name, measure in _SCORES.items()
        }
        return scores | {"event_bits": float(surprisal.mean()) if len(surprisal) else None}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        models = enumerate(self._predictors.values())
        arrays = {str(n): np.frombuffer(model.to_bytes(), np.uint8) for n, model in models}
        return storage.pack(KIND, {"predictors": list(self._predictors), "steps": []}, arrays)

    def from_bytes(
        self, data: bytes, *, exclude: Iterable[str] = (), source: str = "The data"
    ) -> "EventPredictor":
        self._predictors = storage.restore(data, KIND, _restore, source)
        return self

    @cached_property
    def _predictors(self) -> dict[str, Predictor]:
        """Read at first use, because a saved pipeline must load after the file is gone."""
        return {GIVEN: methods.load(self._path)} if self._path else {}

    def _script(self, name: str) -> Script | None:
        """The script of this name, if the pipeline's labeler has it."""
        return self.labeler.script_set.scripts.get(name) if self.labeler else None

    def _event_types(self, script: str) -> Collection[str]:
        """The steps that the pipeline's labeler can mark."""
        return self.labeler.script_set.steps(script)

    def _own_script(self) -> str:
        """The labeler's one script, or in a pipeline with no labeler, the models' one script."""
        if self.labeler:
            scripts = set(self.labeler.script_set.scripts)
        else:
            scripts = {script for model in self._predictors.values() for script in model.scripts}
        if len(scripts) != 1:
            raise ScriptsError(
                "The pipeline has no one script, so name the one to ask: script=NAME."
            )
        return scripts.pop()


def _restore(meta: storage.Meta, arrays: storage.Arrays) -> dict[str, Predictor]:
    parts = (arrays[str(number)].tobytes() for number in range(len(arrays)))
    models = {name: methods.load(next(parts)) for name in meta["predictors"]}
    for script in meta["steps"]:  # Release 0.1.0 kept a trained model's script and steps here.
        steps = storage.restore(next(parts), usual.KIND, lambda state, _: Steps.from_state(state))
        models[script].scripts, models[script].usual_steps = frozenset([script]), {script: steps}
    return models


def _script_of(event: object) -> str | None:
    if isinstance(event, EventView):
        return event.token.doc._.script
    return event.script if isinstance(event, Candidate) else None


def _by_script(chains: Iterable[Chain]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, chain in enumerate(chains):
        if chain.script:
            positions[chain.script].append(position)
    return positions
