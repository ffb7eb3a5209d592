"""Learned event types: a classifier of verbs, joined to a Markov model of the steps' order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis import Analysis
from ..participants.labeler import Labeler
from ..participants.learned.classifier import Classifier, Example, log_softmax
from ..participants.learned.training import Gold, train_own
from .listed import ListedSteps
from .usual import OTHER
from .verb_features import verb_inputs

# Set on InScript's development stories.
_NO_STEP_ODDS = 0.6  # Scales the odds of "no step". F1 is best when that needs a clear lead.
_ORDER_SMOOTHING = 10.0  # The count that each row of transitions borrows from the unigram.
_ORDER_EXPONENT = 0.6  # Below 1, because the verbs' own features know something of the order.
_MIN_VERBLESS_SHARE = 0.05  # Set by judgement: fewer nouns than this are a tagger's slips.
_MIN_STORIES = 2  # A feature must occur in this many.


@dataclass
class StepTagger:
    """Tags verbs with the steps of one script. The classifier's column 0 is "no step"."""

    classifier: Classifier
    order: np.ndarray
    """How many times likelier each step is after each other. Row 0 is the start of a story."""
    verbless: bool = False
    """Whether it tags event nouns and states, as it does if the gold steps had any."""

    @classmethod
    def train(cls, labeler: Labeler, stories: Sequence[Gold]) -> "StepTagger | None":
        """A tagger for the stories' gold steps, or None if they have none."""
        gold = [
            (s.analysis.tree.pos[w], step)
            for s in stories
            for w, step in (s.steps or {}).items()
            if step
        ]
        if not gold:
            return None
        steps = ["", *sorted({step for _, step in gold})]
        verbless = sum(pos in ("NOUN", "ADJ") for pos, _ in gold) >= _MIN_VERBLESS_SHARE * len(gold)
        examples = verb_examples(labeler, stories, steps, verbless)
        order = _learn_order((example.gold for example in examples), len(steps))
        return cls(train_own(steps, examples, _MIN_STORIES), order, verbless)

    @property
    def steps(self) -> list[str]:
        """The steps that it can find."""
        return self.classifier.columns[1:]

    def __call__(
        self, analysis: Analysis, labels: Mapping[int, str], listed: Mapping[int, str]
    ) -> dict[int, str]:
        """The step of each word that has one. `listed` has those that the script file gives.

        They hold for the words that the tagger does not judge, and for steps that it never learned
        where it finds none of its own.
        """
        verbs, scores = [], []
        for block, inputs in verb_inputs(analysis, labels, listed, self.verbless):
            verbs += block
            scores.append(self.classifier.scores(inputs))
        probabilities = np.exp(log_softmax(np.concatenate(scores)))
        odds = forward_backward(probabilities + 1e-9, self.order)
        odds[:, 0] *= _NO_STEP_ODDS
        best = zip(verbs, odds.argmax(axis=1).tolist(), strict=True)
        found = {verb: self.classifier.columns[step] for verb, step in best if step}
        judged, known = set(verbs), set(self.steps)
        for word, step in listed.items():
            if word not in judged or step not in known and found.get(word, OTHER) == OTHER:
                found[word] = step
        return found


def verb_examples(
    labeler: Labeler, stories: Sequence[Gold], steps: Sequence[str], verbless: bool
) -> list[Example]:
    """The stories' verbs with their right steps. `steps[0]` stands for none."""
    numbers = {step: number for number, step in enumerate(steps)}
    listed, examples = ListedSteps(labeler.script), []
    for analysis, _, gold_steps in stories:
        if gold_steps is not None:
            labels = labeler(analysis).labels()
            for verbs, inputs in verb_inputs(analysis, labels, listed(analysis, labels), verbless):
                gold = [numbers.get(gold_steps.get(verb) or "", 0) for verb in verbs]
                examples.append(Example(inputs, gold, np.zeros((len(gold), len(steps)))))
    return examples


def _learn_order(stories: Iterable[Sequence[int]], size: int) -> np.ndarray:
    counts = np.zeros((size, size))
    for story in stories:
        steps = [0, *filter(None, story)]
        np.add.at(counts, (steps[:-1], steps[1:]), 1)
    unigram = (counts.sum(axis=0) + 1) / (counts.sum() + size)
    totals = counts.sum(axis=1, keepdims=True)
    bigram = (counts + _ORDER_SMOOTHING * unigram) / (totals + _ORDER_SMOOTHING)
    order = (bigram / unigram) ** _ORDER_EXPONENT
    order[:, 0] = 0
    return order.astype(np.float32)


def forward_backward(probabilities: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each verb's odds of each step, given all the verbs.

    The state is the last step so far, which a verb that is no step (column 0) leaves as it is.
    """
    state = np.eye(len(order))[0]
    states, arrivals = np.empty_like(probabilities), np.empty_like(probabilities)
    for verb, own in enumerate(probabilities):
        states[verb], arrivals[verb] = state, state @ order * own
        state = state * own[0] + arrivals[verb]
        state /= state.sum()
    future, futures = np.ones(len(order)), np.empty_like(probabilities)
    for verb in reversed(range(len(probabilities))):
        own, futures[verb] = probabilities[verb], future
        future = future * own[0] + order @ (own * future)
        future /= future.sum()
    odds = arrivals * futures
    odds[:, 0] = probabilities[:, 0] * (states * futures).sum(axis=1)
    return odds
