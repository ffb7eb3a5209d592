"""Training the learned labeler on stories with gold labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...analysis import Analysis
from ...errors import ScriptsError, did_you_mean
from ..labeler import Labeler
from .classifier import Classifier, Example
from .labeler import LearnedLabeler
from .mention_features import MentionFeatures

_L2, _ITERATIONS = 1.0, 40  # Set on InScript's development stories.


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
    classifier.fit([classifier.choices(examples)], _L2, _ITERATIONS)
    return classifier


def own_examples(labeler: LearnedLabeler, stories: Sequence[Gold]) -> list[Example]:
    """The stories' mentions for a script's own classifier, which adds to the shared one."""
    examples = mention_examples(labeler, labeler.features, stories)
    return [example._replace(offsets=labeler.offsets(example.inputs)) for example in examples]


def mention_examples(
    labeler: Labeler, features: MentionFeatures, stories: Sequence[Gold]
) -> list[Example]:
    """The stories' mentions with their right labels, and no offsets."""
    numbers, examples = features.numbers, []
    for analysis, labels, _ in stories:
        if labels is None:
            continue
        if unknown := {label for label in labels.values() if label and label not in numbers}:
            raise ScriptsError(
                f"The gold label '{min(unknown)}' is not in the script '{labeler.script.name}'. "
                f"{did_you_mean(min(unknown), numbers)} Otherwise add it to the script file."
            )
        for mentions, inputs, _ in features(analysis, labeler.heuristic(analysis)):
            gold = [numbers.get(labels.get(mention.head) or "", 0) for mention, _ in mentions]
            examples.append(Example(inputs, gold, np.zeros((len(gold), len(features.kinds)))))
    return examples
