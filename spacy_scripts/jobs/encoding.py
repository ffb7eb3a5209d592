"""What workers keep of each Doc, as bytes that a shard's file can hold, and how to read them."""

from dataclasses import dataclass
from typing import NamedTuple

import srsly
from spacy.tokens import Doc

from ..chains import Chain, decode, encode
from ..corpus import docbin
from ..corpus.rows import Layout
from ..corpus.writers import Table
from ..events import chain_of


class Piece(NamedTuple):
    """One story's part of an output file."""

    rows: int
    data: bytes

    @classmethod
    def decode(cls, encoded: bytes) -> "Piece":
        return cls(*srsly.msgpack_loads(encoded))


@dataclass(frozen=True)
class EncodePiece:
    """Makes a Doc's `Piece` of a table, or of a DocBin if there is no table."""

    layout: Layout
    table: Table | None

    def __call__(self, doc: Doc) -> bytes:
        data = self.table.encode(self.layout.rows(doc)) if self.table else docbin.to_bytes(doc)
        return srsly.msgpack_dumps(Piece(len(self.layout.found(doc)), data))


def encode_chain(doc: Doc) -> bytes:
    return encode(chain_of(doc, str(doc.user_data["id"]))).encode()


def decode_chain(encoded: bytes) -> Chain:
    return decode(Chain, encoded)
