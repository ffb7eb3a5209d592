"""`extract`: the events or frames of a corpus, as rows or as annotated Docs."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import srsly
from spacy.tokens import Doc

from .. import storage
from ..corpus import docbin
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
    output: Location | IO[bytes],
    *,
    script: Location | None = None,
    rows: str = "events",
    frames: bool = False,
    surprisal: bool = False,
    model: Location | None = None,
    job: Job | None = None,
) -> Extracted:
    """Write a row for each PLE; with `rows="all"` for each event; with "frames" for each frame.

    The name of `output` gives the format: .jsonl, .csv or .tsv, each with an optional .gz; .spacy
    for a DocBin; or a last slash for a folder of DocBins. A binary stream gets JSON Lines.
    `surprisal` uses the script's bundled predictor, and `model` one that `train` saved.
    """
    if rows not in ROWS:
        raise ScriptsError(f"Rows are 'events', 'all' or 'frames', not '{rows}'.")
    name = output if isinstance(output, str | Path) else None
    format = "jsonl" if name is None else output_format(name)
    frames, surprisal = frames or rows == "frames", surprisal or bool(model)
    options = {"events": rows != "frames" or surprisal, "frames": frames, "surprisal": surprisal}
    plan = Plan.of(stories, job, name, script=script, model=model, many=False, **options)
    if format == "docbin" and plan.survey.characters > _ONE_DOCBIN:
        raise ScriptsError(
            f"One DocBin takes up to {_ONE_DOCBIN:,} characters. End the output's name with / to "
            "write a folder of them."
        )
    layout = Layout.of(rows, plan.survey.columns, frames=frames, surprisal=surprisal)
    table = None if format.startswith("docbin") else Table(format, layout.columns)
    total = Extracted(0, 0, 0)

    def counted(result: bytes) -> bytes:
        nonlocal total
        count, data = srsly.msgpack_loads(result)
        read, found, without = total
        total = Extracted(read + 1, found + count, without + (not count))
        return data

    with plan.run(EncodePiece(layout, table)) as results:
        pieces = map(counted, results)
        if isinstance(output, str | Path):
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
