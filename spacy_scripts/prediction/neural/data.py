"""One script's stories as training examples: each event is hidden in turn and asked for."""

from collections.abc import Iterator, Sequence

import numpy as np

from .contexts import NOBODY, WINDOW, Contexts, EncodedClauses, GapBounds
from .ensemble import Vocabulary
from .features import Clause
from .network import Network, Weights, count_factors
from .outcomes import UNLABELLED, Outcomes

# The shares of examples that are drawn each way, set by judgement.
KEEP_UNSEEN_PREDICATE = 0.5
ASK_AMONG_ALL_EVENTS = 0.45
HIDE_AFTER_FOR_ANYONE, HIDE_AFTER_FOR_PARTICIPANT = 0.7, 0.1
SHORT_CONTEXT = 0.08


class TrainingData:
    """Draws a batch of gaps from a few stories, and gives the gradient of its loss."""

    def __init__(
        self, stories: Sequence[list[Clause]], vocabulary: Vocabulary, outcomes: Outcomes
    ) -> None:
        self.outcomes, self.script_features = outcomes, vocabulary.for_script(outcomes)
        clauses = [clause for story in stories for clause in story]
        self.encoded = EncodedClauses.of(clauses, vocabulary.words, outcomes)
        self.bounds = np.cumsum([0, *map(len, stories)])
        self.examples = [np.array(list(self._examples(story))) for story in stories]

    def __len__(self) -> int:
        return len(self.examples)

    def gradients(self, weights: Weights, stories: np.ndarray, rng: np.random.Generator) -> Weights:
        """The gradient of the mean negative log-likelihood of gaps in these stories."""
        outcomes = self.outcomes
        spans = [np.arange(self.bounds[n], self.bounds[n + 1]) for n in stories]
        bounds = np.cumsum([0, *map(len, spans)])
        story = np.repeat(np.arange(len(stories)), [len(self.examples[n]) for n in stories])
        place, row, column, asked = np.concatenate([self.examples[n] for n in stories]).T

        # The stories' own counts are left out, so that the networks learn to correct counts that
        # have not seen the answer, as they will have to. What no other story has is then unknown.
        counts, anyone = outcomes.counts.copy(), asked == NOBODY
        np.subtract.at(counts, (row[anyone], column[anyone]), 1)
        table = outcomes.smoothed(counts)
        step = outcomes.is_step[column]
        unknown = anyone & (counts.sum(axis=0)[column] == 0)
        column = np.where(unknown, len(outcomes.arguments), column)
        # A predicate that was never the answer would be learned as impossible, so some stay.
        known = (counts.sum(axis=1)[row] > 0) | (rng.random(len(row)) < KEEP_UNSEEN_PREDICATE)
        row = np.where(known, row, len(outcomes.predicates))

        # A share of the examples is ranked among all events. Of the rest, the steps that are asked
        # about by a participant are ranked among steps alone.
        among_all = rng.random(len(asked)) < np.where(anyone | step.any(), ASK_AMONG_ALL_EVENTS, 1)
        among_all[rng.integers(len(among_all))] = True
        drawn = among_all | (step & ~anyone)
        story, place, row, column, asked = np.stack([story, place, row, column, asked])[:, drawn]
        gaps = _gap_bounds(bounds[story], place, bounds[story + 1], asked, rng)
        contexts = Contexts.of(self.encoded.take(np.concatenate(spans)), gaps)
        scores, backward = Network(weights, self.script_features).forward(contexts, rng)

        of_rows, of_columns = count_factors(scores, len(table))
        of_columns *= outcomes.appearances[asked]
        of_columns[~among_all[drawn]] *= outcomes.is_step
        expected = np.hstack([of_rows * (of_columns @ table.T), of_columns * (of_rows @ table)])
        expected /= expected[:, : len(table)].sum(axis=1, keepdims=True)
        expected[np.arange(len(asked)), row] -= 1
        expected[np.arange(len(asked)), len(table) + column] -= 1
        return backward(expected / len(asked))

    def _examples(self, story: list[Clause]) -> Iterator[tuple[int, int, int, int]]:
        """The place, row and column of each PLE, with each label that it may be asked about by."""
        outcomes = self.outcomes
        for place, clause in enumerate(story):
            fillers = set()
            for event in clause:
                row, column = outcomes.cell(event)
                yield place, row, column, NOBODY
                if column == len(outcomes.arguments):
                    continue  # The last column has no participants to ask about.
                for filler in event.arguments:
                    if filler and (filler.label or filler.repeated) and filler not in fillers:
                        fillers.add(filler)
                        yield place, row, column, outcomes.labels[filler.label or UNLABELLED]


def _gap_bounds(
    first: np.ndarray,
    place: np.ndarray,
    last: np.ndarray,
    asked: np.ndarray,
    rng: np.random.Generator,
) -> GapBounds:
    """As in users' questions, some gaps have nothing after them, and a few only near neighbours."""
    start, size = first + place, len(asked)
    hide_after = np.where(asked == NOBODY, HIDE_AFTER_FOR_ANYONE, HIDE_AFTER_FOR_PARTICIPANT)
    what_next = rng.random(size) < hide_after
    reach = np.where(rng.random(size) < SHORT_CONTEXT, rng.integers(1, 5, size), WINDOW)
    last = np.minimum(last, start + 1 + reach * ~what_next)
    return GapBounds(np.maximum(first, start - reach), start, start + 1, last, asked)
