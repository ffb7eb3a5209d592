"""What the report says of the stories of one script."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..chains import Chain
from ..prediction.steps import Step, Steps
from .digests import Digest
from .scoring import FOLDS, Progress, held_out_scores
from .steps import with_steps

COMMON = 0.1
"""The share of the stories that must tell a step for it to be in the graph."""
USUAL = 0.4
"""The share that must tell it for its absence to be pointed out."""
MOST_STEPS = 14
MOST_UNUSUAL = 10


@dataclass
class Participant:
    """How many stories mention a participant, and with which words."""

    stories: int = 0
    words: Counter[str] = field(default_factory=Counter)


class Unusual(NamedTuple):
    """A story that departs from the script."""

    story: Digest
    bits: list[float]
    missing: list[Step]


class Findings:
    """The stories of one script: add each, then ask."""

    def __init__(self) -> None:
        self.events = 0
        self._digests: list[str] = []
        self._distinct: dict[int, str] = {}
        self._participants: dict[str, Participant] = defaultdict(Participant)
        self._typed = False

    def add(self, text: str, story: Digest) -> None:
        """Count a digest that has PLEs."""
        self._digests.append(text)
        # A copy in another fold would let a model see the story that it scores.
        self._distinct.setdefault(hash(story.chain.events), text)
        self.events += len(story.chain.ples)
        self._typed |= any(event.event_type for event in story.chain.events)
        for label, word in story.words:
            self._participants[label].words[word] += 1
        for label in {mention.label for mention in story.sketch.mentions}:
            self._participants[label].stories += 1

    def summary(self, method: str, progress: Progress | None) -> dict[str, Any]:
        """All that the template shows. With too few stories, nothing is scored."""
        steps = Steps.learn(self._stepped(Digest.read(text).chain) for text in self._digests)
        stories, distinct = len(self._digests), list(self._distinct.values())
        usual = steps.order(max(COMMON, 2 / stories), MOST_STEPS) or steps.order(0, MOST_STEPS)
        summary = {
            "stories": stories,
            "events": self.events,
            "steps": usual,
            "transitions": steps.transitions(usual),
            "participants": dict(sorted(self._participants.items(), key=_commonest_first)),
        }
        if len(distinct) >= FOLDS:
            bits, summary["cloze"] = held_out_scores(distinct, method, progress)
            summary["unusual"] = self._unusual(distinct, bits, steps)
            summary["usual_bits"] = np.median([values.mean() for values in bits])
        return summary

    def _unusual(
        self, digests: Sequence[str], bits: Sequence[np.ndarray], steps: Steps
    ) -> list[Unusual]:
        """A story adds nothing to the count of a step that it lacks, so `steps` may be of all."""
        chains = (self._stepped(Digest.read(text).chain) for text in digests)
        absence = [absence_bits(steps.missing(chain, COMMON)) for chain in chains]
        scores = _standardised([values.mean() for values in bits]) + _standardised(absence)
        found = []
        for number in np.argsort(-scores, kind="stable")[: min(MOST_UNUSUAL, len(digests) // 5)]:
            story = Digest.read(digests[number])
            missing = steps.missing(self._stepped(story.chain), USUAL)
            found.append(Unusual(story, bits[number].tolist(), missing))
        return found

    def _stepped(self, chain: Chain) -> Chain:
        return chain if self._typed else with_steps(chain)


def absence_bits(missing: Sequence[Step]) -> float:
    """How surprising it is that a story tells none of these steps."""
    return float(-np.log2([1 - step.share for step in missing]).sum())


def _standardised(values: Sequence[float]) -> np.ndarray:
    return (np.array(values) - np.mean(values)) / (np.std(values) or 1)


def _commonest_first(item: tuple[str, Participant]) -> tuple[int, int, str]:
    label, participant = item
    return -participant.stories, -participant.words.total(), label
