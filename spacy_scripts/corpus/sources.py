"""The files of an input, opened as bytes or as lines, whether compressed or not."""

import gzip
import io
import os
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from ..errors import ScriptsError
from .encodings import detect_encoding
from .story import MAX_CHARACTERS

FORMATS = {
    ".txt": "text",
    ".text": "text",
    ".md": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
    ".spacy": "docbin",
}
MAX_LINE = 8 * MAX_CHARACTERS  # Room for JSON's six-character escapes, and for other columns.

_GZIP = b"\x1f\x8b"
_OFFICE_AND_PDF = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")


def format_of(path: Path) -> str | None:
    """The format that a file's extension stands for, behind any `.gz`."""
    return FORMATS.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def walk(folder: Path) -> Iterator[Path]:
    """Every file under `folder` that is not hidden, in an order that is the same everywhere."""
    for name in sorted(os.listdir(folder)):  # noqa: PTH208 (names are far smaller than Paths)
        path = folder / name
        if name.startswith((".", "~$")) or name == "__MACOSX":
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link upwards never ends.
            yield from walk(path)


class Source:
    """A file that can be read more than once. A pipe, or `-`, is copied to disk for that."""

    def __init__(self, path: Path, name: str, encoding: str | None = None) -> None:
        self.path, self.encoding = path, encoding
        self.name = _printable("stdin" if name == "-" else name.removesuffix(".gz"))
        self.place = _printable("standard input" if str(path) == "-" else str(path))
        self._copy: IO[bytes] | None = None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed. Any failure to read them is a `ScriptsError`."""
        try:
            with self._raw() as raw:
                stream: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == _GZIP else raw
                yield stream
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise ScriptsError(
                f"{self.place} is cut short or damaged ({error}). Copy or compress it again."
            ) from error
        except OSError as error:
            raise ScriptsError(f"Cannot read {self.place}: {error.strerror}.") from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The characters, with every kind of line end as a line feed."""
        with self.open() as stream:
            if stream.read(8).startswith(_OFFICE_AND_PDF):
                raise ScriptsError(f"{self.place} is not plain text. Save it as UTF-8 text or CSV.")
            stream.seek(0)
            self.encoding = self.encoding or detect_encoding(stream, self.place)
            stream.seek(0)
            try:
                yield io.TextIOWrapper(stream, self.encoding)
            except UnicodeError as error:
                raise ScriptsError(
                    f"{self.place} is not text in {self.encoding}. Save it as UTF-8, or name its "
                    "--encoding."
                ) from error

    def lines(self) -> Iterator[str]:
        """The lines with their ends. A NUL becomes a space, and a byte-order mark is removed."""
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE:
                    raise ScriptsError(
                        f"{self.place}, line {number} has over {MAX_LINE:,} characters. Put each "
                        "story on a line of its own."
                    )
                yield line.removeprefix("\ufeff").replace("\0", " ")

    def is_redirected_from(self, path: Path) -> bool:
        """Whether standard input is the file at `path`."""
        try:
            return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        except (OSError, ValueError):
            return False

    def _raw(self) -> io.BufferedReader:
        piped = str(self.path) == "-"
        if not (piped or self.path.is_fifo()):
            return self.path.open("rb")
        if self._copy is None:
            self._copy = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._copy.close)
            with nullcontext(sys.stdin.buffer) if piped else self.path.open("rb") as pipe:
                shutil.copyfileobj(pipe, self._copy)
        self._copy.seek(0)
        return open(self._copy.fileno(), "rb", closefd=False)


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
