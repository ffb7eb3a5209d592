"""What every reader yields: a story, or the reason that a record is not one."""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import DocBin

MAX_CHARACTERS = 2_000_000
"""The longest story. A long novel fits."""


class Story(NamedTuple):
    """One text of a corpus."""

    id: str | int
    text: str
    columns: dict[str, Any]
    """The record's other columns or keys, as the input spells them."""
    place: str
    """The file and line, for messages."""
    doc: "DocBin | None" = None
    """A DocBin of this story alone, if it came from one."""
    parsed: bool = False
    labelled: bool = False
    """Whether `doc` holds participants and events."""


class Skipped(NamedTuple):
    """A record that was left out, and why."""

    place: str
    cause: str
    id: str | int | None = None

    def __str__(self) -> str:
        name = "" if self.id is None else f" (id {self.id})"
        return f"{self.place}{name}: {self.cause}"


Record = Story | Skipped


def content(record: Record) -> bytes:
    """All of a record that a result can depend on, to be hashed."""
    if isinstance(record, Skipped):
        return b"skipped"
    parts = [ascii((record.id, record.text, record.columns)).encode()]
    if (own := record.doc) is not None:
        parts += own.tokens[0].tobytes(), *own.span_groups, *filter(None, own.user_data)
        parts.append(ascii(own.cats).encode())
    return b"".join(parts)
