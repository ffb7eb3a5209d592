"""CSV and TSV as spreadsheets and people write them."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain

from ..errors import ScriptsError
from .columns import SAMPLE, Columns, Row, plain, stories_in
from .headers import NO_SEPARATOR, extent, find_header, is_code
from .sources import MAX_LINE, Source
from .story import Record, Skipped

_HEAD_CHARACTERS = 2**20


def read_lines(lines: Iterator[str], wanted: Columns, source: Source) -> Iterator[Record]:
    """The stories of a table, whatever its separator and whatever title stands above it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    head = _head(lines)
    if not any(line.strip() for line in head):
        return iter(())
    header = find_header(head, wanted)
    if header is None:
        first = next(filter(str.strip, head)).strip()[:60]
        raise ScriptsError(
            f"{source.place} has no header row, or one that could be a story: '{first}'. Add one "
            "that calls the stories' column 'text', name that column with --text-column, or read "
            "each line as a story with --format text --split lines."
        )
    spaced = f"{header.separator} " in head[header.line]
    table = _Table(chain(head[header.line :], lines), header.separator, spaced)
    return stories_in(table.rows(source.place, header.line + 1), wanted, source, strip=True)


def starts_like_table(source: Source, wanted: Columns) -> bool:
    """Whether a file of unknown format starts like a table of stories."""
    header = find_header(_head(source.lines()), wanted)
    return header is not None and header.named and (header.fitting > 0 or header.line == 0)


class _Table:
    """Reads rows from lines, and can go back over those that a stray quote has swallowed."""

    def __init__(self, lines: Iterator[str], separator: str, spaced: bool) -> None:
        self._lines, self._separator, self._spaced = lines, separator, spaced
        self._taken: list[str] = []
        self._put_back: deque[str] = deque()
        self._names: list[str] = []

    def rows(self, file: str, line: int) -> Iterator[Row | Skipped]:
        """The rows that are not blank, below the header at `line`."""
        while True:
            place = f"{file}, line {line}"
            try:
                cells = self._cells()
            except StopIteration:
                return
            except csv.Error as error:
                if "unexpected end" in str(error) or "limit" in str(error) or not self._names:
                    raise ScriptsError(
                        f"{place}: a double quote opens a cell and never closes. Close it, and "
                        'write a quote inside a cell as "".'
                    ) from error
                last = f" to {line + len(self._taken) - 1}" if len(self._taken) > 1 else ""
                yield Skipped(place + last, 'A quote is out of place. Inside a cell, write "".')
                cells = []
            line += len(self._taken)
            if not self._names:
                self._names = _names(cells)
            elif extent(cells):
                yield self._row(place, cells)

    def _cells(self) -> list[str]:
        """The next row. Many programs write tabs without quoting, so there a quote may be text."""
        self._taken = []
        reader = csv.reader(
            iter(self._take, ""),
            delimiter=self._separator,
            skipinitialspace=self._spaced,
            strict=True,
        )
        may_be_unquoted = self._separator in ("\t", NO_SEPARATOR)
        try:
            cells = next(reader)
            if not self._took_two_rows():
                return cells
            raise csv.Error("a quote joins two rows")
        except csv.Error:
            if not may_be_unquoted or not (len(self._taken) == 1 or self._took_two_rows()):
                raise
        self._put_back.extendleft(reversed(self._taken[1:]))
        del self._taken[1:]
        return self._split(self._taken[0])

    def _take(self) -> str:
        line = self._put_back.popleft() if self._put_back else next(self._lines, "")
        if line:
            self._taken.append(line)
        return line

    def _split(self, line: str) -> list[str]:
        return line.rstrip("\n").split(self._separator)

    def _took_two_rows(self) -> bool:
        """Whether a quoted cell runs from one whole row into another of the same form."""
        if len(self._taken) < 2 or len(self._names) < 2:
            return False
        rows = [self._split(line) for line in self._taken if line.strip()][:2]
        if [len(row) for row in rows] != [len(self._names)] * 2:
            return False
        first, second = ([is_code(cell) for cell in row] for row in rows)
        # Prose is full of commas, so there only ids or numbers show a row.
        return first == second and (self._separator == "\t" or any(first))

    def _row(self, place: str, cells: Sequence[str]) -> Row | Skipped:
        if extent(cells) <= len(self._names) <= len(cells):
            return Row(place, dict(zip(self._names, cells, strict=False)))
        return Skipped(
            place,
            f"The header has {len(self._names)} cells, and this row has {len(cells)}. A cell that "
            "holds the separator or a line break needs double quotes around it.",
        )


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) == 5 * SAMPLE or size > _HEAD_CHARACTERS:
            break
    return head


def _names(cells: Sequence[str]) -> list[str]:
    """Distinct names for the columns: a blank or repeated one gets its number."""
    names: dict[str, str] = {}
    for number, cell in enumerate(cells[: extent(cells)], 1):
        name = cell.strip() or f"column_{number}"
        while plain(name) in names:
            name = f"{name}_{number}"
        names[plain(name)] = name
    return list(names.values())
