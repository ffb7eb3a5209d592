"""`extract`: the events or frames of a corpus, as rows or as annotated Docs."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

import srsly
from spacy.tokens import Doc

from .. import storage
from ..corpus import docbin, xes
from ..corpus.dataframes import Rows
from ..corpus.parquet import ParquetTable
from ..corpus.rows import ROWS, Layout
from ..corpus.writers import Table, output_format, write_pieces
from ..errors import ScriptsError
from ..jobs import shards
from ..jobs.checkpoints import job_folder
from ..jobs.job import Job
from .plan import Location, Plan, Stories

_ONE_DOCBIN = 50_000_000
"""The most characters for a single DocBin, which spaCy builds and reads whole, in memory."""
_DOCBIN_IN_FOLDER = 2_000_000
"""The bytes at which a folder's DocBin ends: some 200 stories."""


class Extracted(NamedTuple):
    """How much `extract` read and found."""

    stories: int
    rows: int
    without_rows: int
    """The stories in which nothing was found."""


def extract(
    stories: Stories,
    output: Location | IO[bytes] | None = None,
    *,
    script: Location | None = None,
    rows: str = "events",
    frames: bool = False,
    surprisal: bool = False,
    model: Location | None = None,
    job: Job | None = None,
) -> Extracted | Rows[dict[str, Any]]:
    """Write a row for each PLE; with `rows="all"` for each event; with "frames" for each frame.

    The name of `output` gives the format: .jsonl, .csv, .tsv or .xes, each with an optional .gz;
    .parquet; .spacy for a DocBin; or a last slash for a folder of DocBins. A binary stream gets
    JSON Lines. With no `output` the rows are returned, and `to_pandas()` makes a DataFrame of them.
    `surprisal` uses the script's bundled predictor, and `model` one that `train` saved.
    """
    if rows not in ROWS:
        raise ScriptsError(f"Rows are 'events', 'all' or 'frames', not '{rows}'.")
    name = output if isinstance(output, str | Path) else None
    format = "jsonl" if name is None else output_format(name)
    if format == "xes" and (rows == "frames" or frames or surprisal or model):
        raise ScriptsError("An XES log holds only steps. Write frames and surprisal as .csv.")
    frames, surprisal = frames or rows == "frames", surprisal or bool(model)
    options = {"events": rows != "frames" or surprisal, "frames": frames, "surprisal": surprisal}
    plan = Plan.of(stories, job, name, script=script, model=model, many=False, **options)
    if format == "docbin" and plan.survey.characters > _ONE_DOCBIN:
        raise ScriptsError(
            f"One DocBin takes up to {_ONE_DOCBIN:,} characters. End the output's name with / to "
            "write a folder of them."
        )
    if format == "xes" and name is not None:
        return _write_log(plan, Path(name))
    layout = Layout.of(rows, plan.survey.columns, frames=frames, surprisal=surprisal)
    parquet = ParquetTable(layout, plan.corpus) if format == "parquet" else None
    encoded_as = "jsonl" if parquet else format
    table = None if format.startswith("docbin") else Table(encoded_as, layout.columns)
    total = Extracted(0, 0, 0)

    def counted(result: bytes) -> bytes:
        nonlocal total
        count, data = srsly.msgpack_loads(result)
        read, found, without = total
        total = Extracted(read + 1, found + count, without + (not count))
        return data

    with plan.run(EncodePiece(layout, table)) as results:
        pieces = map(counted, results)
        if output is None:
            lines = (line for piece in pieces for line in piece.splitlines())
            return Rows(layout.columns, map(json.loads, lines))
        if name and parquet:
            with storage.atomic(name, job_folder(Path(name))) as draft, draft.open("wb") as file:
                parquet.write(file, pieces)
        elif isinstance(output, str | Path):
            _write(Path(output), format, chain([table.header()], pieces) if table else pieces)
        else:
            write_pieces(output, pieces)
    return total


@dataclass(frozen=True)
class EncodePiece:
    """Packs a Doc's number of rows with its part of a table, or of a DocBin if there is none."""

    layout: Layout
    table: Table | None

    def __call__(self, doc: Doc) -> bytes:
        data = self.table.encode(self.layout.rows(doc)) if self.table else docbin.to_bytes(doc)
        return srsly.msgpack_dumps((len(self.layout.found(doc)), data))


def _write_log(plan: Plan, output: Path) -> Extracted:
    log = xes.Log()
    with plan.run(xes.traces_of) as results:
        _write(output, "xes", log.pieces(results))
    return Extracted(len(log.sizes), sum(log.sizes), log.sizes.count(0))


def _write(output: Path, format: str, pieces: Iterable[bytes]) -> None:
    drafts = job_folder(output)  # A draft beside the output would stay there after a kill.
    if format != "docbins":
        with storage.atomic(output, drafts) as draft, draft.open("wb") as file:
            whole = [docbin.joined(pieces)] if format == "docbin" else pieces
            write_pieces(file, whole, compress=output.suffix.lower() == ".gz")
        return
    folder = drafts / "docbins"
    for number, group in enumerate(shards.cut(pieces, _DOCBIN_IN_FOLDER, len)):
        storage.write(folder / f"{number:06}.spacy", docbin.joined(group))
    if output.exists():
        shutil.copymode(output, folder)
        output.resolve().rmdir()
    folder.replace(output.resolve())
