"""JSON: an array of records, or a record on each line. A record is an object or a bare string."""

import json
import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..errors import ScriptsError
from .columns import Columns, Row, plain, stories_in
from .sources import MAX_LINE, Source
from .story import Record, Skipped

MAX_DOCUMENT = 200_000_000
"""The most characters of JSON that is not in lines, and so is held in memory whole."""
_HEAD_LINES = 5
_UNREADABLE = "It holds a number too long, or values nested too deeply."


def read_json(source: Source, wanted: Columns) -> Iterator[Record]:
    """The stories of a JSON or JSON Lines file."""
    rows = _document(source, wanted) if _is_document(source) else _lines(source)
    return stories_in(rows, wanted, source)


def _is_document(source: Source) -> bool:
    """Whether the file is one JSON value: an array, an indented object, or a single line."""
    with source.text() as text:
        lines = filter(str.strip, iter(lambda: text.readline(MAX_LINE + 1), ""))
        head = [line.strip() for line in islice(lines, _HEAD_LINES)]
    if "[" in head:  # Also below a comment, where the array's lines must not pass for records.
        return True
    first = head[0] if head else ""
    is_whole = len(head) == 1 and first.startswith("{")
    return is_whole or first.startswith("[") or first.endswith(("{", "[", ","))


def _document(source: Source, wanted: Columns) -> Iterator[Row | Skipped]:
    with source.text() as text:
        data = text.read(MAX_DOCUMENT + 1)
    remedy = "Give an array of records, or JSON Lines: one record on each line."
    if len(data) > MAX_DOCUMENT:
        raise ScriptsError(f"{source.place} has over {MAX_DOCUMENT:,} characters. Give JSON Lines.")
    try:
        value = _DECODER.decode(data)
    except json.JSONDecodeError as error:
        raise ScriptsError(
            f"{source.place}, line {error.lineno}: {_why(error)} {remedy}"
        ) from error
    except (ValueError, RecursionError) as error:
        raise ScriptsError(f"{source.place}: {_UNREADABLE} {remedy}") from error
    for number, record in enumerate(_records(value, wanted), 1):
        yield _row(f"{source.place}, record {number}", record)


def _records(value: Any, wanted: Columns) -> list:
    """An array itself, the array in a wrapper such as {"reviews": [...]}, or a single record."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or (wanted.text or "text") in map(plain, value):
        return [value]
    arrays = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    return arrays[0] if len(arrays) == 1 else [value]


def _lines(source: Source) -> Iterator[Row | Skipped]:
    for number, line in enumerate(source.lines(), 1):
        place = f"{source.place}, line {number}"
        if not line.strip():
            continue
        try:
            yield _row(place, _DECODER.decode(line.rstrip()))
        except json.JSONDecodeError as error:
            yield Skipped(place, _why(error))
        except (ValueError, RecursionError):
            yield Skipped(place, _UNREADABLE)


def _row(place: str, value: Any) -> Row | Skipped:
    if not isinstance(value, dict | str):
        return Skipped(place, "This is not a JSON object.")
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        return Skipped(place, "It holds half of a surrogate pair, as of an emoji cut in two.")
    return Row(place, value if isinstance(value, dict) else {"text": value})


def _why(error: json.JSONDecodeError) -> str:
    return f"This is not JSON ({error.msg}: column {error.colno})."


def _finite(number: str) -> float | None:
    """NaN and infinity become null, since what we write must be JSON again."""
    value = float(number)
    return value if math.isfinite(value) else None


def _integer(digits: str) -> int | str:
    """A number over 64 bits stays text, since a DocBin cannot hold it."""
    value = int(digits)
    return value if -(2**63) <= value < 2**64 else digits


_DECODER = json.JSONDecoder(
    parse_float=_finite, parse_int=_integer, parse_constant=_finite, strict=False
)
