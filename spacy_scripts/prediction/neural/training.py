"""Training an ensemble on the stories of one script or of several."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from thinc.api import Adam

from ...chains import Chain
from ...errors import ScriptsError
from ..base import NOTHING_TO_LEARN, Predicate
from .contexts import asking_features
from .data import TrainingData
from .ensemble import Ensemble, Vocabulary
from .features import Clause, Features, describe, group_by_verb
from .network import Weights, initial_weights
from .outcomes import OTHERS, Arguments, Outcomes, outcome_of

# The limits bound time and memory. They, the rates and the batches were set by judgement.
LONGEST_STORY = 100
"""Longer texts are learned from in pieces of so many clauses."""
MOST_STORIES = 3000
"""How many stories of a script the networks read. The counts are of all."""
MOST_UPDATES = 1400
"""For each network and script."""
MOST_FEATURES = 20_000
MOST_MEMBERS, MEMBERS_TIMES_STORIES = 4, 80
"""By default a few stories get several networks, which then differ most and cost least."""
LEARNING_RATES = {"words": 0.01, "asking": 0.01, "hidden": 0.001, "summary": 0.001}
WARMUP_UPDATES = 20
BATCH_STORIES, LEAST_BATCHES = 6, 10
LARGE_CORPUS, LARGE_BATCH_STORIES = 700, 16
"""On 900 stories the larger batch scores the same in two thirds of the time."""
ADAM: dict[str, Any] = {"beta1": 0.5, "beta2": 0.98, "eps": 1e-4}
"""The best of five settings on InScript's development stories."""

Item = TypeVar("Item")


class Sample(Generic[Item]):
    """An even sample of a stream."""

    def __init__(self, size: int, seed: int) -> None:
        self.items: list[Item] = []
        self._size, self._met, self._rng = size, 0, random.Random(seed)

    def add(self, item: Item) -> None:
        """Offer it the next item."""
        if self._met < self._size:
            self.items.append(item)
        elif (place := self._rng.randint(0, self._met)) < self._size:
            self.items[place] = item
        self._met += 1


def train_together(
    corpora: Mapping[str, Iterable[Chain]],
    *,
    members: int | None = None,
    epochs: int = 12,
    seed: int = 0,
) -> tuple[Ensemble, list[Outcomes]]:
    """`members` networks that serve all the scripts, and the counts of each script."""
    if (members is not None and members < 1) or epochs < 1:
        raise ScriptsError(f"Give 1 or more members and epochs, not {members} and {epochs}.")
    read = [_read(script, chains, seed) for script, chains in corpora.items()]
    stories = sum(len(own) for own, _ in read)
    members = members or max(1, min(MOST_MEMBERS, MEMBERS_TIMES_STORIES // stories))
    vocabulary = _vocabulary(read)
    datasets = [TrainingData(stories, vocabulary, outcomes) for stories, outcomes in read]
    networks = [
        _train_network(datasets, vocabulary, epochs, np.random.default_rng([seed, member]))
        for member in range(members)
    ]
    return Ensemble.of(vocabulary, networks), [outcomes for _, outcomes in read]


def _train_network(
    datasets: Sequence[TrainingData], vocabulary: Vocabulary, epochs: int, rng: np.random.Generator
) -> Weights:
    """Adam, with a short warm-up and then a linear decay of the learning rates."""
    weights: dict[str, Any] = initial_weights(len(vocabulary.words), len(vocabulary.asking), rng)
    optimizer = Adam(1.0, L2=0, grad_clip=0, use_averages=False, **ADAM)
    batches = list(_batches(datasets, epochs, rng))
    for done, (data, stories) in enumerate(batches):
        schedule = min(1, (done + 1) / WARMUP_UPDATES) * (1 - done / len(batches))
        gradients: dict[str, Any] = data.gradients(weights, stories, rng)
        for name, gradient in gradients.items():
            rate = schedule * LEARNING_RATES[name]
            weights[name], _ = optimizer((0, name), weights[name], gradient, lr_scale=rate)
    return weights


def _read(script: str, chains: Iterable[Chain], seed: int) -> tuple[list[list[Clause]], Outcomes]:
    """An even sample of the stories and the counts of all, in one pass."""
    seen: Counter[tuple[Predicate, Arguments]] = Counter()
    sample = Sample[list[Clause]](MOST_STORIES, seed)
    for story in _stories(chains):
        seen.update(outcome_of(event) for clause in story for event in clause)
        sample.add(story)
    if not sample.items:
        raise ScriptsError(NOTHING_TO_LEARN)
    return sample.items, Outcomes.count(script, seen)


def _stories(chains: Iterable[Chain]) -> Iterator[list[Clause]]:
    for chain in chains:
        clauses = group_by_verb(chain.events)
        for begin in range(0, len(clauses), LONGEST_STORY):
            yield clauses[begin : begin + LONGEST_STORY]


def _vocabulary(read: Sequence[tuple[list[list[Clause]], Outcomes]]) -> Vocabulary:
    """The features of two or more stories' clauses, of three or more outcomes, and of questions."""
    in_stories: Counter[str] = Counter()
    answers: Counter[str] = Counter()
    for stories, outcomes in read:
        for story in stories:
            names = (name for clause in story for name in describe(clause, outcomes.script))
            in_stories.update(dict.fromkeys(names, 1))
        totals = [*outcomes.counts.sum(axis=1), *outcomes.counts.sum(axis=0)]
        for features, total in zip(outcomes.features(), totals, strict=True):
            answers.update(dict.fromkeys(features, int(total)))
    words = [
        *OTHERS,
        *(name for name, n in in_stories.most_common(MOST_FEATURES) if n >= 2),
        *(name for name, n in answers.items() if n >= 3),
    ]
    asking = (name for _, outcomes in read for names in asking_features(outcomes) for name in names)
    return Vocabulary(Features(words), Features(asking))


def _batches(
    datasets: Sequence[TrainingData], epochs: int, rng: np.random.Generator
) -> Iterator[tuple[TrainingData, np.ndarray]]:
    """Shuffled batches, each a few stories of one script."""
    left = MOST_UPDATES * len(datasets)
    for _ in range(epochs):
        epoch = []
        for data in datasets:
            size = LARGE_BATCH_STORIES if len(data) > LARGE_CORPUS else BATCH_STORIES
            batches = max(min(len(data), LEAST_BATCHES), len(data) // size)
            epoch += [(data, part) for part in np.array_split(rng.permutation(len(data)), batches)]
        yield from (epoch[number] for number in rng.permutation(len(epoch))[: max(left, 0)])
        left -= len(epoch)
