"""The `participant_labeler` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from .. import layers, storage
from ..analysis.checks import require_parse
from ..analysis.tree import Tree
from ..clusters import Given
from ..errors import ScriptsError
from ..events import views as events
from ..participants import views
from ..participants.hypernyms import Senses
from ..participants.repertoire import Repertoire
from ..wordnet import domains
from . import labeler_gold, spacy_wordnet
from .linking import ListenedToLabeler

FILE = "labeller.npz"
_MARK = "spacy_scripts_saved"


class ParticipantLabeler(Pipe, ListenedToLabeler):
    """Sets `doc._.script`, `doc._.clusters` and `token._.participant`, and types the verbs."""

    is_trainable = True

    def __init__(self, nlp: Language, name: str, *, script: str | list[str], method: str) -> None:
        self.name = name
        self._repertoire: Repertoire | ScriptsError
        self._trainer: labeler_gold.Trainer | None = None
        try:
            self._repertoire = Repertoire.load(script, method)
        except ScriptsError as error:
            # spaCy builds a saved pipeline from its config before it reads the saved script, and
            # the file that the config names may be gone or changed by then.
            gone = isinstance(error.__cause__, OSError) and Path(error.__cause__.filename).suffix
            if nlp.path is not None or not (gone or name in nlp.meta.get(_MARK, ())):
                raise
            self._repertoire = error
        nlp.meta[_MARK] = sorted({name, *nlp.meta.get(_MARK, ())})

    @property
    def model(self) -> object:
        """spaCy updates only a component that has a model, and looks for it while loading."""
        return self._repertoire

    @property
    def repertoire(self) -> Repertoire:
        """The scripts and their weights."""
        if isinstance(self._repertoire, ScriptsError):
            raise self._repertoire
        return self._repertoire

    @property
    def labels(self) -> tuple[str, ...]:
        """The participants of all the component's scripts."""
        scripts = self._repertoire.scripts if isinstance(self._repertoire, Repertoire) else {}
        return tuple({label: None for s in scripts.values() for label in s.participants})

    def __call__(self, doc: Doc) -> Doc:
        require_parse(doc, self.name)
        tree = Tree.of(doc)
        labeling = self.repertoire(tree, Given.on(doc), self._senses(doc))
        layers.clear(doc, events.LAYER)
        views.store(doc, tree, labeling)
        return doc

    def _senses(self, doc: Doc) -> Senses | None:
        """spacy-wordnet's senses, if it stands earlier in the pipeline."""
        scripts = self.repertoire.scripts.values()
        if layers.read(doc, spacy_wordnet.LAYER):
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
            labeler_gold.fit(self.repertoire, labeler_gold.parsed(examples, nlp, self.name))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Add the examples' gradient, and follow it if there is an optimizer."""
        self._trainer = self._trainer or labeler_gold.Trainer(self.repertoire)
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + self._trainer.learn(examples, self.name)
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

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        return self.repertoire.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> "ParticipantLabeler":
        self._repertoire, self._trainer = Repertoire.from_bytes(data), None
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        with storage.atomic(Path(path) / FILE) as draft:
            draft.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "ParticipantLabeler":
        file = Path(path) / FILE
        self._repertoire = Repertoire.from_bytes(storage.read(file), str(file))
        self._trainer = None
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_trainer": None}
