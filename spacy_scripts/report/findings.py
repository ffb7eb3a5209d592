"""What the report says of the stories of one script."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..evaluation.cross_validation import CrossValidation, TooFewStoriesError
from ..steps.usual import Step, StepCounter, Steps
from .digests import Digest, DigestChains
from .scoring import Progress, held_out_scores
from .unusual import COMMON, USUAL, Departure, most_unusual_first

FOLDS = 5
SAMPLE = 1000
"""The most stories that the models train on and the cloze task asks about."""
MOST_STEPS = 12
MOST_UNUSUAL = 10


@dataclass
class Participant:
    """How many stories mention a participant, and with which words."""

    stories: int = 0
    words: Counter[str] = field(default_factory=Counter)


class Unusual(NamedTuple):
    """A story that departs from the script, with the usual steps and participants that it lacks."""

    name: str
    story: Digest
    bits: list[float]
    steps: list[Step]
    participants: dict[str, float]


class Findings:
    """The stories of one script: add each, then ask for the summary."""

    def __init__(self) -> None:
        self._stories = 0
        self._steps = StepCounter()
        self._distinct: dict[int, tuple[str, str]] = {}
        self._participants: dict[str, Participant] = defaultdict(Participant)
        self._events = 0

    def add(self, name: str, digest: str, story: Digest) -> None:
        """Count a story that has PLEs, given as it was written and as it was read."""
        self._stories += 1
        self._steps.add(story.chain)
        self._distinct.setdefault(hash(story.chain.events), (name, digest))
        self._events += len(story.chain.ples)
        for label, word in story.words:
            self._participants[label].words[word] += 1
        for label in story.sketch.labels:
            self._participants[label].stories += 1

    def summary(self, method: str, progress: Progress | None) -> dict[str, Any]:
        """All that the template shows. With too few stories, nothing is scored."""
        steps, stories = self._steps.steps(), self._stories
        common = steps.order(max(COMMON, 2 / stories), MOST_STEPS) or steps.order(0, MOST_STEPS)
        participants = sorted(self._participants.items(), key=lambda pair: -pair[1].stories)
        summary = {
            "stories": stories,
            "events": self._events,
            "steps": common,
            "transitions": steps.transitions(common),
            "participants": dict(participants),
        }
        return summary | self._scored(steps, method, progress)

    def _scored(self, steps: Steps, method: str, progress: Progress | None) -> dict[str, Any]:
        names, digests = zip(*self._distinct.values(), strict=True)
        chains = DigestChains(digests)
        try:
            validation = CrossValidation(chains, FOLDS, SAMPLE)
        except TooFewStoriesError:
            return {}
        if validation.n_folds < FOLDS:
            return {}
        bits, cloze = held_out_scores(chains, validation, method, progress)
        departures = [
            self._departure(Digest.read(digest), values, steps, COMMON)
            for digest, values in zip(digests, bits, strict=True)
        ]
        unusual = []
        for n in most_unusual_first(departures)[: min(MOST_UNUSUAL, len(digests) // 5)]:
            story = Digest.read(digests[n])
            _, missing, absent, _ = self._departure(story, bits[n], steps, USUAL)
            unusual.append(Unusual(names[n], story, bits[n].tolist(), missing, absent))
        median = np.median([values.mean() for values in bits])
        return {"unusual": unusual, "median_bits": median, "cloze": cloze}

    def _departure(self, story: Digest, bits: np.ndarray, steps: Steps, least: float) -> Departure:
        """A story adds nothing to the count of what it lacks, so the counts may be of all."""
        labels = story.sketch.labels
        absent = {
            label: share
            for label, participant in self._participants.items()
            if label not in labels and (share := participant.stories / self._stories) >= least
        }
        missing = steps.missing(story.chain, least)
        return Departure(bits, missing, absent, len(story.sketch.text))
