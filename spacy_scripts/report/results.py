"""The report's result: the rows that the page, the CSV files and Python all read."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import storage
from ..corpus.dataframes import Rows
from ..corpus.writers import Table
from ..steps.usual import Steps
from .groups import Groups
from .stories import StoryText

WHOLE_STORY = -1
"""In place of a word's offset, where the evidence is what a story does not tell."""
TABLES = (
    *("stories", "steps", "participants", "descriptions", "failures", "paths"),
    *("differences", "precursors"),
)


class StoryRow(NamedTuple):
    """A story, its place among the extraordinary ones, and the sentence that earned it."""

    id: str | int
    unusual_rank: int
    score: float | None
    sentence: str
    script: str | None
    group: str | None
    words: int
    steps: str
    breaks_off_after: str | None


class StepRow(NamedTuple):
    """A step. Each story counts once, under the first of the four counts that fits it."""

    script: str
    step: str
    share: float
    """The share of the script's stories in which it happened."""
    happened: int
    failed: int
    """It was denied, refused, or tried in vain."""
    wanted: int
    missing: int
    words: str
    """The commonest words for it."""


class ParticipantRow(NamedTuple):
    """The stories in which a participant takes part in something that happened."""

    script: str
    participant: str
    share: float
    stories: int
    words: str


class Description(NamedTuple):
    """What a participant "is", "does", "undergoes" or "does not"."""

    script: str
    participant: str
    relation: str
    word: str
    stories: int


class Failure(NamedTuple):
    """An event that was denied, refused, or tried in vain."""

    script: str
    item: str
    share: float
    stories: int


class StepPath(NamedTuple):
    """Steps that stories take in this order, with or without others between them."""

    script: str
    group: str | None
    path: str
    share: float
    stories: int


class Difference(NamedTuple):
    """An item that one group tells more or less often than the other stories do."""

    item: str
    kind: str
    group: str
    stories: int
    total: int
    other_stories: int
    other_total: int
    difference: float
    """The group's share minus the others', between stories of like length."""
    low: float
    high: float
    p: float
    q: float
    """The least false discovery rate at which it would be listed."""
    script: str


class Precursor(NamedTuple):
    """An item that comes before an outcome more often than it occurs in stories without one."""

    outcome: str
    item: str
    kind: str
    stories: int
    total: int
    other_stories: int
    other_total: int
    difference: float
    low: float
    high: float
    p: float
    q: float
    script: str


class Part(NamedTuple):
    """The stories of one script."""

    script: str
    stories: list[int]
    events: int
    steps: Steps
    cloze: dict[str, dict[str, Any]] | None
    """Each predictor's scores, if they were asked for."""


def _rows(row: Any) -> Any:
    return field(default_factory=lambda: Rows(row._fields))


@dataclass(repr=False, eq=False)
class Findings:
    """All that the report says. Each table is a list of rows, with `to_pandas()`."""

    texts: list[StoryText]
    """The stories in the corpus's order, which gives them their numbers."""
    groups: Groups | None
    boilerplate: Counter[str]
    """The phrases that were set aside, each with its number of stories."""
    blank: list[str | int]
    """The ids of the stories that have no text, which count nowhere."""
    parts: list[Part] = field(default_factory=list)
    stories: Rows[StoryRow] = _rows(StoryRow)
    steps: Rows[StepRow] = _rows(StepRow)
    participants: Rows[ParticipantRow] = _rows(ParticipantRow)
    descriptions: Rows[Description] = _rows(Description)
    failures: Rows[Failure] = _rows(Failure)
    paths: Rows[StepPath] = _rows(StepPath)
    differences: Rows[Difference] = _rows(Difference)
    precursors: Rows[Precursor] = _rows(Precursor)
    places: dict[Hashable, np.ndarray] = field(default_factory=dict)
    """For a row, or a step's row and a column: pairs of a story's number and a word's offset."""

    def evidence(self, row: tuple, column: str | None = None) -> Rows[dict[str, Any]]:
        """The sentences behind a row. For a step, `column` may name one of its counts."""
        places = self.places[row if column in (None, "happened") else (row, column)].tolist()
        found = dict.fromkeys((n, self.texts[n].sentence_at(offset)) for n, offset in places)
        rows = ({"id": self.texts[n].id, "sentence": sentence} for n, sentence in found)
        return Rows(["id", "sentence"], rows)

    def write_tables(self, folder: str | Path) -> None:
        """Write each table as CSV. `differences.csv` is written only if there are groups."""
        for name in TABLES:
            if self.groups or name != "differences":
                rows = getattr(self, name)
                table = Table("csv", rows.columns)
                data = table.header() + table.encode(rows.records())
                storage.write(Path(folder) / f"{name}.csv", data)
