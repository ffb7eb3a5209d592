"""Rows as JSON Lines, CSV or TSV, and the checks that come before any output is written."""

import csv
import gzip
import io
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..errors import ScriptsError
from .reader import Corpus

Row = Mapping[str, Any]

_EXTENSIONS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "tsv", ".xes": "xes"}
_WELL_KNOWN = frozenset(
    ".json .jsonl .ndjson .csv .tsv .spacy .md .txt .html .htm .yml .yaml .npz .xml .gz .zip "
    ".pdf .png .svg .jpg .xlsx .xls .docx .parquet .xes".split()
)
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)
_FORMULA = re.compile(r"(?![+-][\d.,]*(?:[eE][+-]?\d+)?%?\Z)(?:\s*[=+\-@]|[\t\r])")


class Table(NamedTuple):
    """How rows become bytes. Pieces that `encode` gives can be joined in any grouping."""

    format: str
    columns: Sequence[str]

    def header(self) -> bytes:
        """What stands before the first row."""
        if self.format == "jsonl":
            return b""
        # Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
        return "\ufeff".encode() + self.encode([{name: name for name in self.columns}])

    def encode(self, rows: Iterable[Row]) -> bytes:
        """The rows, each with every column."""
        if self.format == "jsonl":
            full = ({name: row.get(name) for name in self.columns} for row in rows)
            return "".join(f"{_json(row)}\n" for row in full).encode()
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t" if self.format == "tsv" else ",")
        writer.writerows([_cell(row.get(name)) for name in self.columns] for row in rows)
        return text.getvalue().encode()


def output_format(output: str | Path) -> str:
    """The format that an output's name asks for. "docbins" is a folder, named with a last slash."""
    if _names_folder(output):
        return "docbins"
    name = Path(output).name.lower()
    if name.endswith(".spacy"):
        return "docbin"
    if name.endswith(".parquet"):
        return "parquet"
    if format := _EXTENSIONS.get(Path(name.removesuffix(".gz")).suffix):
        return format
    raise ScriptsError(
        f"Cannot tell what to write to '{output}'. End the name with .jsonl, .csv, .tsv or .xes "
        "(and .gz if you like), with .parquet or .spacy, or with / for a folder of DocBins."
    )


def check_extension(output: str | Path | None, *own: str) -> None:
    """Refuse a name that promises a well-known format other than the one that will be written."""
    if output is not None and Path(output).suffix.lower() in _WELL_KNOWN.difference(own):
        raise ScriptsError(f"'{output}' names a format that this is not. End it with {own[0]}.")


def check_output(name: str | Path, corpus: Corpus, *others: str | Path | None) -> None:
    """Refuse an output that would replace an input, a device, or a folder with files in it."""
    output, folder = Path(name), _names_folder(name)
    if str(name) == "-":
        raise ScriptsError("This cannot go to standard output. Name a file to write.")
    if corpus.holds(output):
        raise ScriptsError(f"Writing {output} would change the input. Write somewhere else.")
    for other in map(Path, filter(None, others)):
        if other.exists() and output.resolve().is_relative_to(other.resolve()):
            raise ScriptsError(f"Writing {output} would change {other}. Write somewhere else.")
    if not output.exists():
        return
    if folder and (not output.is_dir() or any(output.iterdir())):
        raise ScriptsError(f"{output} is not an empty folder. Remove it, or name another.")
    if not folder and not output.is_file():
        raise ScriptsError(f"{output} is a folder or a device. Name a file to write.")


def write_pieces(stream: IO[bytes], pieces: Iterable[bytes], *, compress: bool = False) -> None:
    """Write the pieces in order. The same pieces always give the same bytes."""
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) if compress else nullcontext(stream) as out:
        for piece in pieces:
            out.write(piece)
        out.flush()


def _names_folder(output: str | Path) -> bool:
    return str(output).endswith(("/", os.sep))


def _json(value: object) -> str:
    text = _ENCODER.encode(value)
    for end in "\x85\u2028\u2029":  # JSON allows these, but many readers end a line at them.
        text = text.replace(end, f"\\u{ord(end):04x}")
    return text


def _cell(value: object) -> object:
    if isinstance(value, list | tuple | dict):
        return _json(value) if value else ""
    if isinstance(value, str):
        value = value.replace("\0", " ")
        return f"'{value}" if _FORMULA.match(value) else value
    return value
