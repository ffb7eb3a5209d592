"""What a script's participants and steps catch in a corpus, and what they miss."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from textwrap import fill
from typing import Any

from spacy.tokens import Doc

from ..analysis import Analysis, load_encoder
from ..chains import STATE
from ..corpus.dataframes import Rows
from ..participants.labeler import Labeling
from ..script_set import ScriptSet
from ..scripts import Script
from ..steps.listed import ASIDE, ListedSteps
from ..steps.phrases import occurrences
from ..steps.verbs import NON_STEP_VERBS
from .counts import is_noun, with_words

CAUGHT_SHOWN = 12
MISSED_SHOWN = 30


@dataclass
class LabelCoverage:
    """What one participant or step catches."""

    stories: int = 0
    words: Counter[str] = field(default_factory=Counter)
    """For each word or phrase, the stories in which it has the label."""
    unlisted: Counter[str] = field(default_factory=Counter)
    """The same for the phrases of a step that no entry fits: paraphrases, or a tagger's finds."""


@dataclass
class Coverage:
    """How a script fits a corpus. `str` lays it out for a terminal."""

    script: str
    labels: dict[str, LabelCoverage]
    missed: Counter[str] = field(default_factory=Counter)
    """For each noun, the stories in which it has no label."""
    stories: int = 0
    steps: dict[str, LabelCoverage] = field(default_factory=dict)
    """What each step catches of the events that happened."""
    missed_events: Counter[str] = field(default_factory=Counter)
    """For each phrase, the stories in which it happened and is neither a step nor an aside."""
    with_boilerplate: int = 0
    """The stories in which something was set aside."""

    def add(self, analysis: Analysis, labeling: Labeling, listed: ListedSteps) -> None:
        """Count one story."""
        self.stories += 1
        self.with_boilerplate += bool(labeling.boilerplate)
        self._add_nouns(analysis, labeling)
        self._add_events(analysis, labeling, listed)

    def _add_nouns(self, analysis: Analysis, labeling: Labeling) -> None:
        caught: dict[str, set[str]] = {}
        missed = set()
        for entity, reason in zip(labeling.entities, labeling.reasons, strict=True):
            told = (m for m in entity.mentions if m.head not in labeling.boilerplate)
            terms = {mention.term for mention in told if is_noun(analysis.tree, mention)}
            if reason:
                caught.setdefault(reason.label, set()).update(terms or [reason.word])
            else:
                missed |= terms
        self.missed.update(missed)
        for label, words in caught.items():
            self.labels[label].stories += 1
            self.labels[label].words.update(words)

    def _add_events(self, analysis: Analysis, labeling: Labeling, listed: ListedSteps) -> None:
        caught, missed, labels = set(), set(), labeling.labels()
        for event in occurrences(analysis, labels):
            if not event.happened or event.word in labeling.boilerplate:
                continue
            phrase = event.phrase(labeling.protagonist)._replace(verb=event.verbs[0])
            step, entry = labeling.steps.get(event.word), listed.step_of(event)
            if step:
                caught.add((step, str(phrase), entry == step))
            elif entry != ASIDE and event.kind != STATE and event.word not in labels:
                missed.update([] if phrase.verb in NON_STEP_VERBS else [str(phrase)])
        self.missed_events.update(missed)
        for step in {step for step, _, _ in caught}:
            self.steps[step].stories += 1
        for step, text, is_listed in caught:
            (self.steps[step].words if is_listed else self.steps[step].unlisted)[text] += 1

    def to_pandas(self) -> Any:
        """A row for each participant and each step, with its number of stories."""
        kinds = {"participant": self.labels, "step": self.steps}
        rows = [
            {"kind": kind, "name": name, "stories": catch.stories}
            for kind, catches in kinds.items()
            for name, catch in catches.items()
        ]
        return Rows(["kind", "name", "stories"], rows).to_pandas()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"

    def __str__(self) -> str:
        lines = [f"What '{self.script}' catches in {self.stories} stories (numbers are stories)"]
        if self.with_boilerplate:
            lines.append(f"Boilerplate was set aside in {self.with_boilerplate}.")
        lines += self._section(self.labels, "Frequent nouns that no label catches", self.missed)
        if self.steps:
            lines += ["", "Steps that happened. After + are phrases that the file does not list."]
        lines += self._section(
            self.steps, "Frequent events that no step catches", self.missed_events
        )
        return "\n".join(lines)

    def _section(
        self, rows: dict[str, LabelCoverage], title: str, missed: Counter[str]
    ) -> list[str]:
        width, lines = max(map(len, rows), default=0), [""] if rows else []
        for label, catch in rows.items():
            start = f"{label:{width}}  {catch.stories:{len(str(self.stories))}}  "
            if catch.words or not catch.unlisted:
                lines.append(_wrap(listing(catch.words, CAUGHT_SHOWN) or "nothing", start))
                start = " " * len(start)
            if catch.unlisted:
                lines.append(_wrap(listing(catch.unlisted, CAUGHT_SHOWN), start + "+ "))
        return [*lines, "", title, _wrap(listing(missed, MISSED_SHOWN) or "none", "  ")]


def check(
    script: Script, docs: Iterable[Doc], method: str = "best", boilerplate: Sequence[str] = ()
) -> Coverage:
    """What a script's participants and steps catch in parsed stories, and what none does."""
    labeler = ScriptSet.of([script], method)
    labeler.boilerplate = boilerplate
    coverage = Coverage(script.name, {label: LabelCoverage() for label in script.participants})
    coverage.steps = {step: LabelCoverage() for step in labeler.steps(script.name)}
    encoder, listed = load_encoder() if method == "best" else None, ListedSteps(script)
    for doc in with_words(docs, "check"):
        analysis = Analysis(doc).read_by(encoder)
        coverage.add(analysis, labeler(analysis), listed)
    return coverage


def listing(counts: Counter[str], limit: int) -> str:
    """The commonest terms with their counts: `waiter 40, waitress 22 and 3 more`."""
    ranked = sorted(counts, key=lambda term: (-counts[term], term))
    shown = ", ".join(f"{term.replace('_', ' ')} {counts[term]}" for term in ranked[:limit])
    return shown + (f" and {len(ranked) - limit} more" if len(ranked) > limit else "")


def _wrap(text: str, start: str) -> str:
    glued = re.sub("(?<!,) ", "\N{NO-BREAK SPACE}", text)  # A line ends only after a comma.
    lines = fill(glued, 100, initial_indent=start, subsequent_indent=" " * len(start))
    return lines.replace("\N{NO-BREAK SPACE}", " ")
