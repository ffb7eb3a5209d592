"""The predictor: every answer is a marginal of one distribution over the table of outcomes.

    P(predicate, arguments | context) ~ count(predicate, arguments) * a(predicate) * b(arguments)

The counts are smoothed, and the networks give the factors a and b from the context.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from ... import storage
from ...chains import Chain, Event
from ...errors import ScriptsError
from ..base import KIND, SHIPPED, Gap, Predictor
from ..scoring import log
from .contexts import NOBODY, WINDOW, Contexts, EncodedClauses, GapBounds
from .ensemble import Ensemble
from .features import Clause, group_by_verb
from .network import Network, count_factors
from .outcomes import UNLABELLED, Outcomes
from .training import train_together

SHIPPED_FILE = SHIPPED / "bundled.neural.npz"
SHIPPED_KIND = f"set of {KIND}s"
BATCH = 256
SURPRISAL_MEMBERS = 2
"""How many of the networks give the surprisal, which runs on every Doc and so must be cheap."""
# The next three were set by judgement.
UNSEEN_PREDICATES = 2000
"""How many predicates share the probability of a new one."""
OTHER_LABEL_WEIGHT = 1e-3
"""The weight of a slot that holds another label than the one asked about."""
NON_STEP_WEIGHT = 0.02
"""The weight of an event outside the script, when steps are asked for."""


class NeuralPredictor(Predictor):
    """Counts of events, reweighed by an ensemble of networks that read both sides of a gap.

    With `steps_only`, a gap is taken to hide a step of the script (an event with an event type),
    and asides such as "I decided" rank low. Surprisal always counts all events.
    """

    method = "neural"

    def __init__(self, ensemble: Ensemble, outcomes: Outcomes, steps_only: bool = False) -> None:
        self.ensemble, self.outcomes, self.steps_only = ensemble, outcomes, steps_only
        self.pairs, self.ples = list(outcomes.pairs), list(outcomes.ples)

    @classmethod
    def train(
        cls, chains: Iterable[Chain], *, steps: bool = False, **options: Any
    ) -> "NeuralPredictor":
        """A model of the stories. The other options are `members`, `epochs` and `seed`."""
        ensemble, (outcomes,) = train_together({"": chains}, **options)
        model = cls(ensemble, outcomes)
        return model.for_steps() if steps else model

    def for_steps(self) -> "NeuralPredictor":
        if not self.outcomes.is_step.any():
            raise ScriptsError(
                "No event of this model's training stories was a step, so it cannot rank steps "
                "only. Add `steps:` to the script file, and train it again."
            )
        return self._for_steps

    @cached_property
    def _for_steps(self) -> "NeuralPredictor":
        return NeuralPredictor(self.ensemble, self.outcomes, steps_only=True)

    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        outcomes = self.outcomes
        unlabelled = outcomes.labels[UNLABELLED]
        asked = [outcomes.labels.get(gap.participant, unlabelled) for gap in gaps]
        of_rows, of_columns = self._ask(gaps, asked)
        roles = outcomes.roles[asked] + OTHER_LABEL_WEIGHT * outcomes.roles.sum(axis=0)
        joint = np.tensordot(roles * of_columns[:, None], self._table, (2, 1)) * of_rows[:, None]
        joint /= joint.sum(axis=(1, 2), keepdims=True)
        of_verbs = np.add.reduceat(joint, outcomes.first_row_of_verb, axis=2)
        slots, verbs = np.array(list(outcomes.pairs.values())).T
        return log(of_verbs[:, slots, verbs])

    def ple_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        outcomes = self.outcomes
        asked = [outcomes.labels.get(gap.participant, NOBODY) for gap in gaps]
        of_rows, of_columns = self._ask(gaps, asked)
        of_columns *= outcomes.appearances[asked]
        rows, triples = np.array(list(outcomes.ples.values())).T
        joint = of_rows[:, rows] * (of_columns @ self._cells(rows, triples).T)
        return log(joint / self._total(of_rows, of_columns)[:, None])

    def surprisal(self, chains: Sequence[Chain]) -> list[np.ndarray]:
        stories = [group_by_verb(chain.events) for chain in chains]
        clauses = [clause for story in stories for clause in story]
        places = np.array([place for story in stories for place in range(len(story))], int)
        bits = [np.zeros(0)]
        for begin in range(0, len(clauses), BATCH):
            lead, end = min(begin, WINDOW), begin + BATCH
            bits.append(self._bits(clauses[begin - lead : end], places[begin:end]))
        ends = np.cumsum([0, *(sum(map(len, story)) for story in stories)])
        return np.split(np.concatenate(bits), ends)[1:-1]

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        meta, arrays = self.ensemble.state()
        return meta | {"outcomes": self.outcomes.to_json(), "steps": self.steps_only}, arrays

    @classmethod
    def from_state(cls, meta: Mapping[str, Any], arrays: storage.Arrays) -> "NeuralPredictor":
        outcomes = Outcomes.from_json(meta["outcomes"])
        return cls(Ensemble.from_state(meta, arrays), outcomes, meta["steps"])

    @classmethod
    def shipped(cls, script: str) -> "NeuralPredictor | None":
        ensemble, scripts = _shipped()
        if script not in scripts:
            return None
        return cls(ensemble, Outcomes.from_json(scripts[script]["outcomes"]))

    @cached_property
    def _table(self) -> np.ndarray:
        return self.outcomes.smoothed(self.outcomes.counts)

    @cached_property
    def _networks(self) -> list[Network]:
        script = self.ensemble.vocabulary.for_script(self.outcomes)
        return [Network(weights, script) for weights in self.ensemble.networks]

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
        of_rows, of_columns = self._factors(clauses, GapBounds(*columns), self._networks)
        if self.steps_only:
            of_columns[:, ~self.outcomes.is_step] *= NON_STEP_WEIGHT
        return of_rows, of_columns

    def _bits(self, clauses: Sequence[Clause], places: np.ndarray) -> np.ndarray:
        """The surprisal of the PLEs of the last clauses, given each one's place in its story."""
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
        return np.log2(self._total(of_rows, of_columns)[gaps] * sharing / joint)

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


@cache
def _shipped() -> tuple[Ensemble, dict[str, Any]]:
    meta, arrays = storage.load(SHIPPED_FILE, SHIPPED_KIND)
    return Ensemble.from_state(meta, arrays), meta["scripts"]
