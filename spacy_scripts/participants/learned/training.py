"""Teaching the learned labeler from stories with gold labels."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...analysis.tree import Tree
from ...errors import ScriptsError, did_you_mean
from ..labeler import Labeler
from .fitting import Batch, Lesson, fit
from .labeler import LearnedLabeler, columns
from .linear import Linear
from .mention_features import MentionFeatures
from .order import learn_order
from .verb_features import verb_problem
from .weights import Weights

_MIN_SCRIPTS = 4  # A shared feature must occur in this many scripts.
_MIN_LABELS = 3  # A kind of label gets its own column if there are this many of it.
L2_SHARED, L2_OWN = 50.0, 1.0


class Gold(NamedTuple):
    """A story with the label of its participants' head tokens, and of its steps' verbs.

    Either is None if the story was not annotated for it.
    """

    tree: Tree
    participants: Mapping[int, str | None] | None
    steps: Mapping[int, str | None] | None


def mention_lessons(labeler: LearnedLabeler, stories: Sequence[Gold]) -> list[Lesson]:
    """The stories' mentions with their right labels, for a script's own model."""
    lessons = _mentions(labeler, labeler.features, stories)
    return [lesson._replace(prior=labeler.prior(lesson.problem)) for lesson in lessons]


def verb_lessons(labeler: Labeler, stories: Sequence[Gold], steps: Sequence[str]) -> list[Lesson]:
    """The stories' verbs with their right steps. `steps[0]` stands for none."""
    numbers = {step: number for number, step in enumerate(steps)}
    lessons = []
    for tree, _, right in stories:
        if right is None:
            continue
        verbs, problem = verb_problem(tree, labeler.participants(tree).labels())
        gold = [numbers.get(right.get(tree.tokens[verb]) or "", 0) for verb in verbs]
        lessons.append(Lesson(problem, gold, np.zeros((len(gold), len(steps)))))
    return lessons


def train_own(labeler: LearnedLabeler, stories: Sequence[Gold]) -> None:
    """Give the labeler weights of its own, for whichever kinds of gold the stories have."""

    def trained(labels: Sequence[str], lessons: list[Lesson], min_stories: int) -> Linear:
        groups = ([lesson.problem] for lesson in lessons)
        model = Linear.blank(labels, groups, min(min_stories, len(lessons)))
        fit(model, [Batch(model, lessons, range(len(labels)))], L2_OWN)
        return model

    labeler.own = own = Weights()
    if any(story.participants for story in stories):
        labels = ["", *labeler.script.participants]
        own.mentions = trained(labels, mention_lessons(labeler, stories), 1)
    if names := {step for story in stories for step in (story.steps or {}).values() if step}:
        steps = ["", *sorted(names)]
        lessons = verb_lessons(labeler, stories, steps)
        own.verbs = trained(steps, lessons, 2)
        own.order = learn_order((lesson.gold for lesson in lessons), len(steps))


def own_batches(labeler: LearnedLabeler, stories: Sequence[Gold]) -> Iterator[Batch]:
    """A batch for each of the labeler's own models that the stories have gold for."""
    mentions, verbs = labeler.own.mentions, labeler.own.verbs
    if mentions and (lessons := mention_lessons(labeler, stories)):
        yield Batch(mentions, lessons, range(len(mentions.columns)))
    if verbs and (lessons := verb_lessons(labeler, stories, verbs.columns)):
        yield Batch(verbs, lessons, range(len(verbs.columns)))


def shared_lessons(labeler: Labeler, stories: Sequence[Gold]) -> tuple[list[str], list[Lesson]]:
    """One script's part in training the shared model: its kinds of label, and its lessons."""
    features = MentionFeatures(labeler.hypernyms)
    return features.kinds, _mentions(labeler, features, stories)


def train_shared(scripts: Sequence[tuple[list[str], list[Lesson]]]) -> Linear:
    """The model that carries over to scripts that it has not seen."""
    counts = Counter(kind for kinds, _ in scripts for kind in kinds)
    names = [kind for kind, n in sorted(counts.items()) if n >= _MIN_LABELS and kind != "unknown"]
    groups = ([lesson.problem for lesson in lessons] for _, lessons in scripts)
    model = Linear.blank([*names, "unknown"], groups, _MIN_SCRIPTS)
    batches = [Batch(model, lessons, columns(model, kinds)) for kinds, lessons in scripts]
    fit(model, batches, L2_SHARED, iterations=60)
    return model


def _mentions(labeler: Labeler, features: MentionFeatures, stories: Sequence[Gold]) -> list[Lesson]:
    numbers, lessons = features.numbers, []
    for tree, right, _ in stories:
        if right is None:
            continue
        for label in set(right.values()) - {None, *numbers}:
            raise ScriptsError(
                f"The gold label '{label}' is not in the script '{labeler.script.name}'. "
                f"{did_you_mean(str(label), numbers)} Otherwise add it to the script file."
            )
        draft = Labeler.participants(labeler, tree)
        items, problem = features(tree, draft.entities, draft.reasons)
        gold = [numbers.get(right.get(tree.tokens[m.head]) or "", 0) for m, _ in items]
        lessons.append(Lesson(problem, gold, np.zeros((len(gold), len(features.kinds)))))
    return lessons
