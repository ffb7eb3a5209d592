"""What workers keep of each Doc, as bytes that a shard's file can hold, and how to read them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import srsly
from spacy.tokens import Doc

from ..chains import Argument, Chain, Event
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
    return srsly.msgpack_dumps(chain_of(doc, str(doc.user_data["id"])))


def decode_chain(encoded: bytes) -> Chain:
    id, script, events = srsly.msgpack_loads(encoded, use_list=False)
    return Chain(id, script, tuple(_event(*fields) for fields in events))


def _event(*fields: Any) -> Event:
    event = Event(*fields)
    subj, dobj, iobj = (Argument(*filler) if filler else None for filler in event.arguments)
    preps = tuple((prep, Argument(*filler)) for prep, filler in event.preps)
    return event._replace(subj=subj, dobj=dobj, iobj=iobj, preps=preps)
