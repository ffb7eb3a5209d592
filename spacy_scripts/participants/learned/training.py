"""Training the learned labeler on stories with gold labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...analysis import Analysis
from ...errors import ScriptsError, did_you_mean
from ..labeler import Labeler
from .classifier import Classifier, Example
from .labeler import LearnedLabeler, columns_of
from .mention_features import MentionFeatures

# Set on InScript's development stories.
_MIN_SCRIPTS = 4  # A shared feature must occur in this many scripts.
_MIN_LABELS = 3  # A kind of label gets its own column if there are this many of it.
_SHARED_L2, _SHARED_ITERATIONS = 50.0, 60
_OWN_L2, _OWN_ITERATIONS = 1.0, 40


class Gold(NamedTuple):
    """A story with the labels of its participants' head words, and of its steps' verbs.

    Either is None if the story was not annotated for it.
    """

    analysis: Analysis
    participants: Mapping[int, str | None] | None
    steps: Mapping[int, str | None] | None


def train_own(labels: Sequence[str], examples: Sequence[Example], min_stories: int) -> Classifier:
    """One script's own classifier, on the features that occur in `min_stories` stories."""
    groups = ([example] for example in examples)
    classifier = Classifier.blank(labels, groups, min(min_stories, len(examples)))
    classifier.fit([classifier.choices(examples)], _OWN_L2, _OWN_ITERATIONS)
    return classifier


def own_examples(labeler: LearnedLabeler, stories: Sequence[Gold]) -> list[Example]:
    """The stories' mentions for a script's own classifier, which adds to the shared one."""
    examples = _examples(labeler, labeler.features, stories)
    return [example._replace(offsets=labeler.offsets(example.inputs)) for example in examples]


def shared_examples(labeler: Labeler, stories: Sequence[Gold]) -> tuple[list[str], list[Example]]:
    """One script's data for the shared classifier: its kinds of label, and its mentions."""
    features = MentionFeatures(labeler.hypernyms)
    return features.kinds, _examples(labeler, features, stories)


def train_shared(scripts: Sequence[tuple[list[str], list[Example]]]) -> Classifier:
    """The classifier that carries over to scripts that it has not seen."""
    counts = Counter(kind for kinds, _ in scripts for kind in kinds)
    names = [kind for kind, n in sorted(counts.items()) if n >= _MIN_LABELS and kind != "unknown"]
    groups = (examples for _, examples in scripts)
    shared = Classifier.blank([*names, "unknown"], groups, _MIN_SCRIPTS)
    batches = [shared.choices(examples, columns_of(shared, kinds)) for kinds, examples in scripts]
    shared.fit(batches, _SHARED_L2, _SHARED_ITERATIONS)
    return shared


def _examples(
    labeler: Labeler, features: MentionFeatures, stories: Sequence[Gold]
) -> list[Example]:
    numbers, examples = features.numbers, []
    for analysis, labels, _ in stories:
        if labels is None:
            continue
        if unknown := {label for label in labels.values() if label and label not in numbers}:
            raise ScriptsError(
                f"The gold label '{min(unknown)}' is not in the script '{labeler.script.name}'. "
                f"{did_you_mean(min(unknown), numbers)} Otherwise add it to the script file."
            )
        mentions, inputs, _ = features(analysis, labeler.heuristic(analysis))
        gold = [numbers.get(labels.get(mention.head) or "", 0) for mention, _ in mentions]
        examples.append(Example(inputs, gold, np.zeros((len(gold), len(features.kinds)))))
    return examples
