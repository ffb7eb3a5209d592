"""The usual steps of a script: how common each is, their order, and which a story leaves out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import pairwise
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from .. import storage
from ..chains import VERB, Chain, Event
from .order import Pair, ordered, precedences, story_order, supported_pairs
from .verbs import LIGHT_VERBS, NON_STEP_VERBS

KIND = "summary of steps"
OTHER = "other"
"""The event type under which InScript files whatever fits no step."""
MOST_STEPS = 100
"""How many steps are kept, since the time to order them grows with their square."""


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


class Steps(NamedTuple):
    """What the stories of one script usually tell. Only an event that happened is a step."""

    steps: list[Step]
    """The commonest steps, in the order in which they take place."""
    stories: list[list[int]]
    """For each story, the positions in `steps` of those that it tells, in their order there."""
    typed: bool
    """Whether the steps are event types. They are verbs only if no story had an event type."""
    supported: frozenset[Pair] = frozenset()
    """The pairs of names for which the stories support that the first comes before the second."""

    @classmethod
    def learn(cls, chains: Iterable[Chain], prior: Sequence[str] = ()) -> "Steps":
        """The steps of the stories, in one pass. `prior` is the script file's order."""
        counter = StepCounter()
        for chain in chains:
            counter.add(chain)
        return counter.steps(prior)

    def order(self, min_share: float = 0.1, limit: int = 20) -> list[Step]:
        """The `limit` commonest steps that `min_share` of the stories tell, in typical order."""
        commonest = nlargest(limit, self.steps, key=lambda step: step.stories)
        return [step for step in self.steps if step in commonest and step.share >= min_share]

    def transitions(self, steps: Sequence[Step]) -> dict[tuple[str, str], int]:
        """For two of `steps`, how many stories tell the second next after the first."""
        names = {number: step.name for number, step in enumerate(self.steps) if step in steps}
        sequences = ([names[n] for n in story if n in names] for story in self.stories)
        return Counter(pair for sequence in sequences for pair in pairwise(sequence))

    def missing(self, chain: Chain, min_share: float = 0.5) -> list[Step]:
        """The steps that `min_share` of the stories tell and this one does not, in order."""
        step_of = _event_type if self.typed else _verb_step
        told = {step_of(event) for event in chain.told if event.happened}
        return [step for step in self.steps if step.share >= min_share and step.name not in told]

    def state(self) -> storage.Meta:
        """What `from_state` reads."""
        key = "by_type" if self.typed else "by_verb"
        return {key: [self.steps, self.stories], "supported": sorted(self.supported)}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Steps":
        """Release 0.1.0 saved the steps both ways, with none by type where there were no types."""
        typed = bool("by_type" in state and state["by_type"][0])
        steps, stories = state["by_type" if typed else "by_verb"]
        supported = frozenset(map(tuple, state.get("supported", ())))
        return cls([Step(*step) for step in steps], stories, typed, supported)

    def save(self, path: str | Path) -> None:
        storage.save(path, KIND, self.state(), {})

    @classmethod
    def shipped(cls, script: str) -> "Steps | None":
        """The steps that come with the package for a bundled script."""
        path = storage.DATA / "predictors" / f"{script}.steps.npz"
        return cls.from_state(storage.load(path, KIND)[0]) if path.is_file() else None


class StepCounter:
    """Learns `Steps` from stories that come one at a time."""

    def __init__(self) -> None:
        self._typed = False
        self._stories: list[list[str]] = []
        self._positions: dict[str, float] = defaultdict(float)
        self._ples: dict[str, Counter[str]] = defaultdict(Counter)
        self._precedes: Counter[Pair] = Counter()

    def add(self, chain: Chain) -> None:
        told = chain.told
        events = [(n, event) for n, event in enumerate(told) if event.happened]
        if not self._typed and any(_event_type(event) for _, event in events):
            # The script has event types after all, and the stories so far told none of them.
            self._typed, self._stories = True, [[] for _ in self._stories]
            self._positions.clear()
            self._ples.clear()
            self._precedes.clear()
        step_of = _event_type if self._typed else _verb_step
        first: dict[str, float] = {}
        named = []
        for position, event in events:
            if name := step_of(event):
                named.append((intern(name), event))
                first.setdefault(intern(name), (position + 0.5) / len(told))
                self._ples[name][str(event)] += 1
        for name, place in first.items():
            self._positions[name] += place
        pairs = list(precedences(named[:MOST_STEPS]))
        self._precedes.update(pairs)
        self._stories.append(story_order(list(first), pairs))

    def steps(self, prior: Sequence[str] = ()) -> Steps:
        """The steps so far. `prior` is the order of the script file's steps."""
        counts = Counter(name for story in self._stories for name in story)
        steps = {}
        for name, n in counts.most_common(MOST_STEPS):
            example = self._ples[name].most_common(1)[0][0]
            share, position = n / len(self._stories), self._positions[name] / n
            steps[name] = Step(name, n, share, position, example)
        stories = [[name for name in story if name in steps] for story in self._stories]
        precedes = Counter({p: n for p, n in self._precedes.items() if steps.keys() >= set(p)})
        order = ordered(sorted(steps, key=lambda name: steps[name].position), precedes, prior)
        places = {name: place for place, name in enumerate(order)}
        numbered = [[places[name] for name in story] for story in stories]
        supported = frozenset(supported_pairs(precedes, prior))
        return Steps([steps[name] for name in order], numbered, self._typed, supported)


def step_of(event: Event, typed: bool) -> str | None:
    """An event's step, whether or not it happened: its type, or without types its verb."""
    return _event_type(event) if typed else _verb_step(event)


def _event_type(event: Event) -> str | None:
    return None if event.event_type == OTHER else event.event_type


def _verb_step(event: Event) -> str | None:
    """One name for both `pay(customer, O, O)` and `pay(customer, bill, O)`."""
    if event.kind != VERB or event.verb in NON_STEP_VERBS:
        return None
    if event.particle:
        return f"{event.verb} {event.particle}"
    if event.verb in LIGHT_VERBS:
        label = event.dobj.label if event.dobj else None
        return label and f"{event.verb} {label}"
    return event.verb
