"""Parquet, read and written by pyarrow a batch at a time."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from spacy.util import minibatch

from ..errors import ScriptsError
from .columns import Columns
from .dataframes import from_extra
from .objects import read_objects
from .rows import Layout
from .sources import Source
from .story import Record, Story

_BATCH = 10_000  # rows
_PANDAS_INDEX = "__index_level_"
_NUMBERS = {"surprisal": "float64", "probability": "float64", "negated": "bool", "happened": "bool"}
_FIRST_FIELDS = {
    "preps": ("prep", "participant"),
    "roles": ("role", "participant"),
    "conjuncts": ("slot",),
}
_BY_PYTHON_TYPES = {(int,): "int64", (bool,): "bool", (float,): "float64", (float, int): "float64"}


def read_parquet(source: Source, wanted: Columns) -> Iterator[Record]:
    """The story in each row."""
    parquet = from_extra("pyarrow.parquet", "Parquet")
    arrow = from_extra("pyarrow", "Parquet")
    with source.open() as stream:
        try:
            file = parquet.ParquetFile(stream)
            names = [name for name in file.schema_arrow.names if not name.startswith(_PANDAS_INDEX)]
            batches = file.iter_batches(_BATCH, columns=names)
            yield from read_objects((row for b in batches for row in b.to_pylist()), wanted, source)
        except (arrow.ArrowException, OSError) as error:
            raise ScriptsError(
                f"{source.place} is not Parquet, or it is cut short or damaged. Copy it again."
            ) from error


class ParquetTable:
    """The rows of `extract`, with a type for each column even where all its values are null."""

    def __init__(self, layout: Layout, records: Iterable[Record]) -> None:
        """An input column keeps its type if it holds only numbers or only truth values."""
        self._arrow = arrow = from_extra("pyarrow", "Parquet")
        seen: dict[str, set[type]] = defaultdict(set)
        for story in (record for record in records if isinstance(record, Story)):
            values = {layout.kept[name]: value for name, value in story.columns.items()}
            for name, value in (values | {"id": story.id}).items():
                seen[name].update(() if value is None else [type(value)])
        given = {
            name: _BY_PYTHON_TYPES.get(tuple(sorted(types, key=str)), "string")
            for name, types in seen.items()
        }
        self._texts = [name for name, alias in given.items() if alias == "string"]
        self._schema = arrow.schema(
            (name, arrow.type_for_alias(given[name]) if name in given else self._own_type(name))
            for name in layout.columns
        )

    def write(self, file: IO[bytes], pieces: Iterable[bytes]) -> None:
        """Write pieces of JSON Lines."""
        rows = (self._row(json.loads(line)) for piece in pieces for line in piece.splitlines())
        with from_extra("pyarrow.parquet", "Parquet").ParquetWriter(file, self._schema) as writer:
            for batch in minibatch(rows, _BATCH):
                writer.write_table(self._arrow.Table.from_pylist(batch, self._schema))

    def _own_type(self, name: str) -> Any:
        if name in _FIRST_FIELDS:
            fields = (*_FIRST_FIELDS[name], "text", "start", "end")
            return self._arrow.list_(self._arrow.struct([(f, self._own_type(f)) for f in fields]))
        is_offset = name.endswith(("start", "end"))
        return self._arrow.type_for_alias("int64" if is_offset else _NUMBERS.get(name, "string"))

    def _row(self, row: dict[str, Any]) -> Mapping[str, Any]:
        others = (name for name in self._texts if not isinstance(row[name], str | None))
        return row | {name: json.dumps(row[name], ensure_ascii=False) for name in others}
