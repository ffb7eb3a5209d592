"""Which of the findings the page shows, and how they are grouped there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from typing import Any, NamedTuple

from .comparisons import overlapping
from .graph import Graph, graph_of
from .groups import Contrast
from .items import PARTICIPANT, THING, is_broad
from .paths import main_steps
from .results import Description, Difference, Findings, Part, StepRow, StoryRow

MOST_UNUSUAL = 10
MOST_STEPS = 14
MOST_FAILURES = 10
MOST_FOLDED = 150
"""The most rows of one comparison that are searched for repeats. The CSV files have them all."""


class Comparison(NamedTuple):
    """One group's differences. Each list has a finding, and then others on the same words."""

    contrast: Contrast
    size: int
    more: list[list[Difference]]
    less: list[list[Difference]]

    @property
    def leading(self) -> list[Difference]:
        """The findings for a summary: the definite ones first."""
        firsts = (rows[0] for rows in self.more)
        return sorted(firsts, key=lambda row: row.kind in (PARTICIPANT, THING))


class PartView:
    """One script's rows, as the template takes them."""

    def __init__(self, findings: Findings, part: Part) -> None:
        self.part, self.script, self.size = part, part.script, len(part.stories)
        self._findings = findings
        self.steps: list[StepRow] = self._own(findings.steps)
        self.participants = self._own(findings.participants)
        self.paths = _grouped(self._own(findings.paths), "group")
        main = [part.steps.steps[n] for n in main_steps(part.steps)]
        by_name = {row.step: row for row in self.steps}
        self.main = [by_name[step.name] for step in main]
        told = nsmallest(MOST_STEPS, self.steps, key=lambda row: row.missing)
        self.rare_steps = [row for row in self.steps if row not in told and part.steps.typed]
        self.steps = [row for row in self.steps if row in told]
        supported = part.steps.supported
        moves = {pair: n for pair, n in part.steps.transitions(main).items() if pair in supported}
        self.graph: Graph = graph_of(main, moves)
        self.failures = self._folded(self._own(findings.failures))[:MOST_FAILURES]
        precursors = _grouped(self._own(findings.precursors), "outcome")
        self.precursors = {outcome: self._folded(rows) for outcome, rows in precursors.items()}
        self.comparisons = self._comparisons()
        self._descriptions = _grouped(self._own(findings.descriptions), "participant")

    def described(self, participant: str) -> dict[Any, list[Description]]:
        """A participant's descriptions, by their relation."""
        return _grouped(self._descriptions.get(participant, ()), "relation")

    def _comparisons(self) -> list[Comparison]:
        if not (groups := self._findings.groups):
            return []
        differences = _grouped(self._own(self._findings.differences), "group")
        found = []
        for contrast in groups.contrasts(self.part.stories):
            rows = differences.get(contrast.name, [])
            size = sum(groups.of_story[n] in contrast.groups for n in self.part.stories)
            more = self._folded([row for row in rows if row.difference >= 0])
            less = self._folded([row for row in rows if row.difference < 0])
            found.append(Comparison(contrast, size, more, less))
        return found

    def _folded(self, rows: Sequence[Any]) -> list[list[Any]]:
        """The rows, each with the later ones that repeat it. A broad item repeats nothing."""
        rows = rows[:MOST_FOLDED]
        alone = [n for n, row in enumerate(rows) if is_broad(row.item)]
        others = [n for n in range(len(rows)) if n not in alone]
        repeats = overlapping([self._findings.places[rows[n]] for n in others])
        runs = [[others[n] for n in run] for run in repeats] + [[n] for n in alone]
        return [[rows[n] for n in run] for run in sorted(runs)]

    def _own(self, rows: Iterable[Any]) -> list[Any]:
        return [row for row in rows if row.script == self.script]


def most_unusual(findings: Findings) -> list[StoryRow]:
    """The first of the ranking, with each sentence once."""
    ranked = sorted(findings.stories, key=lambda row: row.unusual_rank)
    firsts = (rows[0] for sentence, rows in _grouped(ranked, "sentence").items() if sentence)
    return list(firsts)[:MOST_UNUSUAL]


def _grouped(rows: Iterable[Any], column: str) -> dict[Any, list[Any]]:
    found = defaultdict(list)
    for row in rows:
        found[getattr(row, column)].append(row)
    return dict(found)
