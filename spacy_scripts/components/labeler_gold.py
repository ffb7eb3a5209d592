"""Training and scoring `participant_labeler` on spaCy's Examples, whose gold labels are spans."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ..analysis import Analysis, Tree
from ..clusters.given import head_of, words_in
from ..errors import ScriptsError
from ..evaluation.labels import Scores, micro_f1
from ..linear import total_loss
from ..participants import views
from ..participants.learned.labeler import LearnedLabeler
from ..participants.learned.training import Gold
from ..script_set import ScriptSet, Weights
from ..scripts import Script
from .upstream import annotated_before

PARTICIPANTS, EVENTS = "participants", "events"
Analyse = Callable[[Doc], Analysis]


def has_gold(example: Example) -> bool:
    """Whether the example has either of the span groups."""
    return PARTICIPANTS in example.reference.spans or EVENTS in example.reference.spans


def parsed(
    examples: Sequence[Example], nlp: Language | None, name: str, analyse: Analyse
) -> list[Gold]:
    """The examples as stories, parsed by the components before `name` if they have no parse."""
    docs: Iterable[Doc] = [example.predicted.copy() for example in examples]
    if nlp and not examples[0].predicted.has_annotation("DEP"):
        docs = annotated_before(nlp, name, docs)
    return [_gold(analyse(doc), x.reference) for doc, x in zip(docs, examples, strict=True)]


def fit(script_set: ScriptSet, stories: Sequence[Gold]) -> None:
    """Replace the script's own weights with the best ones for these stories."""
    script = _script_to_train(script_set)
    script_set.set_weights(script.name, Weights.train(script, stories, script_set.shared))


class Trainer:
    """Moves a script's own weights by an optimizer's steps."""

    def __init__(self, script_set: ScriptSet) -> None:
        script = _script_to_train(script_set)
        self.weights = deepcopy(script_set.weights(script.name))
        if not self.weights.mentions and not self.weights.tagger:
            raise ScriptsError(
                f"There are no gold labels to learn from. Put them in doc.spans['{PARTICIPANTS}'] "
                f"or doc.spans['{EVENTS}'], and pass the examples to nlp.initialize first."
            )
        script_set.set_weights(script.name, self.weights)
        self.labeler = LearnedLabeler(script, own=self.weights.mentions, shared=script_set.shared)
        self._gradients: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def learn(self, examples: Iterable[Example], analyse: Analyse) -> float:
        """Gather the examples' gradients, and return their loss."""
        stories = [_gold(analyse(example.predicted), example.reference) for example in examples]
        total = 0.0
        for classifier, batch in self.weights.batches(self.labeler, stories):
            weights = classifier.weights
            loss, gradient = total_loss([batch], weights)
            total += loss
            _, gathered = self._gradients.setdefault(id(weights), (weights, np.zeros_like(weights)))
            gathered += gradient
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
        predicted: dict[tuple[int, int], str] = {}
        gold: dict[tuple[int, int], str] = {}
        for number, example in enumerate(examples):
            if key in example.reference.spans:
                tree = Tree(example.predicted)
                labels = _head_labels(tree, example.reference, key) or {}
                gold |= {(number, tree.tokens[word]): label for word, label in labels.items()}
                predicted |= {(number, i): label for i, label in read(example.predicted).items()}
        scores |= Scores.named(prefix, micro_f1(predicted, gold))
    return scores


def _script_to_train(script_set: ScriptSet) -> Script:
    if script_set.method == "wordnet" or len(script_set.scripts) > 1:
        raise ScriptsError(
            "'participant_labeler' learns one script, with method 'best' or 'fast'. Name that "
            "script in its config, or list the component under frozen_components."
        )
    return next(iter(script_set.scripts.values()))


def _gold(analysis: Analysis, reference: Doc) -> Gold:
    labels = (_head_labels(analysis.tree, reference, key) for key in (PARTICIPANTS, EVENTS))
    return Gold(analysis, *labels)


def _head_labels(tree: Tree, reference: Doc, key: str) -> dict[int, str] | None:
    """The label at the head word of each gold span, in text order."""
    if key not in reference.spans:
        return None
    spans = ((words_in(tree, s.start_char, s.end_char), s.label_) for s in reference.spans[key])
    labels = {head_of(tree, words): label for words, label in spans if words}
    return dict(sorted(labels.items()))
