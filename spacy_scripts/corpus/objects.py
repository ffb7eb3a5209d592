"""Stories that are Python values already: a list, a DataFrame, or the rows of a Parquet file."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

import numpy as np

from ..errors import ScriptsError
from .columns import ID_NAMES, Columns, Row, plain, stories_in
from .sources import Source
from .story import Record, Skipped


def records_of(stories: Any, wanted: Columns) -> list[Any]:
    """The items of an iterable, or a DataFrame's or Series's rows, each with an id.

    Where there is no column of ids, it is the index in pandas, and else the position from 0.
    """
    if isinstance(stories, Mapping | bytes) or not hasattr(stories, "__iter__"):
        raise ScriptsError(
            f"The stories are a {type(stories).__name__}. Give a path, a list of strings or of "
            "dicts, or a DataFrame."
        )
    ids: Iterable[object] | None = None
    if hasattr(stories, "iloc"):
        table = stories.to_frame("text") if stories.ndim == 1 else stories
        ids = table.index.tolist()
        stories = table.astype(object).where(table.notna(), None).to_dict("records")
    elif hasattr(stories, "to_dicts"):  # Polars
        stories = stories.to_dicts()
    records = [{"text": item} if isinstance(item, str | None) else item for item in stories]
    for number, (label, record) in enumerate(zip(ids or range(len(records)), records, strict=True)):
        if isinstance(record, Mapping) and not wanted.id:
            has_id = any(plain(str(name)) in ID_NAMES for name in record)
            records[number] = record if has_id else {"id": label, **record}
    return records


def read_objects(records: Iterable[Any], wanted: Columns, source: Source) -> Iterator[Record]:
    """The story in each record. A missing text is an empty story, as it is in a CSV file."""
    rows = (_row(f"{source.place}, record {n}", record) for n, record in enumerate(records, 1))
    return stories_in(rows, wanted, source, null_is_blank=True)


def _row(place: str, record: object) -> Row | Skipped:
    if not isinstance(record, Mapping):
        return Skipped(place, f"This is a {type(record).__name__}, not a string or a dict.")
    try:
        return Row(place, _plain_value(record))
    except UnicodeEncodeError:
        return Skipped(place, "It holds half of a surrogate pair, as of an emoji cut in two.")


def _plain_value(value: Any) -> Any:
    """A value as JSON and a DocBin can hold it."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain_value(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain_value, value))
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if value is None or isinstance(value, int) and abs(value) < 2**63:
        return value
    return str(value).encode().decode()
