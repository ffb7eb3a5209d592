"""spaCy's DocBin. A story's id and columns travel in `doc.user_data`, under those two keys."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .. import layers
from ..errors import ScriptsError
from . import markup
from .sources import Source
from .story import Story

MAX_BYTES = 2**31
"""The largest DocBin once unpacked, some 15 million words. spaCy holds all of one in memory."""


def read_docbin(source: Source) -> Iterator[Story]:
    """The stories of a DocBin, each with its annotations."""
    with source.open() as stream:
        data = stream.read(MAX_BYTES // 4)
        too_large = bool(stream.read(1))
    try:
        if too_large or _unpacks_past(data, MAX_BYTES):
            raise ScriptsError(
                f"{source.place} unpacks to over {MAX_BYTES // 2**30} GB. Give a folder of smaller "
                "DocBins."
            )
        for number, (doc, alone) in enumerate(_each_alone(DocBin().from_bytes(data)), 1):
            user_data: dict = doc.user_data
            given = user_data.get("id", user_data.get(("._.", "id", None, None)))
            yield Story(
                given if isinstance(given, str | int) else f"{source.name}:{number}",
                doc.text,
                _columns(user_data),
                f"{source.place}, document {number}",
                alone,
                parsed=doc.has_annotation("DEP") and doc.has_annotation("LEMMA"),
                labelled=bool(layers.read(doc, "events")),
            )
    except (ScriptsError, MemoryError):
        raise
    except Exception as error:  # spaCy checks nothing, so damage surfaces as any kind of error.
        raise ScriptsError(
            f"{source.place} is not a DocBin, or it is cut short or damaged. Copy it again."
        ) from error


def to_bytes(doc: Doc) -> bytes:
    """A DocBin of one Doc."""
    return DocBin(store_user_data=True, docs=[doc]).to_bytes()


def from_bytes(data: bytes, vocab: Vocab) -> Doc:
    """The Doc that `to_bytes` was given."""
    return next(DocBin().from_bytes(data).get_docs(vocab))


def clear_parse(doc: Doc) -> None:
    """Remove a Doc's tags, lemmas and parse, which a pipeline would otherwise keep."""
    was_parsed = doc.has_annotation("DEP")
    zeros: Any = np.zeros((len(doc), 6), np.uint64)
    doc.from_array(["TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD"], zeros)
    if was_parsed:  # Sentence starts without a parse are the user's own, and stay.
        doc.from_array(["SENT_START"], zeros[:, :1])


def joined(docbins: Iterable[bytes]) -> bytes:
    """One DocBin with the Docs of all."""
    whole = DocBin(store_user_data=True)
    for data in docbins:
        whole.merge(DocBin(store_user_data=True).from_bytes(data))
    return whole.to_bytes()


def _each_alone(whole: DocBin) -> Iterator[tuple[Doc, DocBin]]:
    """Each Doc, and a DocBin of only it. `DocBin.add` would take several times as long."""
    strings = {get_string_id(string): string for string in whole.strings}
    for number, doc in enumerate(whole.get_docs(Vocab())):
        alone = DocBin(store_user_data=True)
        alone.attrs = whole.attrs
        for field in "tokens", "spaces", "cats", "flags", "span_groups", "user_data":
            setattr(alone, field, getattr(whole, field)[number : number + 1])
        keys = set(whole.tokens[number].ravel().tolist())
        for group in doc.spans.values():
            keys.update(key for span in group for key in (span.label, span.kb_id, span.id))
        alone.strings = {strings[key] for key in keys if key in strings}
        yield doc, alone


def _columns(user_data: dict) -> dict[str, object]:
    """Our "columns", and whatever else another program has filed under a plain name."""
    others = {name: value for name, value in user_data.items() if name not in ("id", markup.KEY)}
    if isinstance(others.get("columns"), dict):
        others.update(others.pop("columns"))
    return {name: value for name, value in others.items() if isinstance(name, str)}


def _unpacks_past(data: bytes, limit: int) -> bool:
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(data), 2**14):
        size += len(unpacker.decompress(data[start : start + 2**14]))
        if size > limit:
            return True
    return False
