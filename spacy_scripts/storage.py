"""Saved models: one versioned zip of JSON and arrays, written atomically, with no pickle."""

import io
import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .errors import ScriptsError

DATA = Path(__file__).parent / "data"
FORMAT_VERSION = 1

Meta = dict[str, Any]
Arrays = dict[str, np.ndarray]


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` only if the block ends without an error."""
    path = Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def pack(kind: str, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """The bytes of a model. `kind` says what it is, in words that suit an error message."""
    header = json.dumps({"kind": kind, "version": FORMAT_VERSION, "meta": meta}).encode()
    buffer = io.BytesIO()
    members: dict[str, Any] = {"__header__": np.frombuffer(header, np.uint8), **arrays}
    np.savez_compressed(buffer, **members)
    return buffer.getvalue()


def unpack(kind: str, data: bytes, source: str = "The data") -> tuple[Meta, Arrays]:
    """What `pack` was given. Anything else is an error that names `source`."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as members:
            arrays = {name: members[name] for name in members.files}
        header = json.loads(arrays.pop("__header__").tobytes())
        found, newer, meta = header["kind"], header["version"] > FORMAT_VERSION, header["meta"]
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, RuntimeError,
            ValueError, TypeError, AttributeError) as error:  # fmt: skip
        raise ScriptsError(
            f"{source} is not a spacy-scripts {kind}, or it is cut short or damaged. "
            "Copy it again from where it was saved, or train it again."
        ) from error
    if newer:
        raise ScriptsError(
            f"{source} has format {header['version']}, and this spacy-scripts reads up to format "
            f"{FORMAT_VERSION}. Upgrade spacy-scripts to open it."
        )
    if found != kind:
        raise ScriptsError(f"{source} holds a model of kind '{found}'. Give one of kind '{kind}'.")
    return meta, arrays


def save(
    path: str | Path, kind: str, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write a model, whole or not at all."""
    with atomic(path) as draft:
        draft.write_bytes(pack(kind, meta, arrays))


def read(path: str | Path) -> bytes:
    """The bytes of a saved model."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise ScriptsError(
            f"Cannot read the model at {path}: {error.strerror}. Check the path."
        ) from error


def load(path: str | Path, kind: str) -> tuple[Meta, Arrays]:
    """Read a model that `save` wrote."""
    return unpack(kind, read(path), str(path))
