"""The `participant_labeler` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config
from thinc.api import Optimizer

from .. import layers, storage
from ..analysis import Analysis, load_encoder
from ..analysis.checks import require_parse
from ..clusters import Given
from ..errors import ScriptsError
from ..events import views as events
from ..participants import views
from ..participants.hypernyms import Senses
from ..script_set import ScriptSet, check_method
from ..wordnet import domains
from . import labeler_gold, spacy_wordnet
from .base import SavedComponent
from .linking import ListenedToLabeler

if TYPE_CHECKING:
    from ..analysis.story_encoder import StoryEncoder

_ENCODER = "encoder"
KIND = "participant labeller"
# In a pipeline's meta, the names of its labelers. spaCy passes a saved meta to the factories.
_META_KEY = "spacy_scripts_saved"


class ParticipantLabeler(SavedComponent, ListenedToLabeler):
    """Sets `doc._.script`, `doc._.clusters` and `token._.participant`, and types the verbs."""

    is_trainable = True
    reads_analysis = True
    file_name = "labeller.npz"

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        script: str | list[str],
        method: str,
        encoder: "Callable[[], StoryEncoder] | None" = None,
    ) -> None:
        super().__init__(nlp, name)
        check_method(method)
        self._load_encoder = encoder
        self._own_encoder: StoryEncoder | None = None
        self._settings: dict[str, Any] = {"script": script, "method": method}
        self._defaults = nlp.get_factory_meta("participant_labeler").default_config or {}
        self._is_restored = nlp.path is None and name in nlp.meta.get(_META_KEY, ())
        self._trainer: labeler_gold.Trainer | None = None
        self._script_set: ScriptSet | ScriptsError
        try:
            self._script_set = ScriptSet.load(script, method)
        except ScriptsError as error:
            # spaCy builds a saved pipeline from its config before it reads the saved script, and
            # the file that the config names may be gone or changed by then. A sourced labeler is
            # not in its new pipeline's meta.
            gone = isinstance(error.__cause__, OSError) and Path(error.__cause__.filename).suffix
            if not (self._is_restored or (gone and nlp.path is None)):
                raise
            self._script_set = error
        nlp.meta[_META_KEY] = sorted({name, *nlp.meta.get(_META_KEY, ())})

    @property
    def model(self) -> object:
        """spaCy updates only a component that has a model, and looks for it while loading."""
        return self._script_set

    @property
    def script_set(self) -> ScriptSet:
        """The scripts and their weights."""
        if isinstance(self._script_set, ScriptsError):
            raise self._script_set
        return self._script_set

    @property
    def labels(self) -> tuple[str, ...]:
        """The participants of all the component's scripts."""
        scripts = self._script_set.scripts if isinstance(self._script_set, ScriptSet) else {}
        return tuple({label: None for s in scripts.values() for label in s.participants})

    @property
    def encoder(self) -> "StoryEncoder | None":
        """The encoder of `method="best"`: a saved pipeline's, the config's, or the shipped one."""
        if self.script_set.method != "best":
            return None
        if self._own_encoder is None and self._load_encoder:
            self._own_encoder = self._load_encoder()
        return self._own_encoder or load_encoder()

    def analyse(self, doc: Doc) -> Analysis:
        """The analysis that the component's method reads."""
        require_parse(doc, self.name)
        return Analysis.of(doc).read_by(self.encoder)

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            analysis = self.analyse(doc)
            labeling = self.script_set(analysis, Given.on(doc, analysis.tree), self._senses(doc))
            layers.clear(doc, events.LAYER)
            views.store(doc, analysis, labeling)

    def _senses(self, doc: Doc) -> Senses | None:
        """spacy-wordnet's senses, if it stands earlier in the pipeline."""
        scripts = self.script_set.scripts.values()
        if spacy_wordnet.has_run(doc):
            for script in scripts:
                domains.check_domains(script.all_domains, f"The script '{script.name}'")
            return domains.senses
        for script in scripts:
            if script.all_domains:
                warnings.warn(
                    f"The script '{script.name}' lists domains, which narrow senses only after "
                    f"nlp.add_pipe('spacy_wordnet', before='{self.name}').",
                    stacklevel=2,
                )
        return None

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Learn the script's own weights from the examples' gold spans, if they have any."""
        self._trainer = None
        examples = [example for example in get_examples() if labeler_gold.has_gold(example)]
        if examples:
            stories = labeler_gold.parsed(examples, nlp, self.name, self.analyse)
            labeler_gold.fit(self.script_set, stories)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Add the examples' gradient, and follow it if there is an optimizer."""
        self._trainer = self._trainer or labeler_gold.Trainer(self.script_set)
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + self._trainer.learn(examples, self.analyse)
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """Follow the gradient gathered so far."""
        if self._trainer:
            self._trainer.step(sgd)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Micro-F1 over head tokens, for participants and for event types."""
        return labeler_gold.score(list(examples))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        meta, arrays = self.script_set.state()
        # Weights fit only the encoder that they were trained on, which a release may replace.
        is_needed = any(weights.read_states for weights in self.script_set.trained.values())
        if (is_needed or self._load_encoder or self._own_encoder) and self.encoder:
            arrays[_ENCODER] = np.frombuffer(self.encoder.to_bytes(), np.uint8)
        return storage.pack(KIND, meta | {"settings": self._settings}, arrays)

    def from_bytes(
        self, data: bytes, *, exclude: Iterable[str] = (), source: str = "The data"
    ) -> "ParticipantLabeler":
        self._script_set = storage.restore(data, KIND, partial(self._restore, source), source)
        return self

    def _restore(self, source: str, meta: storage.Meta, arrays: storage.Arrays) -> ScriptSet:
        self._trainer = None
        self._own_encoder = load_encoder(arrays[_ENCODER].tobytes()) if _ENCODER in arrays else None
        return ScriptSet.from_state(meta, arrays, source)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ParticipantLabeler":
        """Load the saved scripts and weights, then apply what the pipeline's config overrides."""
        file, config = Path(path) / self.file_name, Path(path).parent / "config.cfg"
        meta, arrays = storage.load(file, KIND)
        script_set = self._restore(str(file), meta, arrays)
        if config.exists():
            # Release 0.1.0 kept the settings only in the pipeline's config.
            components = load_config(config, interpolate=True)["components"]
            saved = meta.get("settings") or components.get(Path(path).name, self._settings)
            script_set = self._overridden(script_set, saved)
        self._script_set = script_set
        return self

    def _overridden(self, saved: ScriptSet, saved_settings: dict[str, Any]) -> ScriptSet:
        """The saved set under the settings that have changed since it was saved."""
        # In a pipeline that was put together for `nlp.from_disk`, a default overrides nothing.
        changed = {
            key: value
            for key, value in self._settings.items()
            if value != saved_settings[key] and (self._is_restored or value != self._defaults[key])
        }
        method = changed.get("method", saved.method)
        if "script" not in changed:
            return replace(saved, method=method)
        wanted = ScriptSet.load(changed["script"], method)
        for name in saved.trained.keys() & wanted.scripts.keys():
            if not saved.trained[name].fits(wanted.scripts[name]):
                raise ScriptsError(
                    f"'{self.name}' was trained on the script '{name}' with other participants "
                    f"than those of {changed['script']}. Train it again on the new script, or give "
                    "that script another name to use it without the trained weights."
                )
            wanted.set_weights(name, saved.trained[name])
        return wanted

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_trainer": None}
