"""An annotated Doc as flat rows: one for each event, or one for each frame."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..chains import SLOTS
from ..events import EventView, events_of, ples_of
from ..events.frames import EventFrame
from ..frames.views import Frame, frames_of
from ..participants.views import script_of
from .markup import Original

_SPAN = ("text", "start", "end")
_STATUS = ("happened", "status", "kind")
_EVENT = (
    *("id", "start", "end", "ple", "verb", "particle", "negated"),
    *(name for slot in SLOTS for name in (slot, *(f"{slot}_{key}" for key in _SPAN))),
    *("preps", "event_type", "script", "sentence"),
    *(*_STATUS, "conjuncts"),
)
_FRAME = ("id", "start", "end", "frame", "target", "probability", "roles", "sentence")
_COPIED = ("verb", "particle", "negated", *SLOTS, "event_type", "surprisal", *_STATUS)
ROWS: dict[str, Callable[[Doc], Sequence[EventView | Frame] | None]] = {
    "events": ples_of,
    "all": events_of,
    "frames": frames_of,
}
_CONTEXT = 500
"""The most characters of a sentence on each side, so that text without full stops stays linear."""


class Layout(NamedTuple):
    """The columns of the rows: ours, and then the input's."""

    kind: str
    own: tuple[str, ...]
    kept: Mapping[str, str]
    """Each input column's name in the rows. It gets `input_` in front where we use its name."""

    @classmethod
    def of(cls, rows: str, inputs: Iterable[str], *, frames: bool, surprisal: bool) -> "Layout":
        """`rows` is one of `ROWS`. Events can have their frame and their surprisal."""
        own = _EVENT + ("frame", "roles") * frames + ("surprisal",) * surprisal
        own = _FRAME if rows == "frames" else own
        kept = {name: name for name in inputs}
        for name in kept.keys() & own:
            renamed = f"input_{name}"
            while renamed in kept:
                renamed = f"input_{renamed}"
            kept[name] = renamed
        return cls(rows, own, kept)

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.own, *self.kept.values())

    def found(self, doc: Doc) -> Sequence[EventView | Frame]:
        """What gets a row."""
        return ROWS[self.kind](doc) or ()

    def rows(self, doc: Doc) -> Iterator[dict[str, Any]]:
        """The rows of a Doc that has its story's id and columns in `user_data`."""
        columns = {self.kept[name]: value for name, value in doc.user_data["columns"].items()}
        text, script, original = doc.text, script_of(doc), Original(doc)
        # `Span.sent` would search the sentence anew for every row.
        bounds = [sentence.start_char for sentence in doc.sents] + [len(text)]
        for found in self.found(doc):
            if isinstance(found, EventView):
                row, words = _event(found, original), _verb(found)
            else:
                row, words = _frame(found, original), found.target
            sentence = bisect_right(bounds, words.start_char)
            left = max(bounds[sentence - 1], words.start_char - _CONTEXT)
            right = min(bounds[sentence], words.end_char + _CONTEXT)
            row["sentence"] = " ".join(text[left:right].split())
            row.update(id=doc.user_data["id"], script=script)
            yield {name: row[name] for name in self.own} | columns


def _verb(ple: EventView) -> Span:
    return ple.token.doc[ple.token.i : ple.token.i + 1]


def _event(ple: EventView, original: Original) -> dict[str, Any]:
    row = {name: getattr(ple, name) for name in _COPIED}
    row |= _span(_verb(ple), original) | {"ple": str(ple)}
    frame = ple.frame
    for slot, mention in ple.mentions.items():
        row |= _span(mention, original, f"{slot}_")
    row["conjuncts"] = [
        {"slot": slot, **_span(mention, original)}
        for slot, mentions in ple.conjuncts.items()
        for mention in mentions[1:]
    ]
    row["preps"] = [
        {"prep": prep, "participant": participant, **_span(mention, original)}
        for prep, participant, mention in ple.preps
    ]
    return row | {"frame": frame and frame.name, "roles": _roles(frame, original) if frame else []}


def _frame(frame: Frame, original: Original) -> dict[str, Any]:
    return _span(frame.target, original) | {
        "frame": frame.name,
        "target": frame.target.text,
        "probability": round(frame.probability, 4),
        "roles": _roles(EventFrame.of(frame, {}), original),
    }


def _roles(frame: EventFrame, original: Original) -> list[dict[str, Any]]:
    return [
        {"role": role, "participant": frame.participants[role], **_span(span, original)}
        for role, span in frame.roles.items()
    ]


def _span(span: Span | None, original: Original, prefix: str = "") -> dict[str, Any]:
    """A span's words and offsets in the user's own text."""
    if span is None:
        return {prefix + key: None for key in _SPAN}
    start, end = original.offsets(span.start_char, span.end_char)
    return {f"{prefix}text": original.text[start:end], f"{prefix}start": start, f"{prefix}end": end}
