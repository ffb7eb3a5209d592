"""What the count models share: training, exact merging and subtracting, saving and surprisal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, ClassVar

import numpy as np
from scipy.sparse import csc_array

from .. import storage
from ..chains import SLOTS, Chain, Key
from ..errors import ScriptsError, did_you_mean
from .base import Gap, Pair, Predictor
from .counts import Counts, Index
from .scoring import log, normalised
from .sequences import entity_chains, ple_chain
from .tally import Table, Tally

SURPRISAL_CONTEXT = 50
"""How many earlier PLEs surprisal looks at, which keeps its time linear in a story's length."""
UNIGRAM_SHARE = 0.1
"""The unigram's weight in surprisal, set by judgement."""
BATCH_SCORES = 2_000_000
"""The most scores computed at once, which bounds memory."""


class Vocabulary:
    """The answers that a model can give. The folds of a model share it."""

    def __init__(self, tables: Mapping[str, Counts]) -> None:
        ples: Sequence[Any] = tables["ples"].index.events
        pairs: Sequence[Any] = tables["pairs"].index.events
        self.ples: Sequence[Key] = ples
        self.pairs = [Pair(*pair) for pair in pairs]
        pair_ids = tables["pairs"].index.ids
        roles = defaultdict(list)
        for number, (verb, *labels, _) in enumerate(self.ples):
            for slot, label in zip(SLOTS, labels, strict=True):
                if label:
                    roles[label].append((pair_ids[verb, slot], number))
        self.roles = {label: np.array(sorted(found)).T.copy() for label, found in roles.items()}
        """For each participant, a sorted row of its pair events and a row of their PLEs."""


class CountModel(Predictor):
    """A predictor made of tables of counts. Every one has the tables "ples" and "pairs"."""

    defaults: ClassVar[dict[str, Any]] = {}

    def __init__(
        self,
        tables: Mapping[str, Counts],
        options: Mapping[str, Any],
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self.tables = tables
        self.options = options
        self.vocabulary = vocabulary or Vocabulary(tables)
        self.ples = self.vocabulary.ples
        self.pairs = self.vocabulary.pairs

    @classmethod
    def layout(cls, options: Mapping[str, Any]) -> dict[str, Table]:
        """The tables that the model counts."""
        return {"ples": Table(ple_chain), "pairs": Table(entity_chains)}

    @classmethod
    def train(cls, chains: Iterable[Chain], **options: Any) -> "CountModel":
        for name in options.keys() - cls.defaults.keys():
            raise ScriptsError(
                f"The method '{cls.method}' has no option '{name}'. "
                f"{did_you_mean(name, cls.defaults) or 'It takes none.'}"
            )
        options = cls.defaults | options
        return cls(cls._count(chains, options), options)

    @staticmethod
    def merge(models: Iterable["CountModel"]) -> "CountModel":
        """Exactly the model that training on all the models' stories would give."""
        parts = list(models)
        if not parts or any(
            (part.method, part.options) != (parts[0].method, parts[0].options) for part in parts
        ):
            raise ScriptsError("Give one or more models to merge, all of one method and options.")
        tables = {
            name: Counts.merge([part.tables[name] for part in parts]) for name in parts[0].tables
        }
        merged = type(parts[0])(tables, parts[0].options)
        merged.scripts = frozenset(script for part in parts for script in part.scripts)
        return merged

    def without(self, *chains: Chain) -> "CountModel":
        """A model that scores as if it had been trained without some of its stories."""
        held_out = self._count(chains, self.options)
        tables = {name: counts.minus(held_out[name]) for name, counts in self.tables.items()}
        rest = type(self)(tables, self.options, self.vocabulary)
        rest.scripts = self.scripts
        return rest

    def roles_asked(
        self, gaps: Sequence[Gap]
    ) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
        """For each known participant asked about: the gaps' rows, and its `Vocabulary.roles`."""
        rows = defaultdict(list)
        for row, gap in enumerate(gaps):
            rows[gap.participant].append(row)
        for label in self.vocabulary.roles.keys() & rows.keys():
            pairs, ples = self.vocabulary.roles[label]
            if self.tables["ples"].frequency[ples].any():
                yield rows[label], pairs, ples

    def given_participants(self, scores: np.ndarray, gaps: Sequence[Gap]) -> np.ndarray:
        """Scores of PLEs, normalised over those that the participant asked about is in."""
        is_open = np.ones(scores.shape, bool)
        for rows, _, ples in self.roles_asked(gaps):
            has_role = np.zeros(len(self.ples), bool)
            has_role[ples] = True
            is_open[rows] = has_role
        return normalised(np.where(is_open, scores, -np.inf))

    def surprisal(self, chains: Sequence[Chain]) -> list[np.ndarray]:
        return [self._surprisal(chain) for chain in chains]

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        arrays = {}
        for name, counts in self.tables.items():
            arrays[f"{name}.steps"] = np.diff(counts.index.keys, prepend=0)  # These pack smaller.
            for field in ("frequency", "documents", "bigrams"):
                arrays[f"{name}.{field}"] = getattr(counts, field)
        events = {name: counts.index.events for name, counts in self.tables.items()}
        return {"options": self.options, "events": events}, arrays

    @classmethod
    def from_state(cls, meta: Mapping[str, Any], arrays: storage.Arrays) -> "CountModel":
        tables = {
            name: Counts(
                Index([tuple(event) for event in events], arrays[f"{name}.steps"].cumsum()),
                *(arrays[f"{name}.{field}"] for field in ("frequency", "documents", "bigrams")),
            )
            for name, events in meta["events"].items()
        }
        return cls(tables, meta["options"])

    @classmethod
    def _count(cls, chains: Iterable[Chain], options: Mapping[str, Any]) -> dict[str, Counts]:
        tallies = {name: Tally(table) for name, table in cls.layout(options).items()}
        for chain in chains:
            for tally in tallies.values():
                tally.add(chain)
        return {name: tally.counts() for name, tally in tallies.items()}

    def _surprisal(self, chain: Chain) -> np.ndarray:
        """Interpolates with an add-one unigram that allows an unknown event, to stay finite."""
        events, counts = chain.ples, self.tables["ples"]
        ids = np.array([counts.index.ids.get(event.key, -1) for event in events], int)
        scores = np.full(len(events), -np.inf)
        known = np.flatnonzero(ids >= 0)
        step = max(1, BATCH_SCORES // max(1, len(self.ples)))
        for begin in range(0, len(known), step):
            batch = known[begin : begin + step]
            gaps = [Gap(events[max(0, i - SURPRISAL_CONTEXT) : i]) for i in batch]
            scores[batch] = self.ple_scores(gaps)[np.arange(len(batch)), ids[batch]]
        frequency = np.append(counts.frequency, 0)
        unigram = (frequency[ids] + 1) / (frequency.sum() + np.count_nonzero(frequency) + 1)
        return -np.log2((1 - UNIGRAM_SHARE) * np.exp(scores) + UNIGRAM_SHARE * unigram)


class EntityModel(CountModel):
    """A model of pair events that follows entities, and knows nothing of their labels."""

    def ple_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        return self.scores(gaps)[1]

    def scores(self, gaps: Sequence[Gap]) -> tuple[np.ndarray, np.ndarray]:
        """Each pair event's probability is divided among its PLEs, by their frequency."""
        of_pairs = self.pair_scores(gaps)
        probabilities = np.zeros((len(gaps), len(self.ples)))
        for label in self.vocabulary.roles:
            rows = [row for row, gap in enumerate(gaps) if gap.participant in (label, None)]
            if not rows:
                continue
            scores = of_pairs[rows]
            open_to_all = [not gaps[row].participant and gaps[row].entity < 0 for row in rows]
            if any(open_to_all):
                asked = [
                    gaps[row]._replace(participant=label) for row in compress(rows, open_to_all)
                ]
                scores[open_to_all] = self.pair_scores(asked)
            probabilities[rows] += (self._shares(label) @ np.exp(scores).T).T
        totals = probabilities.sum(axis=1, keepdims=True)
        return of_pairs, log(probabilities / np.where(totals > 0, totals, 1))

    def _shares(self, label: str) -> csc_array:
        """The weight of each PLE that a participant is in, by its pair event there."""
        (pairs, ples), frequency = self.vocabulary.roles[label], self.tables["ples"].frequency
        of_pair = np.bincount(pairs, frequency[ples])[pairs]
        shares = frequency[ples].sum() * frequency[ples] / np.maximum(of_pair, 1)
        bounds = np.searchsorted(pairs, np.arange(len(self.pairs) + 1))
        return csc_array((shares, ples, bounds), (len(self.ples), len(self.pairs)))
