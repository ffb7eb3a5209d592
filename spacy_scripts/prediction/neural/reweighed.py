"""A script's counts, reweighed by context. Every answer is a marginal of one distribution:

    P(predicate, arguments | context) ~ count(predicate, arguments) * a(predicate) * b(arguments)

The counts are smoothed, and small networks give the factors a and b from the context.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...chains import Chain, Event
from ..base import NON_STEP_WEIGHT, UNSEEN_PREDICATES, Gap
from .contexts import NOBODY, WINDOW, Contexts, EncodedClauses, GapBounds
from .ensemble import Ensemble
from .features import Clause, group_by_verb
from .network import Network, count_factors
from .outcomes import UNLABELLED, Outcomes

BATCH = 256
SURPRISAL_MEMBERS = 2
"""How many of the networks give the surprisal, which runs on every Doc and so must be cheap."""
OTHER_LABEL_WEIGHT = 1e-3
"""The weight of a slot that holds another label than the one asked about. Set by judgement."""


class ReweighedCounts:
    """Gives probabilities of the pair events and PLEs that were counted."""

    def __init__(self, ensemble: Ensemble, outcomes: Outcomes) -> None:
        self.ensemble, self.outcomes = ensemble, outcomes
        self.pairs, self.ples = list(outcomes.pairs), list(outcomes.ples)

    def probabilities(self, gaps: Sequence[Gap], steps_only: bool) -> tuple[np.ndarray, np.ndarray]:
        """For each gap, those of `pairs` and those of `ples`."""
        outcomes = self.outcomes
        asked = np.array([outcomes.labels.get(gap.participant, NOBODY) for gap in gaps], int)
        unknown = np.flatnonzero(asked == NOBODY)
        # With no known participant, a pair event is about an unlabeled one, and a PLE about anyone.
        of_pairs = np.where(asked == NOBODY, outcomes.labels[UNLABELLED], asked)
        questions = [*gaps, *(gaps[n] for n in unknown.tolist())]
        of_rows, of_columns = self._ask(questions, [*of_pairs, *asked[unknown]])
        if steps_only:
            of_columns[:, ~outcomes.is_step] *= NON_STEP_WEIGHT
        pairs = self._pairs(of_rows[: len(gaps)], of_columns[: len(gaps)], of_pairs)
        of_rows[unknown], of_columns[unknown] = of_rows[len(gaps) :], of_columns[len(gaps) :]
        return pairs, self._ples(of_rows[: len(gaps)], of_columns[: len(gaps)], asked)

    def next_probabilities(self, chains: Sequence[Chain]) -> np.ndarray:
        """The probability of each PLE of the chains, from the events before it."""
        stories = [group_by_verb(chain.events) for chain in chains]
        clauses = [clause for story in stories for clause in story]
        places = np.array([place for story in stories for place in range(len(story))], int)
        found = [np.zeros(0)]
        for begin in range(0, len(clauses), BATCH):
            lead, end = min(begin, WINDOW), begin + BATCH
            found.append(self._next(clauses[begin - lead : end], places[begin:end]))
        return np.concatenate(found)

    @cached_property
    def _table(self) -> np.ndarray:
        return self.outcomes.smoothed(self.outcomes.counts)

    @cached_property
    def _networks(self) -> list[Network]:
        script = self.ensemble.vocabulary.for_script(self.outcomes)
        return [Network(weights, script) for weights in self.ensemble.networks]

    def _pairs(self, of_rows: np.ndarray, of_columns: np.ndarray, asked: np.ndarray) -> np.ndarray:
        outcomes = self.outcomes
        roles = outcomes.roles[asked] + OTHER_LABEL_WEIGHT * outcomes.roles.sum(axis=0)
        joint = np.tensordot(roles * of_columns[:, None], self._table, (2, 1)) * of_rows[:, None]
        joint /= joint.sum(axis=(1, 2), keepdims=True)
        of_verbs = np.add.reduceat(joint, outcomes.first_row_of_verb, axis=2)
        slots, verbs = np.array(list(outcomes.pairs.values())).T
        return of_verbs[:, slots, verbs]

    def _ples(self, of_rows: np.ndarray, of_columns: np.ndarray, asked: np.ndarray) -> np.ndarray:
        of_columns = of_columns * self.outcomes.appearances[asked]
        rows, triples = np.array(list(self.outcomes.ples.values())).T
        joint = of_rows[:, rows] * (of_columns @ self._cells(rows, triples).T)
        return joint / self._total(of_rows, of_columns)[:, None]

    def _ask(self, gaps: Sequence[Gap], asked: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        clauses = [[Event("")]]  # The clauses cannot be empty, though a context may be.
        bounds = []
        for gap, label in zip(gaps, asked, strict=True):
            before, after = group_by_verb(gap.before), group_by_verb(gap.after)
            first = len(clauses)
            clauses += before[-WINDOW:]
            start = len(clauses)
            clauses += after[:WINDOW]
            bounds.append((first, start, start, len(clauses), label))
        columns = np.array(bounds, int).reshape(-1, len(GapBounds._fields)).T
        return self._factors(clauses, GapBounds(*columns), self._networks)

    def _next(self, clauses: Sequence[Clause], places: np.ndarray) -> np.ndarray:
        """The probabilities of the last clauses' PLEs, given each one's place in its story."""
        outcomes, lead = self.outcomes, len(clauses) - len(places)
        start = np.arange(lead, len(clauses))
        bounds = GapBounds(start - places, start, start, start, np.full(len(start), NOBODY))
        of_rows, of_columns = self._factors(clauses, bounds, self._networks[:SURPRISAL_MEMBERS])
        gaps, rows, triples = np.array(
            [
                (n, *outcomes.locate(ple))
                for n, clause in enumerate(clauses[lead:])
                for ple in clause
            ]
        ).T
        joint = of_rows[gaps, rows] * (of_columns[gaps] * self._cells(rows, triples)).sum(axis=1)
        sharing = np.where(rows == len(outcomes.predicates), UNSEEN_PREDICATES, 1)
        sharing *= np.where(triples == len(outcomes.triples), len(outcomes.labels) ** 2, 1)
        return joint / (self._total(of_rows, of_columns)[gaps] * sharing)

    def _factors(
        self, clauses: Sequence[Clause], bounds: GapBounds, networks: Sequence[Network]
    ) -> tuple[np.ndarray, np.ndarray]:
        encoded = EncodedClauses.of(clauses, self.ensemble.vocabulary.words, self.outcomes)
        contexts = Contexts.of(encoded, bounds)
        scores = np.mean([network.forward(contexts)[0] for network in networks], axis=0)
        return count_factors(scores, len(self._table))

    def _cells(self, rows: np.ndarray, triples: np.ndarray) -> np.ndarray:
        """For each PLE, its row of the table, with only the columns that have its labels."""
        return self._table[rows] * (self.outcomes.triple_of_column == triples[:, None])

    def _total(self, of_rows: np.ndarray, of_columns: np.ndarray) -> np.ndarray:
        return ((of_rows @ self._table) * of_columns).sum(axis=1)
