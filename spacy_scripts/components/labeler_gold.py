"""Training and scoring `participant_labeler` on spaCy's Examples, whose gold labels are spans."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.language import Language
from spacy.training import Example
from thinc.api import Optimizer

from ..analysis.checks import require_parse
from ..analysis.tree import Tree
from ..errors import ScriptsError
from ..evaluation.labels import Scores, micro_f1
from ..participants import views
from ..participants.learned.labeler import LearnedLabeler
from ..participants.repertoire import Repertoire
from .upstream import annotated_before

if TYPE_CHECKING:
    from ..participants.learned.training import Gold

PARTICIPANTS, EVENTS = "participants", "events"


def has_gold(example: Example) -> bool:
    """Whether the example has either of the span groups."""
    return PARTICIPANTS in example.reference.spans or EVENTS in example.reference.spans


def parsed(examples: Sequence[Example], nlp: Language | None, name: str) -> list["Gold"]:
    """The examples as stories, parsed by the components before `name` if they have no parse."""
    docs: Iterable = [example.predicted.copy() for example in examples]
    if nlp and not examples[0].predicted.has_annotation("DEP"):
        docs = annotated_before(nlp, name, docs)
    return [_story(Example(doc, x.reference), name) for doc, x in zip(docs, examples, strict=True)]


def fit(repertoire: Repertoire, stories: Sequence["Gold"]) -> None:
    """Replace the script's own weights with the best ones for these stories."""
    from ..participants.learned.training import train_own  # SciPy is slow to import.

    labeler = _trainee(repertoire)
    train_own(labeler, stories)
    repertoire.set_weights(labeler.script.name, labeler.own)


class Trainer:
    """Moves a script's own weights by an optimizer's steps."""

    def __init__(self, repertoire: Repertoire) -> None:
        self.labeler = _trainee(repertoire)
        own = self.labeler.own
        if not own.mentions and not own.verbs:
            raise ScriptsError(
                f"There are no gold labels to learn from. Put them in doc.spans['{PARTICIPANTS}'] "
                f"or doc.spans['{EVENTS}'], and pass the examples to nlp.initialize first."
            )
        repertoire.set_weights(self.labeler.script.name, own)
        self._gradients: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def learn(self, examples: Iterable[Example], name: str) -> float:
        """Gather the examples' gradients, and return their loss."""
        from ..participants.learned.training import own_batches

        total = 0.0
        for batch in own_batches(self.labeler, [_story(example, name) for example in examples]):
            loss, *gradients = batch.loss()
            total += loss
            parameters = batch.model.feature_weights, batch.model.clue_weights
            for weights, gradient in zip(parameters, gradients, strict=True):
                earlier = self._gradients.get(id(weights), (weights, 0))[1]
                self._gradients[id(weights)] = weights, (earlier + gradient).astype(np.float32)
        return total

    def step(self, optimizer: Optimizer) -> None:
        """Follow the gradients gathered since the last step."""
        for key, (weights, gradient) in self._gradients.items():
            weights[...] = optimizer((key, "W"), weights, gradient)[0]  # type: ignore[arg-type]
        self._gradients.clear()


def score(examples: Sequence[Example]) -> dict[str, Any]:
    """Each kind of label is scored on the examples that have its span group."""
    scores: dict[str, Any] = {}
    readers = (PARTICIPANTS, PARTICIPANTS, views.labels_of), (EVENTS, "event_types", views.steps_of)
    for key, prefix, read in readers:
        scored = [(n, x) for n, x in enumerate(examples) if key in x.reference.spans]
        predicted = {(n, i): label for n, x in scored for i, label in read(x.predicted).items()}
        gold = {(n, i): label for n, x in scored for i, label in (_heads(x, key) or {}).items()}
        scores |= Scores.named(prefix, micro_f1(predicted, gold))
    return scores


def _trainee(repertoire: Repertoire) -> LearnedLabeler:
    if repertoire.method != "best" or len(repertoire.scripts) > 1:
        raise ScriptsError(
            "'participant_labeler' learns one script, with method='best'. Name that script in its "
            "config, or list the component under frozen_components."
        )
    (script,) = repertoire.scripts.values()
    return LearnedLabeler(script, own=deepcopy(repertoire.weights(script.name)))


def _story(example: Example, name: str) -> "Gold":
    from ..participants.learned.training import Gold

    require_parse(example.predicted, name)
    return Gold(Tree(example.predicted), _heads(example, PARTICIPANTS), _heads(example, EVENTS))


def _heads(example: Example, key: str) -> dict[int, str] | None:
    """The label at the head of each gold span, as a token of the predicted Doc."""
    if key not in example.reference.spans:
        return None
    heads = {}
    for span in example.reference.spans[key]:
        own = example.predicted.char_span(span.start_char, span.end_char, alignment_mode="expand")
        if own:
            heads[own.root.i] = span.label_
    return heads
