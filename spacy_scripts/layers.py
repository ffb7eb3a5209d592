"""How results are kept on a Doc: one record of plain values for each layer of annotation.

A record holds character offsets, which retokenising leaves true. It is filed as an extension value
of the Doc's first token, which spaCy copies and shifts when Docs are cut or joined. spaCy does not
say where it cut, so a record also holds its text, and applies only where the Doc still has that.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc, Span, Token

Record = dict[str, Any]
_Key = tuple[str, str, int, None]
_Range = tuple[int, int]


class Part(NamedTuple):
    """A record, and the stretch of the Doc that it describes."""

    record: Record
    start: int
    """The offset in the Doc that the record's offsets count from. A cut makes it negative."""
    low: int
    high: int

    def holds(self, start: int, end: int) -> bool:
        """Whether a range of the record's offsets is within the stretch."""
        return self.low <= start + self.start and end + self.start <= self.high

    def span(self, doc: Doc, start: int, end: int) -> Span | None:
        """The tokens at the record's offsets, or None if they were cut away."""
        if not self.holds(start, end):
            return None
        return doc.char_span(start + self.start, end + self.start, alignment_mode="expand")

    def token(self, doc: Doc, start: int) -> Token | None:
        """The token that holds the character at one of the record's offsets."""
        span = self.span(doc, start, start + 1)
        return span[0] if span else None


@dataclass
class _Cache:
    """What has been worked out from a Doc's text, since every token's extensions need it."""

    length: int
    text_hash: int
    stretches: dict[tuple[_Key, ...], list[tuple[_Key, int, int]]] = field(default_factory=dict)


_CACHES: "WeakKeyDictionary[Doc, _Cache]" = WeakKeyDictionary()


def write(doc: Doc, layer: str, record: Record) -> None:
    """Put `record` in the place of whatever the layer held."""
    clear(doc, layer)
    text = doc.text[: _length(doc)]
    cache = _CACHES[doc] = _Cache(len(text), hash_string(text))
    _store(doc)[_key(layer, 0, cache.text_hash)] = record | {"length": len(text), "text": text}


def put(doc: Doc, layer: str, beside: Part, record: Record) -> None:
    """File a record that covers the same text as one of another layer."""
    extent = {name: beside.record[name] for name in ("length", "text") if name in beside.record}
    _store(doc)[_key_beside(layer, beside)] = record | extent


def get(doc: Doc, layer: str, beside: Part) -> Record | None:
    """The record that `put` filed, if any."""
    return _store(doc).get(_key_beside(layer, beside))


def clear(doc: Doc, layer: str) -> None:
    """Remove a layer, as when what it was derived from has changed."""
    for key in _keys(doc, layer):
        del _store(doc)[key]


def read(doc: Doc, layer: str) -> list[Part]:
    """The layer's parts in text order: none if it was never written. Lists may be tuples."""
    length, store = _length(doc), _store(doc)
    if not store:
        return []
    cache = _CACHES.get(doc)
    if cache is None or cache.length != length:
        cache = _CACHES[doc] = _Cache(length, hash_string(doc.text[:length]))
    whole = store.get(_key(layer, 0, cache.text_hash)) or store.get(_key(layer, 0, None))
    if whole and whole["length"] == length:
        return [Part(whole, 0, 0, length)]
    keys = _keys(doc, layer)
    if keys and keys not in cache.stretches:
        cache.stretches[keys] = _stretches(doc, keys)
    return [Part(store[key], key[2], low, high) for key, low, high in cache.stretches.get(keys, ())]


def _stretches(doc: Doc, keys: tuple[_Key, ...]) -> list[tuple[_Key, int, int]]:
    """Which record describes each stretch of a Doc that was cut or joined.

    Where several have the Doc's text, a record that is there whole wins, and the shortest of those.
    Among the others the longest match wins.
    """
    text, units = doc.text, _units(doc)
    ends, claims = {high for _, high in units}, []
    for number, key in enumerate(keys):
        start, record = key[2], _store(doc)[key]
        end = start + record["length"]
        if "text" not in record:  # Release 0.1.0 saved none, so all that is known is the place.
            claims.append(((0, start), max(start, 0), max(end, 0), number))
        elif start >= 0 and end in ends and text.startswith(record["text"], start):
            claims.append(((2, start - end), start, end, number))
        else:
            for low, high in _matches(text, units, record["text"], start):
                claims.append(((1, high - low), low, high, number))
    owners = np.full(len(text), -1)
    for _, low, high, number in sorted(claims):
        owners[low:high] = number
    edges = np.flatnonzero(np.diff(owners, prepend=-1, append=-1)).tolist()
    return [(keys[owners[low]], low, high) for low, high in pairwise(edges) if owners[low] >= 0]


def _units(doc: Doc) -> list[_Range]:
    """The ranges that no cut can lie within: sentences, or the tokens of a Doc with no parse."""
    starts, lengths, opens, deps = doc.to_array(["IDX", "LENGTH", "SENT_START", "DEP"]).T
    parsed = deps > 0
    opens = (opens == 1) | np.diff(parsed, prepend=~parsed[:1]) | (not parsed.any())
    ends = (starts + lengths)[np.roll(opens, -1)]
    return list(zip(starts[opens].tolist(), ends.tolist(), strict=True))


def _matches(text: str, units: list[_Range], original: str, start: int) -> Iterator[_Range]:
    """Each run of units in which `text` agrees with `original`, placed at `start`."""

    def agrees(unit: _Range) -> bool:
        return original.startswith(text[unit[0] : unit[1]], unit[0] - start)

    first, last = (bisect_left(units, (offset, 0)) for offset in (start, start + len(original)))
    for agreeing, group in groupby(units[first:last], agrees):
        if agreeing:
            run = list(group)
            yield run[0][0], run[-1][1]


def _store(doc: Doc) -> dict[Any, Any]:
    return doc.user_data  # spaCy's type says that the keys are strings, but its own are tuples.


def _key(layer: str, start: int, text_hash: int | None) -> _Key:
    """The hash keeps apart the records of two texts that a join has shifted to one offset."""
    suffix = "" if text_hash is None else f":{text_hash}"
    return ("._.", f"spacy_scripts_{layer}{suffix}", start, None)


def _key_beside(layer: str, part: Part) -> _Key:
    text = part.record.get("text")
    return _key(layer, part.start, None if text is None else hash_string(text))


def _keys(doc: Doc, layer: str) -> tuple[_Key, ...]:
    name = _key(layer, 0, None)[1]
    extensions = (key for key in _store(doc) if isinstance(key, tuple) and key[:1] == ("._.",))
    return tuple(key for key in extensions if key[1].partition(":")[0] == name)


def _length(doc: Doc) -> int:
    """Where the last token ends."""
    if not len(doc):
        return 0
    last = doc[-1]
    return last.idx + len(last)
