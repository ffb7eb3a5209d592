"""The usual steps of a script: how common each is, their order, and which a story leaves out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import accumulate, combinations, pairwise
from pathlib import Path
from typing import NamedTuple

from .. import storage
from ..chains import Chain, Event
from .base import PLE, SHIPPED

KIND = "summary of steps"
KEPT = 100
LIGHT = frozenset(["take", "get", "give", "make", "put", "go", "come", "keep", "set", "bring"])
"""Verbs that name a step only together with a particle or an object."""
NO_STEP = frozenset(
    """be have do say tell see hear think know want need like love seem mean let try start begin
    decide hope believe""".split()
)


class Step(NamedTuple):
    """An event type, or where the stories have none, the PLEs of one verb."""

    name: str
    stories: int
    share: float
    """The share of the stories that tell it."""
    position: float
    """How far through a story it first comes on average, from 0 to 1."""
    example: str
    """Its commonest PLE."""


class Outline(NamedTuple):
    """The commonest steps of one kind in typical order, and the order in each story."""

    steps: list[Step]
    stories: list[list[int]]


@dataclass(frozen=True)
class Steps:
    """What the stories of one script usually tell. A negated event is not a step that happened."""

    by_type: Outline
    by_verb: Outline

    @classmethod
    def learn(cls, chains: Iterable[Chain]) -> "Steps":
        """The steps of the stories, in one pass."""
        by_type, by_verb = _Outliner(_event_type), _Outliner(_verb_step)
        for chain in chains:
            by_type.add(chain)
            by_verb.add(chain)
        return cls(by_type.outline(), by_verb.outline())

    def order(self, min_share: float = 0.1, limit: int = 20) -> list[Step]:
        """The `limit` commonest steps that `min_share` of the stories tell, in typical order."""
        commonest = nlargest(limit, self._outline.steps, key=lambda step: step.stories)
        return [s for s in self._outline.steps if s in commonest and s.share >= min_share]

    def transitions(self, steps: Sequence[Step]) -> dict[tuple[str, str], int]:
        """In how many stories one of `steps` is the next of them after another."""
        wanted = {step.name for step in steps}
        names = [step.name for step in self._outline.steps]
        return Counter(
            pair
            for story in self._outline.stories
            for pair in pairwise(names[number] for number in story if names[number] in wanted)
        )

    def missing(self, chain: Chain, min_share: float = 0.5) -> list[Step]:
        """The steps that `min_share` of the stories tell and this one does not, in order."""
        typed = self.by_type.steps and any(map(_event_type, chain.events))
        outline, step_of = (self.by_type, _event_type) if typed else (self.by_verb, _verb_step)
        told = {step_of(event) for event in chain.events if not event.negated}
        return [s for s in outline.steps if s.share >= min_share and s.name not in told]

    def to_bytes(self) -> bytes:
        return storage.pack(KIND, vars(self), {})

    def save(self, path: str | Path) -> None:
        storage.save(path, KIND, vars(self), {})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Steps":
        return cls._restore(storage.unpack(KIND, data)[0])

    @classmethod
    def load(cls, path: str | Path) -> "Steps":
        return cls._restore(storage.load(path, KIND)[0])

    @classmethod
    def shipped(cls, script: str) -> "Steps | None":
        """The steps that come with the package for a bundled script."""
        path = SHIPPED / f"{script}.steps.npz"
        return cls.load(path) if path.is_file() else None

    @classmethod
    def _restore(cls, meta: storage.Meta) -> "Steps":
        outlines = {
            name: Outline([Step(*step) for step in steps], stories)
            for name, (steps, stories) in meta.items()
        }
        return cls(**outlines)

    @property
    def _outline(self) -> Outline:
        return self.by_type if self.by_type.steps else self.by_verb


class _Outliner:
    def __init__(self, step_of: Callable[[Event], str | None]) -> None:
        self._step_of = step_of
        self._numbers: dict[str, int] = {}
        self._positions: dict[int, float] = defaultdict(float)
        self._ples: dict[int, Counter[PLE]] = defaultdict(Counter)
        self._stories: list[list[int]] = []

    def add(self, chain: Chain) -> None:
        first: dict[int, float] = {}
        for position, event in enumerate(chain.events):
            if not event.negated and (name := self._step_of(event)):
                number = self._numbers.setdefault(name, len(self._numbers))
                first.setdefault(number, (position + 0.5) / len(chain.events))
                self._ples[number][PLE.of(event)] += 1
        for number, place in first.items():
            self._positions[number] += place
        self._stories.append(list(first))

    def outline(self) -> Outline:
        names = list(self._numbers)
        told = Counter(number for story in self._stories for number in story)
        steps = {}
        for number, n in told.most_common(KEPT):
            share, position = n / len(self._stories), self._positions[number] / n
            example = self._ples[number].most_common(1)[0][0]
            steps[number] = Step(names[number], n, share, position, str(example))
        stories = [[number for number in story if number in steps] for story in self._stories]
        order = _by_precedence(sorted(steps, key=lambda number: steps[number].position), stories)
        places = {number: place for place, number in enumerate(order)}
        return Outline([steps[n] for n in order], [[places[n] for n in s] for s in stories])


def _by_precedence(order: list[int], stories: list[list[int]]) -> list[int]:
    """Each step moved to where it agrees best with which steps precede which in the stories.

    Mean positions alone mislead, since a few stories that tell a step very late shift it far.
    """
    precedes = Counter(pair for story in stories for pair in combinations(story, 2))
    for step in order * 3:
        was = order.index(step)
        order.remove(step)
        leads = (precedes[other, step] - precedes[step, other] for other in order)
        agreement = enumerate(accumulate(leads, initial=0))
        order.insert(max((gain, -abs(place - was), place) for place, gain in agreement)[2], step)
    return order


def _event_type(event: Event) -> str | None:
    # InScript files whatever fits no step under this name.
    return None if event.event_type == "other" else event.event_type


def _verb_step(event: Event) -> str | None:
    """One name for both `pay(customer, O, O)` and `pay(customer, bill, O)`."""
    if event.verb in NO_STEP:
        return None
    if event.particle:
        return f"{event.verb} {event.particle}"
    if event.verb in LIGHT:
        label = event.dobj.label if event.dobj else None
        return label and f"{event.verb} {label}"
    return event.verb
