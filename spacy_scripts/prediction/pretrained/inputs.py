"""Gaps as the arrays that the network reads."""

from collections.abc import Sequence

import numpy as np

from ...chains import Argument, Event
from ..base import Gap
from .terms import Meanings, Term, predicate_term, word_term

WINDOW = 24
"""The most events that are read on each side of a gap."""
EMPTY, UNLABELED = 0, 1
"""The first two fillers of a slot: nothing, and something that is no participant."""
PLACES = 6
"""Of an event's arguments: the three slots, a conjoined object, and two after prepositions."""
_NO_ARGUMENT = (EMPTY, 0, -1)


class Fillers:
    """Numbers what can fill an event's slots: nothing, anything, each participant, each step."""

    def __init__(self, meanings: Meanings) -> None:
        self.meanings = meanings
        self.labels = {label: n for n, label in enumerate(meanings.participants, UNLABELED + 1)}
        first = UNLABELED + 1 + len(self.labels)
        self.steps = {step: n for n, step in enumerate(meanings.steps, first)}
        self.terms = [Term(("empty=",)), Term(("unlabeled=",)), *meanings.terms()]

    def of(self, argument: Argument | None) -> int:
        """The number of what fills a slot."""
        return self.labels.get(argument.label or "", UNLABELED) if argument else EMPTY

    def possible(self) -> np.ndarray:
        """For the three slots and the step, which fillers they can have."""
        is_step = np.arange(len(self.terms)) >= len(self.terms) - len(self.steps)
        possible = np.array([~is_step, ~is_step, ~is_step, is_step])
        possible[:, EMPTY] = True
        return possible


class Inputs:
    """The events around gaps, each distinct one encoded once. Term 0 and event 0 are padding.

    Event types, frames and timings are left out, since their taggers read the hidden verb. The
    network compares the numbers of entities and sentences only for equality.
    """

    def __init__(self, gaps: Sequence[Gap], fillers: Fillers, rows: dict[tuple, int]) -> None:
        self._fillers, self._rows = fillers, rows
        self.terms: dict[Term, int] = {Term(): 0}
        self._numbers: dict[int, int] = {}
        self._words: dict[str, int] = {}
        self._events = [(0, 0, 0, 0, len(rows), 0, *_NO_ARGUMENT * PLACES)]
        windows = np.zeros((len(gaps), 2, WINDOW), np.int64)
        last = Gap(())
        before: list[int] = []
        after: list[int] = []
        for window, gap in zip(windows, gaps, strict=True):
            # The questions about one verb come together, and share their sides.
            if gap.before is not last.before:
                before = self._read(gap.before[-2 * WINDOW :])[::-1][:WINDOW]
            if gap.after is not last.after:
                after = self._read(gap.after[: 2 * WINDOW])[:WINDOW]
            window[0, : len(before)], window[1, : len(after)], last = before, after, gap
        events = np.array(self._events, np.int64)
        arguments = events[:, 6:].reshape(len(events), PLACES, 3)
        self.events = {
            "words": np.hstack([events[:, :4], arguments[..., 1]]),
            "rows": events[:, 4],
            "sentences": events[:, 5],
            "participants": arguments[..., 0],
            "entities": arguments[..., 2],
        }
        self.windows = windows

    def _read(self, events: Sequence[Event]) -> list[int]:
        """The numbers of a run of events. Those of one word are one, known by its first."""
        numbers, known, token = [], self._numbers, -1
        for place, event in enumerate(events):
            if event.token < 0:  # It comes from no text, so it counts as a sentence of its own.
                numbers.append(self._add(event, None, -len(self._events)))
            elif event.token != token:
                if id(event) not in known:
                    following = events[place + 1] if place + 1 < len(events) else None
                    same = following if following and following.token == event.token else None
                    known[id(event)] = self._add(event, same and same.dobj, event.sentence)
                numbers.append(known[id(event)])
            token = event.token
        return numbers

    def _add(self, event: Event, conjunct: Argument | None, sentence: int) -> int:
        preps = [*event.preps[:2], ("", None), ("", None)][:2]
        manner = f"kind={event.kind}", f"status={event.status}", f"negated={event.negated}"
        values = [
            self._term(predicate_term(event.verb, event.particle)),
            self._term(Term(manner)),
            *(self._term(Term((f"prep={prep}",))) if prep else 0 for prep, _ in preps),
            self._rows.get((event.verb, event.particle), len(self._rows)),
            sentence,
        ]
        conjunct = None if conjunct == event.dobj else conjunct
        for argument in (*event.arguments, conjunct, preps[0][1], preps[1][1]):
            if argument:
                values += self._fillers.of(argument), self._word(argument.lemma), argument.entity
            else:
                values += _NO_ARGUMENT
        self._events.append(tuple(values))
        return len(self._events) - 1

    def _word(self, lemma: str) -> int:
        if lemma not in self._words:
            self._words[lemma] = self._term(word_term(lemma.lower()))
        return self._words[lemma]

    def _term(self, term: Term) -> int:
        return self.terms.setdefault(term, len(self.terms))
