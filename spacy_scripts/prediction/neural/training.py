"""Training an ensemble on the stories of one script or of several."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ...chains import Chain
from ...errors import ScriptsError
from .contexts import asking_features
from .course import Course, Story
from .ensemble import Ensemble, Vocabulary
from .features import Features, clauses_of, describe
from .network import Gradients, Weights, initial_weights
from .outcomes import OTHERS, Cast, Outcomes, Predicate, outcome_of

LONGEST_STORY = 100
"""Longer texts are learned from in pieces of so many clauses."""
MOST_STORIES = 3000
"""How many stories of a script the networks read. The counts are of all."""
MOST_UPDATES = 2000
"""For each network and script."""
MOST_FEATURES = 20_000
LEARNING_RATES = {"words": 0.01, "asking": 0.01, "hidden": 0.001, "summary": 0.001}


def train_together(
    corpora: Mapping[str, Iterable[Chain]], *, members: int = 2, epochs: int = 12, seed: int = 0
) -> tuple[Ensemble, list[Outcomes]]:
    """`members` networks that serve all the scripts, and the counts of each script."""
    if members < 1 or epochs < 1:
        raise ScriptsError(f"Give 1 or more members and epochs, not {members} and {epochs}.")
    read = [_read(script, chains, random.Random(seed)) for script, chains in corpora.items()]
    vocabulary = _vocabulary(read)
    courses = [Course(stories, vocabulary, outcomes) for stories, outcomes in read]
    networks = []
    for member in range(members):
        rng = np.random.default_rng([seed, member])
        optimiser = RMSProp(initial_weights(len(vocabulary.words), len(vocabulary.asking), rng))
        batches = list(_batches(courses, epochs, rng))
        for done, (course, stories) in enumerate(batches):
            pace = min(1, (done + 1) / 20) * (1 - done / len(batches))
            optimiser.update(course.gradients(optimiser.weights, stories, rng), pace)
        networks.append(optimiser.weights)
    return Ensemble.of(vocabulary, networks), [outcomes for _, outcomes in read]


class RMSProp:
    """RMSProp with one step size for each row, which skips the rows that a batch did not touch."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._moments: dict[object, np.ndarray] = {}

    def update(self, gradients: Gradients, pace: float) -> None:
        """Take one step, at `pace` times the full learning rates."""
        for (name, use), (rows, gradient) in gradients.items():
            weights, rate = self.weights[name], pace * LEARNING_RATES[name]
            squares, visits = self._moments.setdefault(
                (name, use), np.zeros((2, len(weights)), "f")
            )
            squares[rows] = 0.98 * squares[rows] + np.einsum("ij,ij->i", gradient, gradient)
            visits[rows] = 0.98 * visits[rows] + gradient.shape[1]
            size = np.sqrt(squares[rows] / visits[rows])
            # The mean keeps rows with little evidence from moving as fast as the others.
            typical = size.sum() / max(len(size), 1)
            weights[rows] -= gradient * (rate / (size + typical / 2 + 1e-8))[:, None]


def _read(script: str, chains: Iterable[Chain], rng: random.Random) -> tuple[list[Story], Outcomes]:
    """An even sample of the stories and the counts of all, in one pass."""
    seen: Counter[tuple[Predicate, Cast]] = Counter()
    sample: list[Story] = []
    for number, story in enumerate(_stories(chains)):
        seen.update(outcome_of(event) for clause in story for event in clause)
        if number < MOST_STORIES:
            sample.append(story)
        elif (place := rng.randint(0, number)) < MOST_STORIES:
            sample[place] = story
    if not sample:
        raise ScriptsError(
            "No story has an event with a participant, so there is nothing to learn. "
            "Check that the script fits the stories, with `spacy-scripts check`."
        )
    return sample, Outcomes.count(script, seen)


def _stories(chains: Iterable[Chain]) -> Iterator[Story]:
    for chain in chains:
        clauses = clauses_of(chain.ples)
        for begin in range(0, len(clauses), LONGEST_STORY):
            yield clauses[begin : begin + LONGEST_STORY]


def _vocabulary(read: Sequence[tuple[list[Story], Outcomes]]) -> Vocabulary:
    """The features of two or more stories' clauses, of three or more outcomes, and of questions."""
    told: Counter[str] = Counter()
    answers: Counter[str] = Counter()
    for stories, outcomes in read:
        for story in stories:
            names = (name for clause in story for name in describe(clause, outcomes.script))
            told.update(dict.fromkeys(names, 1))
        totals = [*outcomes.counts.sum(axis=1), *outcomes.counts.sum(axis=0)]
        for features, total in zip(outcomes.features(), totals, strict=True):
            answers.update(dict.fromkeys(features, int(total)))
    words = [
        *OTHERS,
        *(name for name, n in told.most_common(MOST_FEATURES) if n >= 2),
        *(name for name, n in answers.items() if n >= 3),
    ]
    asking = (name for _, outcomes in read for names in asking_features(outcomes) for name in names)
    return Vocabulary(Features(words), Features(asking))


def _batches(
    courses: Sequence[Course], epochs: int, rng: np.random.Generator
) -> Iterator[tuple[Course, np.ndarray]]:
    """A few stories of one script at a time: never more than a tenth of it, or else one."""
    left = MOST_UPDATES * len(courses)
    for _ in range(epochs):
        epoch = [
            (course, stories)
            for course in courses
            for stories in np.array_split(
                rng.permutation(len(course)), max(min(len(course), 10), len(course) // 6)
            )
        ]
        yield from (epoch[number] for number in rng.permutation(len(epoch))[: max(left, 0)])
        left -= len(epoch)
