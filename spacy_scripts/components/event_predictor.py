"""The `event_predictor` component."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from .. import storage
from ..chains import Chain, Event
from ..errors import ScriptsError
from ..evaluation.cloze import MEASURES, Ranks, rank_cases
from ..evaluation.cloze_cases import cases_of
from ..events import chain_of, set_surprisal
from ..prediction import methods
from ..prediction.base import PLE, PairCandidate, PLECandidate, Predictor
from ..prediction.questions import most_surprising
from ..prediction.steps import Step, Steps
from ..scripts import bundled_scripts, load_script
from .upstream import annotated_before

KIND = "event_predictor component"
ANY_SCRIPT = ""
_SCORES = {"cloze_r1": "r@1", "cloze_r10": "r@10", "cloze_mrr": "mrr"}


class EventPredictor(Pipe):
    """Sets `ple.surprisal`, and answers questions about a script.

    A Doc is served by the model that was trained here for its script, or else by the saved one at
    `model`, or else by the one of `method` that comes with the script.
    """

    def __init__(
        self,
        nlp: Language,
        name: str = "event_predictor",
        *,
        method: str = methods.DEFAULT,
        model: str | Path | None = None,
    ) -> None:
        methods.predictor_class(method)
        self.nlp = nlp
        self.name = name
        self.method = method
        self._path = model
        self._steps: dict[str, Steps] = {}

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def rank(
        self,
        before: Iterable[Any],
        after: Iterable[Any] = (),
        *,
        participant: str | None = None,
        k: int = 10,
        script: str | None = None,
    ) -> list[PairCandidate] | list[PLECandidate]:
        """The likeliest events between two runs of PLEs, best first. With no `after`, the next.

        They are verb-dependency pairs for a `participant`, and otherwise whole PLEs. The script is
        that of the PLEs' Doc, or else the pipeline's.
        """
        before, after = list(before), list(after)
        scripts = (p.token.doc._.script for p in before + after if not isinstance(p, Event | PLE))
        script = script or next(scripts, None) or self._own_script()
        return self.predictor(script).rank(
            map(_event, before), map(_event, after), participant=participant, k=k, script=script
        )

    def surprising(self, doc: Doc, k: int = 3) -> list[Any]:
        """The Doc's `k` most surprising PLEs, the most surprising first."""
        ples = self(doc)._.ples
        found = most_surprising(chain_of(doc), [ple.surprisal for ple in ples], k)
        return [ples[surprise.position] for surprise in found]

    def missing_steps(self, doc: Doc, min_share: float = 0.5) -> list[Step]:
        """The steps that `min_share` of the script's stories tell and the Doc does not."""
        chain = chain_of(doc)
        return self.steps(chain.script).missing(chain, min_share) if chain.script else []

    def typical_order(
        self, script: str | None = None, *, min_share: float = 0.1, limit: int = 20
    ) -> list[Step]:
        """The script's commonest steps in their usual order, with their frequencies."""
        return self.steps(script or self._own_script()).order(min_share, limit)

    def predictor(self, script: str) -> Predictor:
        """The model that serves a script."""
        own = self._predictors.get(script) or self._predictors.get(ANY_SCRIPT)
        if own is None and (strangers := self._labels_not_bundled(script)):
            raise ScriptsError(
                f"Your script is named '{script}', but the bundled predictor of that name does not "
                f"know its participant '{min(strangers)}'. Train one on raw stories with "
                "`spacy-scripts train`, and give its path as `model` in event_predictor's config."
            )
        return own or methods.shipped(script, self.method)

    def _labels_not_bundled(self, name: str) -> set[str]:
        """What a user's file in this pipeline adds to the bundled script whose name it has."""
        for _, component in self.nlp.pipeline:
            known = getattr(component, "repertoire", None)
            if known and name in known.scripts and name not in known.bundled:
                bundled = _bundled_labels(name)
                return set(known.scripts[name].participants) - bundled if bundled else set()
        return set()

    def steps(self, script: str) -> Steps:
        """The usual steps of a script."""
        steps = self._steps.get(script) or Steps.shipped(script)
        if steps is None:
            raise ScriptsError(
                f"The usual steps of the script '{script}' are not known. Learn them from stories "
                "with event_predictor's `fit`, or with `spacy train`."
            )
        return steps

    def fit(self, docs: Iterable[Doc], **options: Any) -> None:
        """Learn a model and the usual steps of each script among Docs that have PLEs."""
        chains = [chain for chain in map(chain_of, docs) if chain.ples]
        if not chains:
            raise ScriptsError(
                "No story has an event with a participant, so there is nothing to learn. "
                "Check that the script fits the stories, with `spacy-scripts check`."
            )
        for script, positions in _by_script(chains).items():
            stories = [chains[position] for position in positions]
            self._predictors[script] = methods.train(stories, self.method, **options)
            self._steps[script] = Steps.learn(stories)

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
            nlp = nlp or self.nlp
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
        models: list[Predictor | Steps] = [*self._predictors.values(), *self._steps.values()]
        arrays = {str(n): np.frombuffer(m.to_bytes(), np.uint8) for n, m in enumerate(models)}
        meta = {"predictors": list(self._predictors), "steps": list(self._steps)}
        return storage.pack(KIND, meta, arrays)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "EventPredictor":
        return self._restore(*storage.unpack(KIND, data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with storage.atomic(Path(path) / "models.npz") as draft:
            draft.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EventPredictor":
        return self._restore(*storage.load(Path(path) / "models.npz", KIND))

    def _restore(self, meta: storage.Meta, arrays: storage.Arrays) -> "EventPredictor":
        models = (arrays[str(number)].tobytes() for number in range(len(arrays)))
        self._predictors = {name: methods.from_bytes(next(models)) for name in meta["predictors"]}
        self._steps = {name: Steps.from_bytes(next(models)) for name in meta["steps"]}
        return self

    @cached_property
    def _predictors(self) -> dict[str, Predictor]:
        """Read at first use, because a saved pipeline must load after the file is gone."""
        return {ANY_SCRIPT: methods.load(self._path)} if self._path else {}

    def _annotate(self, docs: list[Doc]) -> None:
        chains = [chain_of(doc) for doc in docs]
        for script, positions in _by_script(chains).items():
            bits = self.predictor(script).surprisal([chains[position] for position in positions])
            for position, values in zip(positions, bits, strict=True):
                set_surprisal(docs[position], values.tolist())

    def _own_script(self) -> str:
        script: str | None = self.nlp("")._.script
        if script is None:
            raise ScriptsError("The pipeline detects scripts, so name the one to ask: script=NAME.")
        return script


@cache
def _bundled_labels(name: str) -> set[str]:
    return set(load_script(name).participants) if name in bundled_scripts() else set()


def _event(ple: Any) -> Event:
    event: Event = ple if isinstance(ple, Event) else ple.event
    return event


def _by_script(chains: Iterable[Chain]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, chain in enumerate(chains):
        if chain.script:
            positions[chain.script].append(position)
    return positions
