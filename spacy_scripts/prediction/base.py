"""The base class of the predictors, with their input (`Gap`) and their output (`Candidate`)."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .. import storage
from ..chains import PLE, VERB, Chain, Event, Key
from ..errors import ScriptsError, did_you_mean
from ..scripts import Script, bundled_scripts, load_script
from ..steps.usual import Steps

KIND = "event predictor"
SHIPPED = storage.DATA / "predictors"
NOTHING_TO_LEARN = (
    "No story has an event with a participant, so there is nothing to learn. "
    "Check that the script fits the stories, with `spacy-scripts check`."
)
# The next two were set by judgement.
UNSEEN_PREDICATES = 2000
"""How many predicates share the probability of a new one."""
NON_STEP_WEIGHT = 0.02
"""The weight of an event outside the script, when steps are asked for."""

Predicate = tuple[str, str | None]
"""A verb and its particle."""


class WrongScriptError(ScriptsError):
    """A model was asked about a script that it was not trained for."""


class Pair(NamedTuple):
    """A verb-dependency pair event. The verb is a bare lemma."""

    verb: str
    slot: str


@dataclass(frozen=True)
class Candidate:
    """An event that may fill a gap. `rank` also accepts it as an event before or after one."""

    event: Event
    probability: float
    slot: str | None = None
    """In an answer about one participant, the slot that it fills. The other slots are unknown."""
    script: str | None = None

    verb = property(lambda self: self.event.verb)
    particle = property(lambda self: self.event.particle)
    subj = property(lambda self: self.event.labels[0])
    dobj = property(lambda self: self.event.labels[1])
    iobj = property(lambda self: self.event.labels[2])

    def __str__(self) -> str:
        return f"<{self.verb}, {self.slot}>" if self.slot else str(self.event)

    def __repr__(self) -> str:
        return f"Candidate({self}, probability={self.probability:.3g})"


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


class Predictor(ABC):
    """A trained model of event sequences.

    Scores are natural logarithms of probabilities, one row for each gap. They are -inf for an
    answer that the model cannot give. A row may leave some probability to unknown events.
    """

    method: ClassVar[str]
    pairs: Sequence[Pair]
    """The columns of `pair_scores`."""
    ples: Sequence[Key]
    """The columns of `ple_scores`."""
    reads_verbless: ClassVar[bool] = False
    """Whether its gaps may hold event nouns and states."""
    scripts: frozenset[str] = frozenset()
    """The scripts of its training stories. A model saved by release 0.1.0 names none."""
    usual_steps: Mapping[str, Steps] = {}
    """The usual steps of each of its scripts, if they were learned with it."""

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

    @classmethod
    def of_script(cls, script: Script) -> "Predictor | None":
        """A model of a script that needs no stories, if the method has one."""
        return None

    def to_bytes(self) -> bytes:
        """What `methods.load` reads."""
        meta, arrays = self.state()
        steps = {script: steps.state() for script, steps in self.usual_steps.items()}
        about = {"method": self.method, "scripts": sorted(self.scripts), "steps": steps}
        return storage.pack(KIND, about | {"state": meta}, arrays)

    def save(self, path: str | Path) -> None:
        """Write what `methods.load` reads, whole or not at all."""
        storage.write(path, self.to_bytes())

    @cached_property
    def participants(self) -> set[str]:
        """The labels that the model can be asked about."""
        return {label for key in self.ples for label in key[1:4] if label}

    def check_script(
        self, script: str, participants: Collection[str] = (), events: Iterable[Event] = ()
    ) -> None:
        """Refuse a script that the model was not trained for.

        `participants` are all the script's, where they are at hand. Without them, a model that
        names no script is judged by `events`: it must know most of the participants in them.
        """
        fault = None
        if self.scripts and script not in self.scripts:
            fault = f"it knows {', '.join(map(repr, sorted(self.scripts)))}, and not '{script}'"
        elif participants and len(self.scripts) <= 1:
            if foreign := self.participants.difference(participants):
                fault = f"'{script}' has no participant '{min(foreign)}'"
        elif not self.scripts:
            labels = {label for event in events for label in event.labels if label}
            unknown = labels - self.participants
            # One unknown label may only be a participant that training never met.
            if len(unknown) > max(1, len(labels) / 2):
                fault = f"it does not know these of '{script}': {', '.join(sorted(unknown))}"
        if fault:
            raise WrongScriptError(
                f"The model was trained with another script: {fault}. Use it with the script "
                "that it was trained with, or make one for this script with `spacy-scripts train`."
            )

    def for_steps(self) -> "Predictor":
        """The same model, taking every gap to hide a step of the script."""
        raise ScriptsError(
            f"The method '{self.method}' does not know which events are steps, so it cannot rank "
            "with steps_only. Use the method 'neural'."
        )

    def rank(
        self,
        before: Iterable[Any],
        after: Iterable[Any] = (),
        *,
        participant: str | None = None,
        k: int = 10,
        script: str | None = None,
        steps_only: bool = False,
    ) -> list[Candidate]:
        """The `k` likeliest fillers of a gap: pair events for a participant, or else whole PLEs.

        Each side holds events: plain ones, those of a Doc, or candidates.
        """
        if k < 1:
            raise ScriptsError(f"k is the number of candidates to return: give 1 or more, not {k}.")
        if script is None and len(self.scripts) == 1:
            (script,) = self.scripts
        if self.scripts and script:
            self.check_script(script)
        model = self.for_steps() if steps_only else self
        earlier, later = (
            tuple(e for e in plain_events(side) if self.reads_verbless or e.kind == VERB)
            for side in (before, after)
        )
        gap = Gap(earlier, later, participant)
        if participant is None:
            best = _best(self.ples, model.ple_scores([gap])[0], k)
            return [Candidate(PLE(*key), probability, None, script) for key, probability in best]
        self._check_participant(participant, script)
        return [
            Candidate(PLE(verb, **{slot: participant}), probability, slot, script)
            for (verb, slot), probability in _best(self.pairs, model.pair_scores([gap])[0], k)
        ]

    def _check_participant(self, participant: str, script: str | None) -> None:
        known = self.participants
        if participant not in known and script and script in bundled_scripts():
            # Some never fill a slot in the training stories, and get the answer for anyone.
            known = known | set(load_script(script).participants)
        if participant not in known:
            raise ScriptsError(
                f"The predictor knows no participant '{participant}'. "
                f"{did_you_mean(participant, known)} It knows: {', '.join(sorted(known))}."
            )


def plain_events(events: Iterable[Any]) -> tuple[Event, ...]:
    """The values of plain events, a Doc's events and candidates."""
    events = list(events)
    for item in events:
        if not hasattr(item, "event"):
            raise ScriptsError(
                f"Each side of a gap is a list of events, and this one holds a "
                f"{type(item).__name__}. Give a Doc's PLEs, candidates, or PLE(verb, subj, dobj)."
            )
    return tuple(item.event for item in events)


def _best(answers: Sequence[Any], scores: np.ndarray, k: int) -> list[tuple[Any, float]]:
    order = np.argsort(-scores, kind="stable")[:k]
    return [(answers[i], float(np.exp(scores[i]))) for i in order if scores[i] > -np.inf]
