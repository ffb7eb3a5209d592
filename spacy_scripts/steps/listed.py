"""Event types by the phrases that a script file lists for its steps."""

from collections.abc import Mapping

from ..analysis import Analysis
from ..chains import NOUN
from ..scripts import Script
from ..wordnet.verbs import verb_of_noun
from .phrases import Occurrence, Phrase, literal, occurrence, readings

ASIDE = ""
"""In place of a step: what the file lists as no step."""


def entries_of(script: Script) -> list[tuple[str, str]]:
    """Each entry after its step, the asides last. A step with no entry has its own name for one."""
    steps = ((step, entries or (step,)) for step, entries in script.steps.items())
    listed = [(step, entry) for step, entries in steps for entry in entries]
    return listed + [(ASIDE, entry) for entry in script.asides]


class ListedSteps:
    """Finds the entry that fits an event most closely: `bring bill` comes before `bring`."""

    def __init__(self, script: Script) -> None:
        self.steps = list(script.steps)
        self._step_of: dict[Phrase, str] = {}
        entries = entries_of(script)
        for step, entry in entries:
            self._step_of.setdefault(literal(entry, script.participants), step)
        for step, entry in entries:
            for phrase in readings(entry, script.participants):
                self._step_of.setdefault(phrase, step)
        self._verbs = {phrase.verb for phrase in self._step_of}

    def __call__(self, analysis: Analysis, labels: Mapping[int, str]) -> dict[int, str]:
        """The step of each predicate that has one. `labels` are those of `Labeling.labels`."""
        found = self.with_asides(analysis, labels)
        return {word: step for word, step in found.items() if step != ASIDE}

    def with_asides(self, analysis: Analysis, labels: Mapping[int, str]) -> dict[int, str]:
        """The same, with `ASIDE` for each predicate that is listed as no step."""
        tree, found = analysis.tree, {}
        for predicate in analysis.predicates if self._verbs else ():
            lemma = tree.lemmas[predicate.clause.verb]
            may_fit = lemma in self._verbs or predicate.kind == NOUN and verb_of_noun(lemma)
            step = self.step_of(occurrence(tree, predicate, labels)) if may_fit else None
            if step is not None:
                found[predicate.clause.verb] = step
        return found

    def step_of(self, event: Occurrence) -> str | None:
        """An event's step, or `ASIDE`, or None if no entry fits it."""
        fitting = () if self._verbs.isdisjoint(event.verbs) else event.phrases()
        return next((self._step_of[p] for p in fitting if p in self._step_of), None)


def under_edits(
    tagged: Mapping[int, str], listed: Mapping[int, str], originally: Mapping[int, str]
) -> dict[int, str]:
    """A tagger's steps, but an edited file's wherever it and its original list a word unalike."""
    edited = {word for word in (*listed, *originally) if listed.get(word) != originally.get(word)}
    steps = {**tagged, **{word: listed.get(word, ASIDE) for word in edited}}
    return {word: step for word, step in sorted(steps.items()) if step != ASIDE}
