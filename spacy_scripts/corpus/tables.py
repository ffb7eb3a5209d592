"""CSV and TSV as spreadsheets and people write them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..errors import ScriptsError
from .columns import SAMPLE, TEXT_NAMES, Columns, plain
from .sources import MAX_LINE, Source
from .story import Record, Skipped

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # In a table of one column, commas belong to the text.


class _Header(NamedTuple):
    """A candidate for the header. Of those for different separators, the greatest is taken."""

    sure: bool
    """Whether it holds "text", or the name that the user gave."""
    fitting: int
    """How many rows below have its width."""
    named: bool
    """Whether it holds any usual name for the text."""
    line: int
    """The number of lines above it."""
    separator: str
    spaced: bool


def read_table(source: Source, wanted: Columns) -> Iterator[Record]:
    """The stories of a table, whatever its separator and whatever title stands above it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = source.lines()
    head = _head(lines)
    if not any(line.strip() for line in head):
        return
    header = _find_header(head, wanted)
    if header is None:
        raise ScriptsError(
            f"{source.place} has no header row. Add one that calls the stories' column 'text', "
            "give --text-column if it has one, or read it with --format text --split lines."
        )
    rows = _rows(chain(head[header.line :], lines), header, source.place)
    first = next(rows, None)
    if first is None or isinstance(first, Skipped):
        raise ScriptsError(f"{first or source.place} The header cannot be read without it.")
    names = _names(first[1])
    sample = list(islice(rows, SAMPLE))
    known = [dict(zip(names, r[1], strict=False)) for r in sample if not isinstance(r, Skipped)]
    columns = wanted.found_in(names, known, source.place)
    for number, row in enumerate(chain(sample, rows), 1):
        if isinstance(row, Skipped):
            yield row
            continue
        place, cells = row
        if _extent(cells) > len(names) or len(cells) < len(names):
            yield Skipped(
                place,
                f"The header has {len(names)} cells, and this row has {len(cells)}. A cell that "
                "holds the separator or a line break needs double quotes around it.",
            )
            continue
        # The text stays as it is, so that offsets count in the cell.
        values = {
            name: cell if plain(name) == columns.text else cell.strip()
            for name, cell in zip(names, cells, strict=False)
        }
        yield columns.story(values, place, f"{source.name}:{number}")


def names_text_column(source: Source, wanted: Columns) -> bool:
    """Whether a file of unknown format starts like a table of stories."""
    header = _find_header(_head(source.lines()), wanted)
    return header is not None and header.named and (header.fitting > 0 or header.line == 0)


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) == 5 * SAMPLE or size > 2**20:
            break
    return head


def _rows(
    lines: Iterable[str], header: _Header, file: str
) -> Iterator[tuple[str, list[str]] | Skipped]:
    """The place and cells of each row that is not blank."""
    taken: list[str] = []

    def take(line: str) -> str:
        taken.append(line)
        return line

    reader = csv.reader(
        map(take, lines), delimiter=header.separator, skipinitialspace=header.spaced, strict=True
    )
    while True:
        taken.clear()
        start = header.line + reader.line_num + 1
        place = f"{file}, line {start}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if header.separator in ("\t", _NO_SEPARATOR) and len(taken) == 1:
                # Many programs write these without quoting, so a story may open with a quotation.
                cells = taken[0].rstrip("\n").split(header.separator)
            elif "expected after" not in str(error):
                raise ScriptsError(
                    f"{place}: a double quote opens a cell and never closes. Close it, and write "
                    'a quote inside a cell as "".'
                ) from error
            else:
                last = f" to {start + len(taken) - 1}" if len(taken) > 1 else ""
                yield Skipped(place + last, 'A quote is out of place. Inside a cell, write "".')
                continue
        if _extent(cells):
            yield place, cells


def _find_header(head: Sequence[str], wanted: Columns) -> _Header | None:
    found = (_header_with(separator, head, wanted) for separator in _SEPARATORS)
    return max(filter(None, found), key=lambda header: header[:3], default=None)


def _header_with(separator: str, head: Sequence[str], wanted: Columns) -> _Header | None:
    """The widest row that names the text column, or else the first that is as wide as most."""
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    rows: dict[int, list[str]] = {}
    line = 0
    try:
        for cells in reader:
            if _extent(cells) and not head[line].startswith("sep="):
                rows[line] = cells
            line = reader.line_num
    except csv.Error:
        pass  # Reading the rows reports it, with its line.
    if not rows:
        return None
    extents = Counter(map(_extent, rows.values()))
    usual = max(extents, key=lambda extent: (extents[extent], extent))
    first = next(line for line, cells in rows.items() if _extent(cells) >= usual)
    named = [line for line, cells in rows.items() if _names_text(cells, wanted)]
    sure = [line for line in named if (wanted.text or "text") in map(plain, rows[line])]

    def rank(line: int) -> tuple[int, bool, bool]:
        # A title is narrower than the header, and a row with a value such as "review" comes later.
        # Details such as "Exported,May" can be as wide, and then a blank line ends them.
        tops = usual <= 2 and line in named and line - 1 not in rows
        return _extent(rows[line]), line in sure, tops

    line = max(
        sorted([*named, first] if _is_names(rows[first]) else named), key=rank, default=first
    )
    cells = rows[line]
    if line not in named and not _is_names(cells):
        return None
    if len(cells) == 1:
        return _Header(line in sure, 0, line in named, line, _NO_SEPARATOR, False)
    fitting = sum(len(row) == len(cells) for below, row in rows.items() if below > line)
    spaced = separator + " " in head[line]
    return _Header(line in sure, fitting, line in named, line, separator, spaced)


def _names_text(cells: Sequence[str], wanted: Columns) -> bool:
    names = set(map(plain, cells))
    if wanted.text:
        return wanted.text in names
    return bool(names & TEXT_NAMES) and _is_names(cells)


def _is_names(cells: Sequence[str]) -> bool:
    """Whether a row can be a header. One that holds a sentence is a story."""
    return not any(
        len(cell.split()) > (2 if cell.rstrip('"” ').endswith((".", "!")) else 15) for cell in cells
    )


def _extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _names(cells: Sequence[str]) -> list[str]:
    """Distinct names for the columns: a blank or repeated one gets its number."""
    names: dict[str, str] = {}
    for number, cell in enumerate(cells[: _extent(cells)], 1):
        name = cell.strip() or f"column_{number}"
        while plain(name) in names:
            name = f"{name}_{number}"
        names[plain(name)] = name
    return list(names.values())
