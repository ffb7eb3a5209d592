"""Which column or key of a record is the story, and which is its id."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from statistics import fmean
from typing import Any, NamedTuple

from ..errors import ScriptsError
from .sources import Source
from .story import Record, Skipped, Story

TEXT_NAMES = frozenset(
    {"text", "story", "review", "content", "body", "narrative", "description", "comment"}
    | {"comments", "message", "complaint", "report", "entry", "review_text", "full_text"}
)
ID_NAMES = ("id", "_id", "doc_id", "document_id", "story_id")
SAMPLE = 100
"""How many records are looked at to find the columns."""
PROSE_WORDS = 5
"""The mean number of words from which a column is prose. Set by judgement."""
MUCH_LONGER = 3
"""How many times longer than any other a column must be to be the stories. Set by judgement."""


class Columns(NamedTuple):
    """The plain names of the text and id columns. None leaves one to be found."""

    text: str | None = None
    id: str | None = None


class Row(NamedTuple):
    """A record's values by name, and its file and line."""

    place: str
    values: dict[str, Any]


def plain(name: str) -> str:
    """A column's name without the case and spacing that vary between exports."""
    return "_".join(name.casefold().split())


def mean_words(values: Iterable[object]) -> float:
    """How many words a column's filled cells have on average."""
    return fmean([len(v.split()) for v in values if isinstance(v, str) and v.strip()] or [0])


def stories_in(
    rows: Iterator[Row | Skipped],
    wanted: Columns,
    source: Source,
    *,
    strip: bool = False,
    null_is_blank: bool = False,
) -> Iterator[Record]:
    """The story in each row. `strip` removes the spaces around every value but the text."""
    sample = list(islice(rows, SAMPLE))
    known = [row.values for row in sample if isinstance(row, Row)]
    if len(sample) == SAMPLE and not known:
        raise ScriptsError(f"{sample[0]} None of the first {SAMPLE} records can be read.")
    columns = _find_columns(known, wanted, source.place) if known else wanted
    for number, row in enumerate(chain(sample, rows), 1):
        if isinstance(row, Skipped):
            yield row
            continue
        if strip:
            row.values.update(
                {name: v.strip() for name, v in row.values.items() if plain(name) != columns.text}
            )
        if null_is_blank:
            nulls = [name for name, value in row.values.items() if value is None]
            row.values.update({name: "" for name in nulls if plain(name) == columns.text})
        yield _story(row, columns, f"{source.name}:{number}")


def _find_columns(rows: Sequence[Mapping], wanted: Columns, place: str) -> Columns:
    """The columns for a file that starts with `rows`. In doubt, the error lists the choices."""
    names = {plain(name): name for row in rows for name in row}
    choices = ", ".join(f"'{name[:80]}'" for name in names.values())
    for option, name in zip(("--text-column", "--id-column"), wanted, strict=True):
        if name is not None and name not in names:
            raise ScriptsError(f"{place} has no column '{name}'. Give {option} one of: {choices}.")
    text = wanted.text or _text_column(names, rows)
    if text is None:
        raise ScriptsError(
            f"{place}: cannot tell which column holds the stories. Give --text-column one of: "
            f"{choices}."
        )
    return Columns(text, wanted.id or next((name for name in ID_NAMES if name in names), None))


def _text_column(names: Mapping[str, str], rows: Sequence[Mapping]) -> str | None:
    if "text" in names:
        return "text"
    if len(names) == 1:
        return next(iter(names))
    words = {key: mean_words(row.get(name) for row in rows) for key, name in names.items()}
    named = [key for key in names if key in TEXT_NAMES]
    prose = [key for key in names if words[key] >= PROSE_WORDS]
    if len(named) == 1 and all(words[key] <= words[named[0]] for key in prose):
        return named[0]
    longest = [key for key in prose if MUCH_LONGER * words[key] > max(words.values())]
    return longest[0] if len(longest) == 1 and (not named or longest[0] in named) else None


def _story(row: Row, columns: Columns, default_id: str) -> Record:
    names: dict[str | None, str] = {plain(name): name for name in reversed(row.values)}
    others = dict(row.values)
    id_name = names.get(columns.id or "id")
    given = others.get(id_name) if id_name else None
    if id_name and plain(id_name) == "id":
        del others[id_name]  # Under any other name it stays, so that the output joins to the input.
    story_id = given if type(given) is int else str(given)
    if given in (None, ""):
        story_id = default_id
    if columns.text not in names:
        return Skipped(row.place, f"The record has no '{columns.text}'.", story_id)
    text = others.pop(names[columns.text], given)
    if not isinstance(text, str):
        found = "null" if text is None else f"a {type(text).__name__}"
        return Skipped(row.place, f"Its '{columns.text}' is {found}, not text.", story_id)
    return Story(story_id, text, others, row.place)
