"""Finding a table's header row and its separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple

from .columns import ID_NAMES, PROSE_WORDS, TEXT_NAMES, Columns, mean_words, plain

NO_SEPARATOR = "\x1f"  # In a table of one column, commas belong to the text.

_SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"[^\w\s]?\s?\d[\d\W]*")  # Also a price, a date or a time.
_CODE = re.compile(r"\S*\d\S*(\s[\d:]+)?")
_WORD = re.compile(r"[^\W\d]([\w.-]*\w)?")
_LABEL = re.compile(r"[^\s,;|]+( [^\s,;|]+){0,3}(?<![.!])")
_NAME_WORDS = TEXT_NAMES | {"feedback", "response", "answer", "notes", "summary", "reviews"}
_STORIES_OF_A_TABLE = 3
"""After this many rows with prose the table has begun, so no later row is its header."""
_MISSING = frozenset({"n/a", "na", "nan", "none", "null", "unknown", "-"})


class Evidence(IntEnum):
    """How far a row differs from the data below it."""

    NONE = 0
    WEAK = 1
    STRONG = 2


class Header(NamedTuple):
    """A row that may be the header."""

    evidence: Evidence
    filled: int
    """How many of its cells are not blank."""
    named: bool
    """Whether it holds a usual name for the text, or the one that the user gave."""
    fitting: int
    """How many rows below have its width. It is 0 in a table of one column."""
    line: int
    """The number of lines above it."""
    separator: str


def find_header(head: Sequence[str], wanted: Columns) -> Header | None:
    """The header among a file's first lines, or None if no row is clearly one."""
    best = []
    for separator in _SEPARATORS:
        if found := [one for one in _candidates(head, separator, wanted) if one.evidence]:
            best.append(max(found, key=lambda one: (one.evidence, one.filled, one.named)))
    return max(best, key=lambda one: (one.evidence, one.fitting, one.filled), default=None)


def extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def is_code(cell: str) -> bool:
    """Whether a cell is a number, a date or an id with digits."""
    return bool(_CODE.fullmatch(cell.strip()) or _NUMBER.fullmatch(cell.strip()))


def _candidates(head: Sequence[str], separator: str, wanted: Columns) -> Iterator[Header]:
    """The rows that could be the header: each is wider than all above it, or follows a preamble."""
    rows = _rows_by_line(head, separator)
    extents = Counter(map(extent, rows.values()))
    usual = max(extents, key=lambda width: (extents[width], width), default=0)
    # Details such as "Exported,May" can be as wide as the table, and then a blank line ends them.
    blank = (line for line in list(rows)[1:] if not head[line - 1].strip(f"{separator} \n"))
    after_details = next(blank, None)
    text_names = {wanted.text} if wanted.text else TEXT_NAMES
    widest_above = stories_above = 0
    for line, cells in rows.items():
        if stories_above == _STORIES_OF_A_TABLE:
            return
        filled = sum(map(bool, cells))
        is_widest = filled > widest_above
        is_first = is_widest or line == after_details
        widest_above = max(widest_above, filled)
        if filled > 1 and any(len(cell.split()) > PROSE_WORDS for cell in cells):
            stories_above += 1
        named = is_first and not text_names.isdisjoint(map(plain, cells))
        if named or (is_first and extent(cells) >= usual):
            below = [row for n, row in rows.items() if n > line and len(row) == len(cells)]
            evidence = Evidence.STRONG if named and wanted.text else _evidence(cells, below)
            if evidence == Evidence.WEAK and f"{separator} " in head[line]:
                continue  # It reads as well as a story with a comma.
            if not is_widest and not (below and evidence == Evidence.STRONG):
                continue
            if len(cells) > 1:
                yield Header(evidence, filled, named, len(below), line, separator)
            else:
                yield Header(evidence, filled, named, 0, line, NO_SEPARATOR)


def _evidence(cells: Sequence[str], below: Sequence[Sequence[str]]) -> Evidence:
    """The evidence that a row is a header. Shortness is none, since some stories are short."""
    columns = [[row[n] for row in below if row[n]] for n in range(len(cells))]
    pairs = [(cell, column) for cell, column in zip(cells, columns, strict=True) if cell]
    numbers = any(_NUMBER.fullmatch(cell) for cell, _ in pairs)
    above_text, _ = max(pairs, key=lambda pair: mean_words(pair[1]))
    names = {plain(cell) for cell in cells}
    if plain(above_text) in TEXT_NAMES or not names.isdisjoint(ID_NAMES):
        return Evidence.STRONG
    if any(_names_codes(cell, column) for cell, column in pairs):
        return Evidence.STRONG
    if numbers or any(cell in column for cell, column in pairs if cells not in below):
        return Evidence.NONE
    is_question = above_text.endswith("?") and len(cells) > 1
    is_name = _LABEL.fullmatch(above_text) and _NAME_WORDS & set(plain(above_text).split("_"))
    return Evidence.WEAK if is_question or is_name or _WORD.fullmatch(above_text) else Evidence.NONE


def _names_codes(cell: str, column: Sequence[str]) -> bool:
    """Whether a cell with no digit stands above numbers, dates or ids."""
    is_name = not any(map(str.isdigit, cell)) and cell.casefold() not in _MISSING
    return is_name and bool(column) and all(map(is_code, column))


def _rows_by_line(head: Sequence[str], separator: str) -> dict[int, list[str]]:
    """The rows that are not blank, by the number of lines above each."""
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    rows, line = {}, 0
    with suppress(csv.Error):  # Reading the table reports it, with its line.
        for cells in reader:
            if extent(cells) and not head[line].startswith("sep="):
                rows[line] = [cell.strip() for cell in cells]
            line = reader.line_num
    return rows
