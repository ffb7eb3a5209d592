"""The counts for one script: how each step turns out, and what is told of each participant."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..chains import NOUN
from ..steps.usual import StepCounter, Steps, step_of
from . import items
from .digests import Digest
from .items import Index, Item, items_of
from .results import WHOLE_STORY, Description, Failure, Findings, ParticipantRow, StepRow

MOST_WORDS = 6
MIN_STORIES = 2
"""The fewest stories in which a description or a failure is worth a row."""

_RELATIONS = {
    (items.STATE, items.SUBJECT): "is",
    (items.EVENT, items.SUBJECT): "does",
    (items.EVENT, items.OBJECT): "undergoes",
    (items.FAILURE, items.SUBJECT): "does not",
}


def _commonest_words(words: Counter[str]) -> str:
    spellings: dict[str, str] = {}
    for word, _ in words.most_common():
        spellings.setdefault(word.casefold(), word)
    return ", ".join(list(spellings.values())[:MOST_WORDS])


class ScriptCounts:
    """Add each story of a script, and then write its rows into the findings."""

    def __init__(self, script: str, typed: bool) -> None:
        """`typed` says that the steps are event types, and not verbs."""
        self.script, self.index = script, Index()
        self.stories: list[int] = []
        self.events = 0
        self._typed, self._steps = typed, StepCounter()
        self._words: dict[str, Counter[str]] = defaultdict(Counter)
        self._step_words: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, number: int, story: Digest, boilerplate: Mapping[str, int]) -> None:
        """`boilerplate` has the offset of each phrase that was set aside in the story."""
        self.stories.append(number)
        self._steps.add(story.chain)
        told = story.chain.told
        self.events += len({(event.token, event.key) for event in told if event.happened})
        found = (pair for e in told for pair in items_of(e, step_of(e, self._typed)))
        for item, token in dict.fromkeys(found):
            self.index.add(item, number, story.sketch.tokens[token])
        for event in told:
            if event.happened and (step := step_of(event, self._typed)):
                self._step_words[step][items.word_of(event)] += 1
        for phrase, offset in boilerplate.items():
            self.index.add(Item(items.PHRASE, phrase), number, offset)
        for label, word in story.words:
            self._words[label][word] += 1

    def steps(self, listed: Sequence[str]) -> Steps:
        """The usual steps. `listed` are those of the script file, in its order."""
        return self._steps.steps(listed)

    def add_steps(self, findings: Findings, steps: Steps, listed: Sequence[str]) -> None:
        """The usual steps in their order, and then those that never happened."""
        kinds = (items.STEP, items.FAILED_STEP, items.WANTED_STEP)
        named = [item.word for item in self.index if item.kind in kinds and self._typed]
        for name in dict.fromkeys([*(step.name for step in steps.steps), *listed, *named]):
            left, places = np.array(self.stories), []
            for kind in kinds:
                found = self.index.places(Item(kind, name))
                places.append(found[np.isin(found[:, 0], left)])
                left = np.setdiff1d(left, found[:, 0])
            places.append(np.column_stack([left, np.full_like(left, WHOLE_STORY)]))
            happened, failed, wanted, missing = (len(np.unique(own[:, 0])) for own in places)
            share, words = self.share(happened), _commonest_words(self._step_words[name])
            row = StepRow(self.script, name, share, happened, failed, wanted, missing, words)
            findings.steps.append(row)
            keys = row, (row, "failed"), (row, "wanted"), (row, "missing")
            findings.places.update(zip(keys, places, strict=True))

    def add_participants(self, findings: Findings) -> None:
        """Each participant, and what it is, does, undergoes and does not do."""
        for item, count in self._commonest(items.PARTICIPANT, least=1):
            words = _commonest_words(self._words[item.word])
            row = ParticipantRow(self.script, item.word, self.share(count), count, words)
            findings.participants.append(row)
            findings.places[row] = self.index.places(item)
        for item, count in self._commonest(items.STATE, items.EVENT, items.FAILURE):
            relation = _RELATIONS.get((item.kind, item.role))
            if relation and item.about in self._words and not items.is_broad(item.word):
                description = Description(self.script, item.about, relation, item.word, count)
                findings.descriptions.append(description)
                findings.places[description] = self.index.places(item)

    def add_failures(self, findings: Findings) -> None:
        """The events that failed, alone and with their objects."""
        for item, count in self._commonest(items.FAILURE):
            if item.role in ("", NOUN, items.OBJECT) and item.word != items.ANY_FAILURE:
                row = Failure(self.script, str(item), self.share(count), count)
                findings.failures.append(row)
                findings.places[row] = self.index.places(item)

    def share(self, count: int) -> float:
        return count / len(self.stories)

    def _commonest(self, *kinds: str, least: int = MIN_STORIES) -> list[tuple[Item, int]]:
        counts = Counter({i: self.index.count(i) for i in self.index if i.kind in kinds})
        return [(item, count) for item, count in counts.most_common() if count >= least]
