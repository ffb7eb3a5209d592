"""The predictor: every answer is a marginal of one distribution over predicates and casts.

    P(predicate, cast | context) is proportional to count(predicate, cast) * a(predicate) * b(cast)

The counts are smoothed, and the networks give the factors a and b from the context.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ... import storage
from ...chains import Chain, Event
from ..base import KIND, SHIPPED, Gap, Predictor
from ..scoring import log
from .contexts import NOBODY, WINDOW, Contexts, Passage, Questions
from .ensemble import Ensemble
from .features import Clause, clauses_of
from .network import Network, odds
from .outcomes import UNLABELLED, Outcomes
from .training import train_together

SHIPPED_FILE = SHIPPED / "bundled.neural.npz"
BATCH = 256
SURPRISAL_MEMBERS = 2
"""How many of the networks give the surprisal, which runs on every Doc and so must be cheap."""
UNSEEN_PREDICATES = 2000
"""How many predicates share the probability of a new one."""
MISLABELLED = 1e-3
"""The weight of a slot that holds another label than the one asked about."""
ASIDE = 0.02
"""The weight of an event outside the script, when steps are asked for."""


class NeuralPredictor(Predictor):
    """Counts of events, reweighed by an ensemble of networks that read both sides of a gap.

    With `steps`, a gap is taken to hide a step of the script (an event with an event type), and
    asides such as "I decided" rank low. Surprisal always counts all events.
    """

    method = "neural"

    def __init__(self, ensemble: Ensemble, outcomes: Outcomes, steps: bool = False) -> None:
        self.ensemble, self.outcomes, self.steps = ensemble, outcomes, steps
        self.pairs, self.ples = list(outcomes.pairs), list(outcomes.ples)

    @classmethod
    def train(
        cls, chains: Iterable[Chain], *, steps: bool = False, **options: Any
    ) -> "NeuralPredictor":
        """A model of the stories. The other options are `members`, `epochs` and `seed`."""
        ensemble, (outcomes,) = train_together({"": chains}, **options)
        return cls(ensemble, outcomes, steps)

    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        outcomes = self.outcomes
        unlabelled = outcomes.labels[UNLABELLED]
        asked = [outcomes.labels.get(gap.participant, unlabelled) for gap in gaps]
        of_rows, of_columns = self._ask(gaps, asked)
        roles = outcomes.roles[asked] + MISLABELLED * outcomes.roles.sum(axis=0)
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
        rows, lineups = np.array(list(outcomes.ples.values())).T
        joint = of_rows[:, rows] * (of_columns @ self._cells(rows, lineups).T)
        return log(joint / self._total(of_rows, of_columns)[:, None])

    def surprisal(self, chains: Sequence[Chain]) -> list[np.ndarray]:
        stories = [clauses_of(chain.ples) for chain in chains]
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
        return meta | self._script_state(), arrays

    @classmethod
    def from_state(cls, meta: Mapping[str, Any], arrays: storage.Arrays) -> "NeuralPredictor":
        return cls._of_script(Ensemble.from_state(meta, arrays), meta)

    @staticmethod
    def save_together(models: Sequence["NeuralPredictor"], path: str | Path) -> None:
        """Write the models of scripts that share one ensemble, as `shipped` reads them."""
        meta, arrays = models[0].ensemble.state()
        meta["scripts"] = {model.outcomes.script: model._script_state() for model in models}
        storage.save(path, f"set of {KIND}s", meta, arrays)

    @classmethod
    def shipped(cls, script: str) -> "NeuralPredictor | None":
        ensemble, scripts = _shipped()
        return cls._of_script(ensemble, scripts[script]) if script in scripts else None

    def _script_state(self) -> storage.Meta:
        return {"outcomes": self.outcomes.to_json(), "steps": self.steps}

    @classmethod
    def _of_script(cls, ensemble: Ensemble, meta: Mapping[str, Any]) -> "NeuralPredictor":
        return cls(ensemble, Outcomes.from_json(meta["outcomes"]), meta["steps"])

    @cached_property
    def _table(self) -> np.ndarray:
        return self.outcomes.smoothed(self.outcomes.counts)

    @cached_property
    def _networks(self) -> list[Network]:
        choices = self.ensemble.vocabulary.choices(self.outcomes)
        return [Network(weights, choices) for weights in self.ensemble.networks]

    def _ask(self, gaps: Sequence[Gap], asked: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        clauses = [[Event("")]]  # A passage cannot be empty, though a context may be.
        questions = []
        for gap, label in zip(gaps, asked, strict=True):
            before, after = map(clauses_of, gap.ples)
            first = len(clauses)
            clauses += before[-WINDOW:]
            start = len(clauses)
            clauses += after[:WINDOW]
            questions.append((first, start, start, len(clauses), label))
        columns = np.array(questions, int).reshape(-1, len(Questions._fields)).T
        of_rows, of_columns = self._odds(clauses, Questions(*columns), self._networks)
        if self.steps:
            of_columns[:, ~self.outcomes.is_step] *= ASIDE
        return of_rows, of_columns

    def _bits(self, clauses: Sequence[Clause], places: np.ndarray) -> np.ndarray:
        """The surprisal of the PLEs of the last clauses, given each one's place in its story."""
        outcomes, lead = self.outcomes, len(clauses) - len(places)
        start = np.arange(lead, len(clauses))
        questions = Questions(start - places, start, start, start, np.full(len(start), NOBODY))
        of_rows, of_columns = self._odds(clauses, questions, self._networks[:SURPRISAL_MEMBERS])
        gaps, rows, lineups = np.array(
            [
                (n, *outcomes.locate(ple))
                for n, clause in enumerate(clauses[lead:])
                for ple in clause
            ]
        ).T
        joint = of_rows[gaps, rows] * (of_columns[gaps] * self._cells(rows, lineups)).sum(axis=1)
        alike = np.where(rows == len(outcomes.predicates), UNSEEN_PREDICATES, 1)
        alike *= np.where(lineups == len(outcomes.lineups), len(outcomes.labels) ** 2, 1)
        bits: np.ndarray = np.log2(self._total(of_rows, of_columns)[gaps] * alike / joint)
        return bits

    def _odds(
        self, clauses: Sequence[Clause], questions: Questions, networks: Sequence[Network]
    ) -> tuple[np.ndarray, np.ndarray]:
        passage = Passage.of(clauses, self.ensemble.vocabulary.words, self.outcomes)
        contexts = Contexts.of(passage, questions)
        scores = np.mean([network.forward(contexts)[0] for network in networks], axis=0)
        return odds(scores, len(self._table))

    def _cells(self, rows: np.ndarray, lineups: np.ndarray) -> np.ndarray:
        """For each PLE, its row of the table, with only the columns that have its labels."""
        cells: np.ndarray = self._table[rows] * (self.outcomes.lineup_of_column == lineups[:, None])
        return cells

    def _total(self, of_rows: np.ndarray, of_columns: np.ndarray) -> np.ndarray:
        total: np.ndarray = ((of_rows @ self._table) * of_columns).sum(axis=1)
        return total


@cache
def _shipped() -> tuple[Ensemble, dict[str, Any]]:
    meta, arrays = storage.load(SHIPPED_FILE, f"set of {KIND}s")
    return Ensemble.from_state(meta, arrays), meta["scripts"]
