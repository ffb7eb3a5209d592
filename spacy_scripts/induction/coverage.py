"""What a script's labels catch in a corpus, and what they miss."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from textwrap import fill

from spacy.tokens import Doc

from ..analysis import Tree, load_encoder
from ..errors import ScriptsError, did_you_mean
from ..participants.labeler import Labeling
from ..script_set import METHODS, ScriptSet
from ..scripts import Script, bundled_scripts, load_script
from .counts import analyses, is_noun

CAUGHT_SHOWN = 12
MISSED_SHOWN = 30


@dataclass
class LabelCoverage:
    """What one label catches."""

    stories: int = 0
    words: Counter[str] = field(default_factory=Counter)
    """For each word, the stories in which it has the label."""


@dataclass
class Coverage:
    """How a script fits a corpus. `str` lays it out for a terminal."""

    script: str
    labels: dict[str, LabelCoverage]
    missed: Counter[str] = field(default_factory=Counter)
    """For each noun, the stories in which it has no label."""
    stories: int = 0

    def add(self, tree: Tree, labeling: Labeling) -> None:
        """Count one story."""
        caught: dict[str, set[str]] = {}
        missed = set()
        for entity, reason in zip(labeling.entities, labeling.reasons, strict=True):
            terms = {m.term for m in entity.mentions if is_noun(tree, m)}
            if reason:
                caught.setdefault(reason.label, set()).update(terms or [reason.word])
            else:
                missed |= terms
        self.stories += 1
        self.missed.update(missed)
        for label, words in caught.items():
            self.labels[label].stories += 1
            self.labels[label].words.update(words)

    def __str__(self) -> str:
        width = max(map(len, self.labels))
        lines = [
            f"What '{self.script}' catches in {self.stories} stories (numbers are stories)",
            "",
        ]
        for label, catch in self.labels.items():
            start = f"{label:{width}}  {catch.stories:{len(str(self.stories))}}  "
            lines.append(_wrap(listing(catch.words, CAUGHT_SHOWN) or "nothing", start))
        missed = _wrap(listing(self.missed, MISSED_SHOWN) or "none", "  ")
        return "\n".join([*lines, "", "Frequent nouns that no label catches", missed])


def check(script: Script, docs: Iterable[Doc], method: str = "best") -> Coverage:
    """What each of a script's labels catches in parsed stories, and the nouns that none does."""
    if method not in METHODS:
        raise ScriptsError(f"There is no method '{method}'. {did_you_mean(method, METHODS)}")
    bundled = script.name in bundled_scripts() and script == load_script(script.name)
    labeler = ScriptSet(method, False, {script.name: script}, [script.name] if bundled else [])
    coverage = Coverage(script.name, {label: LabelCoverage() for label in script.participants})
    encoder = load_encoder() if method == "best" else None
    for parsed in analyses(docs, "check"):
        analysis = parsed.read_by(encoder)
        coverage.add(analysis.tree, labeler(analysis))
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
