"""Excel workbooks. openpyxl reads a sheet, which is then taken as a CSV file would be."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime, time
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from ..errors import ScriptsError
from .columns import PROSE_WORDS, SAMPLE, Columns, mean_words, plain
from .sources import Source
from .story import Record, Story
from .tables import read_lines


def read_workbook(source: Source, wanted: Columns, sheet: str | None) -> Iterator[Record]:
    """The stories of the named sheet, or else of the only visible one that has any."""
    with source.open() as stream:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # They are about styles and what it could not save.
                workbook = load_workbook(stream, read_only=True, data_only=True)
            with closing(workbook):
                sheets = [own for own in workbook.worksheets if _is_meant(own, sheet)]
                if len(sheets) > 1:
                    sheets = [own for own in sheets if _has_stories(own, wanted, source)]
                if len(sheets) != 1:
                    choices = ", ".join(f"'{own.title}'" for own in workbook.worksheets)
                    raise ScriptsError(
                        f"{source.place}: cannot tell which sheet holds the stories. Give --sheet "
                        f"one of: {choices}."
                    )
                yield from read_lines(_lines(sheets[0]), wanted, source)
        except (ScriptsError, MemoryError):
            raise
        except Exception as error:  # Damage surfaces as any kind of error of zip or XML.
            raise ScriptsError(
                f"{source.place} is not an Excel workbook, or it is damaged or has a password. "
                "Save it again as .xlsx."
            ) from error


def _is_meant(worksheet: Any, name: str | None) -> bool:
    return plain(worksheet.title) == plain(name) if name else worksheet.sheet_state == "visible"


def _has_stories(worksheet: Any, wanted: Columns, source: Source) -> bool:
    with suppress(ScriptsError):
        sample = islice(read_lines(_lines(worksheet), wanted, source), SAMPLE)
        return mean_words(one.text for one in sample if isinstance(one, Story)) >= PROSE_WORDS
    return False


def _lines(worksheet: Any) -> Iterator[str]:
    """A line of CSV for each row, so that a message's line is the sheet's row."""
    worksheet.reset_dimensions()  # Some programs write them wrongly.
    width = max(map(len, islice(worksheet.values, SAMPLE)), default=0)
    for row in worksheet.values:
        line = io.StringIO()
        cells = [*map(_text, row), *[""] * (width - len(row))]
        csv.writer(line, lineterminator="\n").writerow(cells)
        yield line.getvalue()


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    text = "" if value is None else unescape(str(value))
    return text.replace("\r\n", "\n").replace("\r", "\n")
