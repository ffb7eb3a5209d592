"""The default predictor: a mixture of the pretrained model and a script's own reweighed counts."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from ... import storage
from ...chains import Chain
from ...errors import ScriptsError
from ...scripts import Script
from ..base import KIND, SHIPPED, Gap, Predictor
from ..pretrained.model import PretrainedModel
from ..pretrained.network import Network, shipped_network
from ..pretrained.terms import Meanings
from ..scoring import log
from .ensemble import Ensemble
from .outcomes import Outcomes
from .reweighed import ReweighedCounts
from .training import Sample, train_together

SHIPPED_FILE = SHIPPED / "bundled.neural.npz"
SHIPPED_KIND = f"set of {KIND}s"
ADAPTING_STORIES = 1000
MOST_SHARE, HALFWAY_EVENTS = 0.5, 50
"""The counts' share of the mixture grows with the events counted, and is half of its most at so
many. Chosen on InScript's development stories and on real reviews and reports."""


class NeuralPredictor(Predictor):
    """A model of a script file has no counts, and one that 0.1.0 saved has nothing pretrained.

    With `steps_only`, a gap is taken to hide a step of the script (an event with an event type),
    and asides such as "I decided" rank low. Surprisal always counts all events.
    """

    method = "neural"
    reads_verbless = True

    def __init__(
        self,
        pretrained: PretrainedModel | None,
        counts: ReweighedCounts | None,
        steps_only: bool = False,
    ) -> None:
        self.pretrained, self.counts, self.steps_only = pretrained, counts, steps_only
        widest = pretrained or counts
        assert widest is not None
        self.pairs, self.ples = widest.pairs, widest.ples
        events = float(counts.outcomes.counts.sum()) if counts else 0
        self._share = MOST_SHARE * events / (events + HALFWAY_EVENTS) if pretrained else 1.0

    @classmethod
    def train(
        cls, chains: Iterable[Chain], *, steps: bool = False, seed: int = 0, **options: Any
    ) -> "NeuralPredictor":
        """A model of the stories. The other options are `members` and `epochs`."""
        sample = Sample[Chain](ADAPTING_STORIES, seed)

        def sampling() -> Iterator[Chain]:
            for chain in chains:
                if any(event.is_ple for event in chain.events):
                    sample.add(chain)
                    yield chain

        ensemble, (outcomes,) = train_together({"": sampling()}, seed=seed, **options)
        model = cls.adapted(ReweighedCounts(ensemble, outcomes), sample.items, shipped_network())
        return model.for_steps() if steps else model

    @classmethod
    def adapted(
        cls, counts: ReweighedCounts, chains: Sequence[Chain], network: Network
    ) -> "NeuralPredictor":
        """The counts of some stories, with the network adapted to them."""
        shuffled = random.Random(0).sample(chains, len(chains))
        scripts = {chain.script or "" for chain in chains}
        script = scripts.pop() if len(scripts) == 1 else ""
        return cls(PretrainedModel.adapted(network, script, shuffled, counts.ples), counts)

    @classmethod
    def of_script(cls, script: Script) -> "NeuralPredictor":
        """The pretrained model alone, which knows the script by the words in its file."""
        model = cls(PretrainedModel.of_script(shipped_network(), Meanings.in_file(script)), None)
        model.scripts = frozenset([script.name])
        return model

    @cached_property
    def participants(self) -> set[str]:
        if self.pretrained:
            return set(self.pretrained.reader.fillers.labels)
        return super().participants

    def for_steps(self) -> "NeuralPredictor":
        if self.counts and not self.counts.outcomes.is_step.any():
            raise ScriptsError(
                "No event of this model's training stories was a step, so it cannot rank steps "
                "only. Add `steps:` to the script file, and train it again."
            )
        if self.pretrained and not (self.counts or self.pretrained.reader.fillers.steps):
            raise ScriptsError("The script has no steps to rank. Add `steps:` to its file.")
        return NeuralPredictor(self.pretrained, self.counts, steps_only=True)

    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        return self.scores(gaps)[0]

    def ple_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        return self.scores(gaps)[1]

    def scores(self, gaps: Sequence[Gap]) -> tuple[np.ndarray, np.ndarray]:
        pairs, ples = (
            np.zeros((len(gaps), len(own)), np.float32) for own in (self.pairs, self.ples)
        )
        if self.pretrained:
            pairs, ples = self.pretrained.probabilities(gaps, self.steps_only)
            pairs *= 1 - self._share
            ples *= 1 - self._share
        if self.counts:
            own_pairs, own_ples = self.counts.probabilities(gaps, self.steps_only)
            pairs[:, self._counted_pairs] += self._share * own_pairs
            ples[:, : len(self.counts.ples)] += self._share * own_ples
        return log(pairs), log(ples)

    def surprisal(self, chains: Sequence[Chain]) -> list[np.ndarray]:
        parts = (self.pretrained, 1 - self._share), (self.counts, self._share)
        found = sum(share * part.next_probabilities(chains) for part, share in parts if part)
        return np.split(-np.log2(found), np.cumsum([0, *(len(c.ples) for c in chains)]))[1:-1]

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        """The network is saved too, so that a later release's cannot change the answers."""
        meta: storage.Meta = {"steps": self.steps_only}
        arrays: storage.Arrays = {}
        if self.counts:
            own, arrays = self.counts.ensemble.state()
            meta |= own | {"outcomes": self.counts.outcomes.to_json()}
        if self.pretrained:
            meta["network"], graphs = self.pretrained.reader.network.state()
            meta["pretrained"], adaptation = self.pretrained.state()
            arrays = arrays | graphs | adaptation
        return meta, arrays

    @classmethod
    def from_state(cls, meta: Mapping[str, Any], arrays: storage.Arrays) -> "NeuralPredictor":
        pretrained = counts = None
        if "pretrained" in meta or "network" in meta:
            network = Network.from_state(meta["network"], arrays)
            pretrained = PretrainedModel.from_state(network, meta["pretrained"], arrays)
        if "outcomes" in meta or "features" in meta:
            outcomes = Outcomes.from_json(meta["outcomes"])
            counts = ReweighedCounts(Ensemble.from_state(meta, arrays), outcomes)
        return cls(pretrained, counts, meta["steps"])

    @classmethod
    def shipped(cls, script: str) -> "NeuralPredictor | None":
        ensemble, scripts, arrays = _shipped()
        if script not in scripts:
            return None
        own = {name.removeprefix(f"{script}."): array for name, array in arrays.items()}
        return cls(
            PretrainedModel.from_state(shipped_network(), scripts[script]["pretrained"], own),
            ReweighedCounts(ensemble, Outcomes.from_json(scripts[script]["outcomes"])),
        )

    @cached_property
    def _counted_pairs(self) -> list[int]:
        columns = {pair: column for column, pair in enumerate(self.pairs)}
        return [columns[pair] for pair in self.counts.pairs] if self.counts else []


@cache
def _shipped() -> tuple[Ensemble, dict[str, Any], storage.Arrays]:
    meta, arrays = storage.load(SHIPPED_FILE, SHIPPED_KIND)
    return Ensemble.from_state(meta, arrays), meta["scripts"], arrays
