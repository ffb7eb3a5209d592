"""An annotated Doc as flat rows: one for each event, or one for each frame."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..chains import SLOTS
from ..events import PLE, ples_of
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

    def rows(self, doc: Doc) -> Iterator[dict[str, Any]]:
        """The rows of a Doc that has its story's id and columns in `user_data`."""
        columns = {self.kept[name]: value for name, value in doc.user_data["columns"].items()}
        found: Iterator[tuple[Span, dict[str, Any]]]
        if self.of_frames:
            found = ((frame.target, _frame(frame)) for frame in frames_of(doc) or ())
        else:
            found = (
                (doc[ple.token.i : ple.token.i + 1], _event(ple)) for ple in ples_of(doc) or ()
            )
        text, script = doc.text, script_of(doc)
        for span, row in found:
            start, end, sentence = span.start_char, span.end_char, span.sent
            left = max(sentence.start_char, start - _CONTEXT)
            right = min(sentence.end_char, end + _CONTEXT)
            row.update(id=doc.user_data["id"], start=start, end=end, script=script)
            row["sentence"] = " ".join(text[left:right].split())
            yield {name: row[name] for name in self.own} | columns


def _event(ple: PLE) -> dict[str, Any]:
    names = ("verb", "particle", "negated", *SLOTS, "event_type", "surprisal")
    row = {name: getattr(ple, name) for name in names}
    for slot, mention in ple.mentions.items():
        row |= {f"{slot}_{key}": value for key, value in _span(mention).items()}
    preps = [{"prep": p.prep, "participant": p.participant, **_span(p.mention)} for p in ple.preps]
    row.update(ple=str(ple), preps=preps, frame=None, roles=[])
    if frame := ple.frame:
        row.update(frame=frame.name, roles=_roles(frame))
    return row


def _frame(frame: Frame) -> dict[str, Any]:
    return {
        "frame": frame.name,
        "target": frame.target.text,
        "probability": round(frame.probability, 4),
        "roles": _roles(EventFrame.of(frame, {})),
    }


def _roles(frame: EventFrame) -> list[dict[str, Any]]:
    return [
        {"role": role, "participant": frame.participants[role], **_span(span)}
        for role, span in frame.roles.items()
    ]


def _span(span: Span | None) -> dict[str, Any]:
    values = (span.text, span.start_char, span.end_char) if span else (None,) * 3
    return dict(zip(_SPAN, values, strict=True))
