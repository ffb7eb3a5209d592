"""An annotated Doc as flat rows: one for each event, or one for each frame."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..chains import SLOTS
from ..events import EventView, ples_of
from ..events.frames import EventFrame
from ..frames.views import Frame, frames_of
from ..participants.views import script_of

_SPAN = ("text", "start", "end")
_EVENT = (
    *("id", "start", "end", "ple", "verb", "particle", "negated"),
    *(name for slot in SLOTS for name in (slot, *(f"{slot}_{key}" for key in _SPAN))),
    *("preps", "event_type", "script", "sentence"),
)
_FRAME = ("id", "start", "end", "frame", "target", "probability", "roles", "sentence")
_COPIED = ("verb", "particle", "negated", *SLOTS, "event_type", "surprisal")
_CONTEXT = 500
"""The most characters of a sentence on each side, so that text without full stops stays linear."""


class Layout(NamedTuple):
    """The columns of the rows: ours, and then the input's."""

    of_frames: bool
    own: tuple[str, ...]
    kept: Mapping[str, str]
    """Each input column's name in the rows. It gets `input_` in front where we use its name."""

    @classmethod
    def of(cls, rows: str, inputs: Iterable[str], *, frames: bool, surprisal: bool) -> "Layout":
        """`rows` is "events" or "frames". Events can have their frame and their surprisal."""
        own = _EVENT + ("frame", "roles") * frames + ("surprisal",) * surprisal
        own = _FRAME if rows == "frames" else own
        kept = {name: name for name in inputs}
        for name in kept.keys() & own:
            renamed = f"input_{name}"
            while renamed in kept:
                renamed = f"input_{renamed}"
            kept[name] = renamed
        return cls(rows == "frames", own, kept)

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.own, *self.kept.values())

    def found(self, doc: Doc) -> Sequence[EventView | Frame]:
        """What gets a row."""
        return (frames_of(doc) if self.of_frames else ples_of(doc)) or ()

    def rows(self, doc: Doc) -> Iterator[dict[str, Any]]:
        """The rows of a Doc that has its story's id and columns in `user_data`."""
        columns = {self.kept[name]: value for name, value in doc.user_data["columns"].items()}
        text, script = doc.text, script_of(doc)
        # `Span.sent` would search the sentence anew for every row.
        bounds = [sentence.start_char for sentence in doc.sents] + [len(text)]
        for found in self.found(doc):
            row = _event(found, text) if isinstance(found, EventView) else _frame(found, text)
            sentence = bisect_right(bounds, row["start"])
            left = max(bounds[sentence - 1], row["start"] - _CONTEXT)
            right = min(bounds[sentence], row["end"] + _CONTEXT)
            row["sentence"] = " ".join(text[left:right].split())
            row.update(id=doc.user_data["id"], script=script)
            yield {name: row[name] for name in self.own} | columns


def _event(ple: EventView, text: str) -> dict[str, Any]:
    row = {name: getattr(ple, name) for name in _COPIED}
    verb, frame = ple.token, ple.frame
    row.update(start=verb.idx, end=verb.idx + len(verb), ple=str(ple))
    for slot, mention in ple.mentions.items():
        row |= _span(mention, text, f"{slot}_")
    row["preps"] = [
        {"prep": prep, "participant": participant, **_span(mention, text)}
        for prep, participant, mention in ple.preps
    ]
    return row | {"frame": frame and frame.name, "roles": _roles(frame, text) if frame else []}


def _frame(frame: Frame, text: str) -> dict[str, Any]:
    return _span(frame.target, text) | {
        "frame": frame.name,
        "target": frame.target.text,
        "probability": round(frame.probability, 4),
        "roles": _roles(EventFrame.of(frame, {}), text),
    }


def _roles(frame: EventFrame, text: str) -> list[dict[str, Any]]:
    return [
        {"role": role, "participant": frame.participants[role], **_span(span, text)}
        for role, span in frame.roles.items()
    ]


def _span(span: Span | None, text: str, prefix: str = "") -> dict[str, Any]:
    start, end = (None, None) if span is None else (span.start_char, span.end_char)
    words = None if span is None else text[start:end]
    return {f"{prefix}text": words, f"{prefix}start": start, f"{prefix}end": end}
