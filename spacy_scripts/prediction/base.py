"""What every predictor is asked, what it answers, and the interface between the two."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .. import storage
from ..chains import SLOTS, Argument, Chain, Event
from ..errors import ScriptsError, did_you_mean
from ..scripts import bundled_scripts, load_script

KIND = "event predictor"
SHIPPED = storage.DATA / "predictors"


class Pair(NamedTuple):
    """A verb-dependency pair event. The verb is a bare lemma."""

    verb: str
    slot: str

    def __str__(self) -> str:
        return f"<{self.verb}, {self.slot}>"


class PLE(NamedTuple):
    """A participant-labelled event, apart from any text."""

    verb: str
    subj: str | None = None
    dobj: str | None = None
    iobj: str | None = None
    particle: str | None = None

    @classmethod
    def of(cls, event: Event) -> "PLE":
        subj, dobj, iobj = event.labels
        return cls(event.verb, subj, dobj, iobj, event.particle)

    @property
    def labels(self) -> tuple[str | None, str | None, str | None]:
        """The participants, in the order of `SLOTS`."""
        return self.subj, self.dobj, self.iobj

    @property
    def event(self) -> Event:
        """The same as an event of a chain, to stand beside a gap."""
        subj, dobj, iobj = (Argument(label) if label else None for label in self.labels)
        return Event(self.verb, subj, dobj, iobj, self.particle)

    def __str__(self) -> str:
        return str(self.event)


class PairCandidate(NamedTuple):
    """What the participant asked about may do, or have done to it."""

    verb: str
    slot: str
    probability: float

    def __str__(self) -> str:
        return str(Pair(self.verb, self.slot))


class PLECandidate(NamedTuple):
    """What may happen."""

    verb: str
    subj: str | None
    dobj: str | None
    iobj: str | None
    particle: str | None
    probability: float

    def __str__(self) -> str:
        return str(PLE(*self[:-1]))


class Gap(NamedTuple):
    """A missing event: the events on each side in text order, and whom it is asked about.

    An empty `after` asks what happens next. Predictors compare token and entity numbers only for
    equality, since their size tells something of the hidden event.
    """

    before: tuple[Event, ...]
    after: tuple[Event, ...] = ()
    participant: str | None = None
    """The label asked about: None if nobody is asked about, or the entity has no label."""
    entity: int = -1
    """The cluster asked about, or -1 if only the label is known."""
    script: str | None = None

    @property
    def ples(self) -> tuple[tuple[Event, ...], tuple[Event, ...]]:
        """`before` and `after`, as `Chain.ples` would leave them."""
        return Chain("", None, self.before).ples, Chain("", None, self.after).ples


class Predictor(ABC):
    """A trained model of event sequences.

    Scores are natural logarithms of probabilities, one row for each gap. They are -inf for an
    answer that the model cannot give. A row may leave some probability to unknown events.
    """

    method: ClassVar[str]
    pairs: Sequence[Pair]
    """The columns of `pair_scores`."""
    ples: Sequence[PLE]
    """The columns of `ple_scores`: empty for a model that knows nothing of participants."""

    @classmethod
    @abstractmethod
    def train(cls, chains: Iterable[Chain], **options: Any) -> "Predictor":
        """A model of the stories."""

    @abstractmethod
    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        """For each gap, the scores of `pairs` as what happens to the one asked about."""

    @abstractmethod
    def ple_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        """For each gap, the scores of `ples`: given `gap.participant`, where there is one."""

    def scores(self, gaps: Sequence[Gap]) -> tuple[np.ndarray, np.ndarray]:
        """`pair_scores` and `ple_scores`, for a model to give both in less time if it can."""
        return self.pair_scores(gaps), self.ple_scores(gaps)

    @abstractmethod
    def surprisal(self, chains: Sequence[Chain]) -> list[np.ndarray]:
        """For each chain, the finite bits of each of `chain.ples`, from the events before it."""

    @abstractmethod
    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        """All that `from_state` needs."""

    @classmethod
    @abstractmethod
    def from_state(cls, meta: Mapping[str, Any], arrays: storage.Arrays) -> "Predictor":
        """The model that `state` described."""

    @classmethod
    def shipped(cls, script: str) -> "Predictor | None":
        """The trained model that comes with the package for a bundled script, if there is one."""
        path = SHIPPED / f"{script}.{cls.method}.npz"
        if not path.is_file():
            return None
        meta, arrays = storage.load(path, KIND)
        return cls.from_state(meta["state"], arrays)

    def to_bytes(self) -> bytes:
        """What `methods.from_bytes` reads."""
        meta, arrays = self.state()
        return storage.pack(KIND, {"method": self.method, "state": meta}, arrays)

    def save(self, path: str | Path) -> None:
        """Write what `methods.load` reads, whole or not at all."""
        with storage.atomic(path) as draft:
            draft.write_bytes(self.to_bytes())

    @property
    def participants(self) -> set[str]:
        """The labels that the model can be asked about."""
        return {label for ple in self.ples for label in ple.labels if label}

    def rank(
        self,
        before: Iterable[Event],
        after: Iterable[Event] = (),
        *,
        participant: str | None = None,
        k: int = 10,
        script: str | None = None,
    ) -> list[PairCandidate] | list[PLECandidate]:
        """The `k` likeliest fillers of a gap: pair events for a participant, or else whole PLEs."""
        if k < 1:
            raise ScriptsError(f"k is the number of candidates to return: give 1 or more, not {k}.")
        gap = Gap(tuple(before), tuple(after), participant, script=script)
        if participant is None:
            scores = self.ple_scores([gap])[0]
            return [PLECandidate(*self.ples[i], p) for i, p in _best(scores, k)]
        known = self.participants
        if participant not in known and script and script in bundled_scripts():
            # Some never fill a slot in the training stories, and get the answer for anyone.
            known = known | set(load_script(script).participants)
        if participant not in known:
            raise ScriptsError(
                f"The predictor knows no participant '{participant}'. "
                f"{did_you_mean(participant, known)} It knows: {', '.join(sorted(known))}."
            )
        scores = self.pair_scores([gap])[0]
        return [PairCandidate(*self.pairs[i], p) for i, p in _best(scores, k)]


def pairs_of(event: Event) -> list[tuple[Pair, Argument]]:
    """The pair event of each filled slot, with its filler."""
    return [
        (Pair(event.verb, slot), argument)
        for slot, argument in zip(SLOTS, event.arguments, strict=True)
        if argument
    ]


def _best(scores: np.ndarray, k: int) -> list[tuple[int, float]]:
    order = np.argsort(-scores, kind="stable")[:k]
    return [(int(i), float(np.exp(scores[i]))) for i in order if scores[i] > -np.inf]
