"""What the page's script reads: the stories, and the evidence of each figure that is shown."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from .groups import NO_GROUP
from .results import Findings


class PageData:
    """The template asks for each figure's number, and then for the whole."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._figures: dict[bytes, int] = {}

    def figure(self, row: tuple, column: str = "happened") -> int:
        """The number of a row's evidence. Rows with the same evidence share it."""
        places = self._findings.places[row if column == "happened" else (row, column)]
        return self._figures.setdefault(places.astype(np.int32).tobytes(), len(self._figures))

    def whole(self, styles: dict[str, str]) -> dict[str, Any]:
        """Plain values for JSON. Spans are flat runs of a start, an end and a label's number."""
        findings = self._findings
        labels: dict[Hashable, int] = {}
        stories = [
            {
                "id": str(story.id),
                "text": story.text,
                "script": row.script,
                "group": findings.groups.of_story[n] if findings.groups else NO_GROUP,
                "rank": row.unusual_rank,
                "peak": int(findings.places[row][0, 1]),
                "sentences": story.sentences,
                "mentions": _flat(story.mentions, labels),
                "events": _flat(story.events, labels),
            }
            for n, (story, row) in enumerate(zip(findings.texts, findings.stories, strict=True))
        ]
        return {
            "stories": stories,
            "labels": list(labels),
            "styles": list(styles.items()),
            "groups": findings.groups.names if findings.groups else [],
            "figures": [np.frombuffer(places, np.int32).tolist() for places in self._figures],
        }


def _flat(spans: list[Any], labels: dict[Hashable, int]) -> list[int]:
    return [
        value for span in spans for value in (*span[:2], labels.setdefault(span[2:], len(labels)))
    ]
