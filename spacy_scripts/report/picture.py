"""One story laid out in rows: a sentence, and beside it its events."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import pairwise
from typing import Any

from markupsafe import Markup, escape
from spacy.displacy.render import EntityRenderer

from ..chains import VERB, Chain, Event, Key, distinct_ples
from .sketch import FrameNote, Sketch

SURPRISING_BITS = 10
"""An event is marked only if the model gave it under one chance in about a thousand."""
MOST_SURPRISING = 3
HUES = (255, 145, 85, 320, 195, 5, 290, 115, 55, 225, 345, 170)

_DISPLACY = EntityRenderer({"template": "<{tag} {attributes}>{text}{label}</{tag}>"})


@dataclass
class Row:
    """A sentence with what was found in it."""

    text: str
    marks: list[dict[str, Any]] = field(default_factory=list)
    events: list[tuple[Event, float | None, bool]] = field(default_factory=list)
    """Each event, its surprisal, and whether it is marked as surprising."""
    frames: list[FrameNote] = field(default_factory=list)

    @property
    def html(self) -> Markup:
        """The sentence, marked by displaCy, which escapes the text but no label."""
        marks = sorted(self.marks, key=lambda mark: mark["start"])
        return Markup(_DISPLACY.render_ents(self.text.replace("\n", " "), marks, None))


def colours(labels: Iterable[str]) -> dict[str, str]:
    """CSS variables for each label. Once the hues run out they come again, paler."""
    return {
        label: f"--h:{HUES[n % len(HUES)]}" + (";--c:.45" if n // len(HUES) % 2 else "")
        for n, label in enumerate(labels)
    }


def slots(event: Event) -> tuple[str | None, ...]:
    """The labels to draw: three for a verb, and for a noun or a state up to the last filled one."""
    filled = [number for number, label in enumerate(event.labels, 1) if label]
    return event.labels if event.kind == VERB else event.labels[: max(filled, default=1)]


def rows_of(
    sketch: Sketch, chain: Chain, bits: Sequence[float | None], styles: Mapping[str, str]
) -> list[Row]:
    """The story's sentences. `bits` has the surprisal of each of `chain.ples`, where known."""
    starts = sketch.sentences
    rows = [Row(sketch.text[start:end]) for start, end in pairwise([*starts, len(sketch.text)])]

    def row_at(offset: int) -> int:
        return bisect_right(starts, offset) - 1

    def mark(start: int, end: int, tag: str, attributes: str, label: str = "") -> None:
        number = row_at(start)
        place = {"start": start - starts[number], "end": end - starts[number]}
        params = {"tag": tag, "attributes": attributes}
        rows[number].marks.append(place | {"label": label, "params": params})

    for start, end, label, first in sketch.mentions:
        attributes = f'style="{styles[label]}" title="{escape(label)}"'
        named = first and label not in sketch.text[start:end].lower()
        mark(start, end, "mark", attributes, f"<small>{escape(label)}</small>" if named else "")
    surprisal = dict(zip(distinct_ples(chain.events), bits, strict=True))
    high = {ple: value for ple, value in surprisal.items() if value and value >= SURPRISING_BITS}
    surprising = nlargest(MOST_SURPRISING, high, key=high.__getitem__)
    starts_of = {word.token: word.start for word in sketch.events}
    events: dict[tuple[int, Key], Event] = {(e.token, e.key): e for e in chain.told}
    for key, event in events.items():
        row = rows[row_at(starts_of[event.token])]
        row.events.append((event, surprisal.get(key), key in surprising))
    odd = {token for token, _ in surprising}
    taken = {offset for start, end, *_ in sketch.mentions for offset in range(start, end)}
    for start, end, token in sketch.events:
        if start not in taken:
            mark(start, end, "b", 'class="odd"' if token in odd else "")
    for frame in sketch.frames:
        rows[row_at(frame.start)].frames.append(frame)
    return [row for row in rows if row.text.strip()]
