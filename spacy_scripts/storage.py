"""Saved models: one versioned zip of JSON and arrays, written atomically, with no pickle."""

import io
import json
import os
import shutil
import uuid
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .errors import ScriptsError

DATA = Path(__file__).parent / "data"
FORMAT_VERSION = 1

Meta = dict[str, Any]
Arrays = dict[str, np.ndarray]
Model = TypeVar("Model")

# A model may unpack to this many bytes, or to this many times its size if that is more. Both are
# set by judgement: the large shipped models unpack to between 1.2 and 3.1 times their size.
_ALWAYS_UNPACKED = 2**27
_MAX_COMPRESSION = 20


@contextmanager
def atomic(path: str | Path, drafts: Path | None = None) -> Iterator[Path]:
    """A temporary path that takes the place of `path` only if the block ends without an error.

    It lies in the folder `drafts`, or else beside `path`. A replaced file keeps its permissions.
    """
    path = Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = (drafts or path.parent) / f".{uuid.uuid4().hex}.part"
    try:
        if path.exists():
            draft.touch(0o600)  # The old file may be private.
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write(path: str | Path, data: bytes | str) -> None:
    """Write a file, whole or not at all. Text is written as UTF-8."""
    with atomic(path) as draft:
        draft.write_bytes(data.encode() if isinstance(data, str) else data)


def pack(kind: str, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """The bytes of a model. `kind` says what it is, in words that suit an error message."""
    header = {"kind": kind, "version": FORMAT_VERSION, "meta": meta, "arrays": list(arrays)}
    members: dict[str, Any] = {"__header__": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    members.update(arrays)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **members)
    return buffer.getvalue()


def save(
    path: str | Path, kind: str, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write a model, whole or not at all."""
    write(path, pack(kind, meta, arrays))


def restore(
    saved: bytes | str | Path,
    kind: str,
    build: Callable[[Meta, Arrays], Model],
    source: str = "The data",
) -> Model:
    """What `build` makes of a model's bytes or file. Any damage to it is a `ScriptsError`.

    The error names the file, or calls the bytes `source`.
    """
    source = source if isinstance(saved, bytes) else str(saved)
    try:
        return build(*_unpack(saved if isinstance(saved, bytes) else read(saved), kind, source))
    except (ScriptsError, ImportError):
        raise
    except Exception as error:  # A missing or wrong part surfaces as any kind of error.
        raise ScriptsError(
            f"{source} is not a spacy-scripts {kind}, or it is cut short or damaged. "
            "Copy it again from where it was saved, or train it again."
        ) from error


def load(path: str | Path, kind: str) -> tuple[Meta, Arrays]:
    """The parts of a model that ships with the package. A user's model needs `restore`."""
    return restore(path, kind, lambda meta, arrays: (meta, arrays))


def read(path: str | Path) -> bytes:
    """The bytes of a saved model."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise ScriptsError(
            f"Cannot read the model at {path}: {error.strerror}. Check the path."
        ) from error


def _unpack(data: bytes, kind: str, source: str) -> tuple[Meta, Arrays]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
    # zipfile stops at an entry's declared size only if the entry is stored or deflated.
    if any(entry.compress_type > zipfile.ZIP_DEFLATED for entry in entries):
        raise zipfile.BadZipFile("An entry has a compression that we never write.")
    size = sum(entry.file_size for entry in entries)
    if size > max(_ALWAYS_UNPACKED, _MAX_COMPRESSION * len(data)):
        raise ScriptsError(
            f"{source} would unpack to {size / 1e6:,.0f} MB, far more than a spacy-scripts {kind} "
            "of its size. Check that it is the right file."
        )
    with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as members:
        header = json.loads(members["__header__"].tobytes())
        if header["version"] > FORMAT_VERSION:
            raise ScriptsError(
                f"{source} has format {header['version']}, and this spacy-scripts reads up to "
                f"format {FORMAT_VERSION}. Upgrade spacy-scripts to open it."
            )
        if header["kind"] != kind:
            raise ScriptsError(
                f"{source} holds a model of kind '{header['kind']}'. Give one of kind '{kind}'."
            )
        names = header.get("arrays", members.files)  # Release 0.1.0 did not list them.
        return header["meta"], {name: members[name] for name in names if name != "__header__"}
