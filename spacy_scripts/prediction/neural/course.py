"""One script's stories as exercises: each event is hidden in turn and asked for."""

from collections.abc import Iterator, Sequence

import numpy as np

from .contexts import NOBODY, WINDOW, Contexts, Passage, Questions
from .ensemble import Vocabulary
from .features import Clause
from .network import Gradients, Network, Weights, odds
from .outcomes import UNLABELLED, Outcomes

Story = Sequence[Clause]


class Course:
    """Draws questions about a few stories at a time, and says how to answer them better."""

    def __init__(
        self, stories: Sequence[Story], vocabulary: Vocabulary, outcomes: Outcomes
    ) -> None:
        self.outcomes, self.choices = outcomes, vocabulary.choices(outcomes)
        clauses = [clause for story in stories for clause in story]
        self.passage = Passage.of(clauses, vocabulary.words, outcomes)
        self.bounds = np.cumsum([0, *map(len, stories)])
        self.exercises = [np.array(list(self._exercises(story))) for story in stories]

    def __len__(self) -> int:
        return len(self.exercises)

    def gradients(
        self, weights: Weights, stories: np.ndarray, rng: np.random.Generator
    ) -> Gradients:
        """The gradient of the mean negative log-likelihood of questions about these stories."""
        outcomes = self.outcomes
        spans = [np.arange(self.bounds[n], self.bounds[n + 1]) for n in stories]
        bounds = np.cumsum([0, *map(len, spans)])
        story = np.repeat(np.arange(len(stories)), [len(self.exercises[n]) for n in stories])
        place, row, column, asked = np.concatenate([self.exercises[n] for n in stories]).T

        # The stories' own counts are left out, so that the networks learn to correct counts that
        # have not seen the answer, as they will have to. What no other story has is then unknown.
        counts, anyone = outcomes.counts.copy(), asked == NOBODY
        np.subtract.at(counts, (row[anyone], column[anyone]), 1)
        table = outcomes.smoothed(counts)
        step = outcomes.is_step[column]
        column = np.where((counts.sum(axis=0)[column] > 0) | ~anyone, column, len(outcomes.casts))
        # A predicate that was never the answer would be learned as impossible, so half stay.
        known = (counts.sum(axis=1)[row] > 0) | (rng.random(len(row)) < 0.5)
        row = np.where(known, row, len(outcomes.predicates))

        # An even share of all events is asked for. The other steps are asked for as steps.
        plain = rng.random(len(asked)) < np.where(anyone | step.any(), 0.45, 1)
        plain[rng.integers(len(plain))] = True
        drawn = np.stack([story, place, row, column, asked, plain])[:, plain | step & ~anyone]
        story, place, row, column, asked, plain = drawn
        questions = _questions(bounds[story], place, bounds[story + 1], asked, rng)
        contexts = Contexts.of(self.passage.take(np.concatenate(spans)), questions)
        scores, backward = Network(weights, self.choices).forward(contexts, rng)

        of_rows, of_columns = odds(scores, len(table))
        of_columns *= outcomes.appearances[asked]
        of_columns[plain == 0] *= outcomes.is_step
        expected = np.hstack([of_rows * (of_columns @ table.T), of_columns * (of_rows @ table)])
        expected /= expected[:, : len(table)].sum(axis=1, keepdims=True)
        expected[np.arange(len(asked)), row] -= 1
        expected[np.arange(len(asked)), len(table) + column] -= 1
        return backward(expected / len(asked))

    def _exercises(self, story: Story) -> Iterator[tuple[int, int, int, int]]:
        """The place, row and column of each PLE, with each label that it may be asked about by."""
        outcomes = self.outcomes
        for place, clause in enumerate(story):
            fillers = set()
            for event in clause:
                row, column = outcomes.cell(event)
                yield place, row, column, NOBODY
                for filler in event.arguments if column < len(outcomes.casts) else ():
                    if filler and (filler.label or filler.repeated) and filler not in fillers:
                        fillers.add(filler)
                        yield place, row, column, outcomes.labels[filler.label or UNLABELLED]


def _questions(
    first: np.ndarray,
    place: np.ndarray,
    last: np.ndarray,
    asked: np.ndarray,
    rng: np.random.Generator,
) -> Questions:
    """As users' questions do, some lack all after the gap, and a few all but its neighbours."""
    start, size = first + place, len(asked)
    what_next = rng.random(size) < np.where(asked == NOBODY, 0.7, 0.1)
    reach = np.where(rng.random(size) < 0.08, rng.integers(1, 5, size), WINDOW)
    last = np.minimum(last, start + 1 + reach * ~what_next)
    return Questions(np.maximum(first, start - reach), start, start + 1, last, asked)
