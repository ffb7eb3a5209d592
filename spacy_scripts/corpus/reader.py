"""A user's corpus: files, standard input or a table in memory, as a stream of stories."""

import hashlib
import os
import random
import re
from collections.abc import Iterable, Iterator
from heapq import heappush, heappushpop
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from ..errors import ScriptsError, did_you_mean
from .columns import Columns, plain
from .docbin import read_docbin
from .jsonl import read_json
from .language import foreign_language
from .markup import remove_markup
from .objects import read_objects, records_of
from .parquet import read_parquet
from .sources import FORMATS, Source, format_of, walk
from .story import MAX_CHARACTERS, Record, Skipped, content
from .tables import read_lines, starts_like_table
from .texts import SPLITS, read_text

_READABLE = (
    "Stories are read from .txt, .md, .json(l), .csv, .tsv, .xlsx, .parquet and .spacy files, "
    "gzipped or not."
)
_JSON_START = re.compile(r'\s*(\{|\[\s*[{"])')
_SAMPLE, _LONGEST_SAMPLED = 1000, 20_000  # Stories and characters. They bound the memory.


class Survey(NamedTuple):
    """What one quick pass over a corpus tells, before any of it is parsed."""

    records: int
    characters: int
    columns: tuple[str, ...]
    parsed: bool
    labelled: bool
    digest: str
    """Changes with any id, text, column or annotation, but not with how the files are saved."""
    texts: tuple[str, ...] = ()
    """A seeded sample of the stories that are not long, in which to look for boilerplate."""


class Corpus:
    """Yields a `Story` for each text, and a `Skipped` for each broken record, in a fixed order.

    `path` is a file, a folder, or "-" for standard input. It may also be the stories themselves: a
    DataFrame, or a list of strings or of dicts. The options are for what cannot be told from the
    input. A fault that spoils a whole file raises `ScriptsError`.
    """

    def __init__(
        self,
        path: str | Path | Iterable[Any],
        *,
        text_column: str | None = None,
        id_column: str | None = None,
        format: str | None = None,
        split: str = "files",
        encoding: str | None = None,
        sheet: str | None = None,
    ) -> None:
        for option, value, valid in ("format", format, FORMATS.values()), ("split", split, SPLITS):
            if value is not None and value not in valid:
                raise ScriptsError(f"There is no {option} '{value}'. {did_you_mean(value, valid)}")
        try:
            "a".encode(encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise ScriptsError(f"There is no encoding '{encoding}'. Try 'cp1252'.") from error
        self.format, self.split, self.encoding, self.sheet = format, split, encoding, sheet
        self.columns = Columns(text_column and plain(text_column), id_column and plain(id_column))
        self._records: list[Any] | None = None
        if not isinstance(path, str | os.PathLike):
            self._records, path = records_of(path, self.columns), "stories"
        elif str(path) != "-" and not (str(path) and os.path.exists(path)):  # noqa: PTH110
            raise ScriptsError(f"There is no file or folder '{str(path)[:200]}'. Check the path.")
        self.path = Path(path)
        self._source = Source(self.path, self.path.name, encoding)

    def __iter__(self) -> Iterator[Record]:
        if self._records is not None:
            yield from map(_checked, read_objects(self._records, self.columns, self._source))
            return
        if not self.path.is_dir():
            yield from self._read(self._source, self.format or self._format_of_file())
            return
        for path in walk(self.path):
            source = Source(path, path.relative_to(self.path).as_posix(), self.encoding)
            format = self.format or format_of(path)
            if format is None or not path.is_file():
                yield Skipped(source.place, f"This file was not read. {_READABLE}")
            else:
                yield from self._read(source, format)

    def holds(self, path: Path) -> bool:
        """Whether writing to `path` would change this corpus."""
        if self._records is not None:
            return False
        if str(self.path) == "-":
            return self._source.is_redirected_from(path)
        if path.resolve().is_relative_to(self.path.resolve()):
            return True
        files = walk(self.path) if self.path.is_dir() else [self.path]
        return path.exists() and any(file.exists() and path.samefile(file) for file in files)

    def survey(self, progress: bool = False) -> Survey:
        """Read everything once. It is an error if there is no story."""
        digest = hashlib.sha256()
        columns: dict[str, object] = {}
        records = characters = 0
        parsed = labelled = True
        first_skipped = None
        sample: list[tuple[float, str]] = []
        draw = random.Random(0).random
        for record in tqdm(self, "Checking", leave=False, disable=not progress, delay=1):
            records += 1
            digest.update(content(record))
            if isinstance(record, Skipped):
                first_skipped = first_skipped or record
                continue
            columns |= record.columns
            characters += len(record.text.strip())
            parsed &= record.parsed or not record.text
            labelled &= record.labelled or not record.text
            if len(record.text) <= _LONGEST_SAMPLED:
                (heappush if len(sample) < _SAMPLE else heappushpop)(sample, (draw(), record.text))
        if not characters:
            hint = first_skipped or "Check that it is the right input."
            raise ScriptsError(f"{self._source.place} holds no story. {hint}")
        texts = tuple(text for _, text in sample)
        return Survey(
            records, characters, tuple(columns), parsed, labelled, digest.hexdigest(), texts
        )

    def as_surveyed(self, survey: Survey) -> Iterator[Record]:
        """The records, and then an error if they are no longer what `survey` saw."""
        digest = hashlib.sha256()
        for record in self:
            digest.update(content(record))
            yield record
        if digest.hexdigest() != survey.digest:
            raise ScriptsError(
                f"{self._source.place} changed while it was read. Leave it alone during a job."
            )

    def _read(self, source: Source, format: str) -> Iterator[Record]:
        records: Iterable[Record]
        if format == "docbin":
            records = read_docbin(source)
        elif format == "text":
            records = read_text(source, self.split)
        elif format in ("json", "jsonl"):
            records = read_json(source, self.columns)
        elif format == "parquet":
            records = read_parquet(source, self.columns)
        elif format == "xlsx":
            from .workbooks import read_workbook  # openpyxl is slow to import.

            records = read_workbook(source, self.columns, self.sheet)
        else:
            records = read_lines(source.lines(), self.columns, source)
        return map(_checked, records)

    def _format_of_file(self) -> str:
        if format := format_of(self.path):
            return format
        if Path(self._source.name).suffix:
            raise ScriptsError(
                f"Cannot tell the format of {self._source.place}. {_READABLE} Save it as one of "
                "these, or give --format."
            )
        with self._source.open() as stream:
            if stream.read(2) == b"\x78\x9c":  # zlib
                return "docbin"
        with self._source.text() as text:
            if _JSON_START.match(text.read(4096)):
                return "jsonl"
        is_table = any(self.columns) or starts_like_table(self._source, self.columns)
        return "csv" if is_table else "text"


def _checked(story: Record) -> Record:
    if isinstance(story, Skipped):
        return story
    if len(story.text) > MAX_CHARACTERS:
        cause = (
            f"The story has over {MAX_CHARACTERS:,} characters. Divide it, or read a text file "
            "with --split paragraphs."
        )
        return Skipped(story.place, cause, story.id)
    if language := foreign_language(remove_markup(story.text)[0]):
        cause = f"The story is in {language}, and only English is read. Translate it."
        return Skipped(story.place, cause, story.id)
    # Parsers take these for words. A space in their place leaves every offset true.
    return story._replace(text=re.sub("[\0\xa0\u202f]", " ", story.text))
