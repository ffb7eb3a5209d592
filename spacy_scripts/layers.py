"""How results are kept on a Doc: one record of plain values for each layer of annotation.

A record holds character offsets, which retokenising leaves true. It is filed as an extension value
of the Doc's first token, because spaCy moves those along when Docs are joined or cut, while it
drops the values of the Doc itself. So a joined Doc has one record for each part.
"""

from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token


class Part(NamedTuple):
    """A record, and the offset in the Doc that its own offsets count from."""

    start: int
    record: dict[str, Any]

    def span(self, doc: Doc, start: int, end: int) -> Span | None:
        """The tokens at the record's offsets, or None if they were cut away."""
        start, end = start + self.start, end + self.start
        if start < 0 or end > length(doc):
            return None
        return doc.char_span(start, end, alignment_mode="expand")

    def token(self, doc: Doc, start: int) -> Token | None:
        """The token that holds the character at one of the record's offsets."""
        span = self.span(doc, start, start + 1)
        return span[0] if span else None


def write(doc: Doc, layer: str, record: dict[str, Any]) -> None:
    """Put `record` in the place of whatever the layer held."""
    clear(doc, layer)
    _store(doc)[_key(layer, 0)] = {**record, "length": length(doc)}


def put(doc: Doc, layer: str, beside: Part, record: dict[str, Any]) -> None:
    """File a record that covers the same text as one of another layer."""
    _store(doc)[_key(layer, beside.start)] = {**record, "length": beside.record["length"]}


def clear(doc: Doc, layer: str) -> None:
    """Remove a layer, as when what it was derived from has changed."""
    for part in read(doc, layer):
        del _store(doc)[_key(layer, part.start)]


def read(doc: Doc, layer: str) -> list[Part]:
    """The layer's records in text order: none if it was never written. Lists may be tuples."""
    first = _store(doc).get(_key(layer, 0))
    if first is not None and first["length"] >= length(doc):
        return [Part(0, first)]
    prefix = _key(layer, 0)[:2]
    starts = sorted(key[2] for key in _store(doc) if isinstance(key, tuple) and key[:2] == prefix)
    return [Part(start, _store(doc)[_key(layer, start)]) for start in starts]


def _store(doc: Doc) -> dict[Any, Any]:
    return doc.user_data  # spaCy's type says that the keys are strings, but its own are tuples.


def _key(layer: str, start: int) -> tuple[str, str, int, None]:
    return ("._.", f"spacy_scripts_{layer}", start, None)


def length(doc: Doc) -> int:
    """Where the last token ends."""
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0
