"""Which column or key of a record is the story, and which is its id."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from ..errors import ScriptsError
from .story import Record, Skipped, Story

TEXT_NAMES = frozenset(
    {"text", "story", "review", "content", "body", "narrative", "description", "comment"}
    | {"comments", "message", "complaint", "report", "entry", "review_text", "full_text"}
)
ID_NAMES = ("id", "_id", "doc_id", "document_id", "story_id")
SAMPLE = 100
"""How many records are looked at to find the columns."""


def plain(name: str) -> str:
    """A column's name without the case and spacing that vary between exports."""
    return "_".join(name.casefold().split())


class Columns(NamedTuple):
    """The plain names of the text and id columns. None leaves one to be found."""

    text: str | None = None
    id: str | None = None

    def found_in(self, names: Iterable[str], rows: Sequence[Mapping], place: str) -> "Columns":
        """The columns for a file that starts with `rows`. In doubt, the error lists the choices."""
        spelt = {plain(name): name for name in names}
        choices = ", ".join(f"'{name[:40]}'" for name in spelt.values())
        for option, wanted in zip(("--text-column", "--id-column"), self, strict=True):
            if wanted is not None and wanted not in spelt:
                raise ScriptsError(
                    f"{place} has no column '{wanted}'. Give {option} one of: {choices}."
                )
        text = self.text or _text_column(spelt, rows)
        if text is None:
            raise ScriptsError(
                f"{place}: cannot tell which column holds the stories. Give --text-column one of: "
                f"{choices}."
            )
        return Columns(text, self.id or next((name for name in ID_NAMES if name in spelt), None))

    def story(self, row: Mapping[str, Any], place: str, default_id: str) -> Record:
        """The story in a row. Its id is `default_id` unless the row gives one."""
        spelt: dict[str | None, str] = {plain(name): name for name in reversed(list(row))}
        others = dict(row)
        given = others.pop(spelt.get(self.id or "id", ""), None)
        if self.id in spelt and self.id != "id":
            others[spelt[self.id]] = given  # So that the output joins to the input by that name.
        story_id = (
            default_id if given in (None, "") else given if type(given) is int else str(given)
        )
        if self.text not in spelt:
            return Skipped(place, f"The record has no '{self.text}'.", story_id)
        text = others.pop(spelt[self.text], given)
        if not isinstance(text, str):
            found = "null" if text is None else f"a {type(text).__name__}"
            return Skipped(place, f"Its '{self.text}' is {found}, not text.", story_id)
        return Story(story_id, text, others, place)


def _text_column(spelt: Mapping[str, str], rows: Sequence[Mapping]) -> str | None:
    if "text" in spelt or len(spelt) == 1:
        return "text" if "text" in spelt else next(iter(spelt))
    words = {key: _mean_words(row.get(name) for row in rows) for key, name in spelt.items()}
    named = [key for key in spelt if key in TEXT_NAMES]
    prose = [key for key in spelt if words[key] >= 5]
    if len(named) == 1 and all(words[key] <= words[named[0]] for key in prose):
        return named[0]
    return prose[0] if len(prose) == 1 and (not named or prose[0] in named) else None


def _mean_words(values: Iterable[object]) -> float:
    return fmean([len(v.split()) for v in values if isinstance(v, str) and v.strip()] or [0])
