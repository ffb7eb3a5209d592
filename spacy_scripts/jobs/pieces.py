"""Parsing a long story in pieces, since spaCy takes memory for all of a Doc's words at once."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..components.base import Component

PIECE = 2_000
"""The tokens of a piece, which take the parser some 25 MB. Set by judgement."""
MARGIN = 50
"""The last tokens of a piece lack what follows, so the sentences that have them are read again."""

# These write only the attributes below, and read no further than the sentences nearby.
_LOCAL = {
    *("tok2vec", "transformer", "curated_transformer", "tagger", "morphologizer", "parser"),
    *("senter", "sentencizer", "attribute_ruler", "lemmatizer", "trainable_lemmatizer"),
    *("ner", "entity_ruler"),
}
_ATTRIBUTES: Any = "NORM TAG POS MORPH LEMMA SENT_START ENT_IOB ENT_TYPE ENT_ID ENT_KB_ID".split()
_ARCS: Any = ["HEAD", "DEP"]


def annotate_long(nlp: Language, doc: Doc) -> Doc:
    """What `nlp(doc)` gives, with the tagger, the parser and their like run on piece after piece.

    The later components read the whole Doc, so entities and pronouns carry across the pieces.
    """
    local = _local_components(nlp)
    if local and len(doc) > PIECE:
        later = [pipe for name, pipe in nlp.pipeline if name not in local]
        _parse(nlp, local, doc, keep_tensor=not all(isinstance(p, Component) for p in later))
        return nlp(doc, disable=local)
    return nlp(doc)


def _local_components(nlp: Language) -> list[str]:
    """The pipeline's first components, unless a later one needs their transformer's output."""
    local = list(takewhile(lambda name: nlp.get_pipe_meta(name).factory in _LOCAL, nlp.pipe_names))
    for name in local:
        listeners = set(getattr(nlp.get_pipe(name), "listening_components", ()))
        if "transformer" in nlp.get_pipe_meta(name).factory and not listeners <= set(local):
            return []
    return local


def _parse(nlp: Language, local: list[str], doc: Doc, keep_tensor: bool) -> None:
    table: Any = np.zeros((len(doc), len(_ATTRIBUTES + _ARCS)), np.uint64)
    tensors = []
    for start, end, piece in _pieces(nlp, local, doc):
        table[start:end] = piece.to_array(_ATTRIBUTES + _ARCS)[: end - start]
        if keep_tensor:
            tensors.append(piece.tensor[: end - start])
    doc.from_array(_ATTRIBUTES + _ARCS, table)
    if keep_tensor:
        doc.tensor = np.concatenate(tensors)


def _pieces(nlp: Language, local: list[str], doc: Doc) -> Iterator[tuple[int, int, Doc]]:
    """Annotated copies of the Doc's tokens from each `start`, which hold good up to `end`."""
    given: Any = doc.to_array(_ATTRIBUTES)
    others = [n for n in nlp.pipe_names if n not in local]
    start = 0
    while start < len(doc):
        tokens = doc[start : start + PIECE]
        piece = Doc(doc.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])
        piece.from_array(_ATTRIBUTES, given[tokens.start : tokens.end])
        piece = nlp(piece, disable=others)
        end = tokens.end if tokens.end == len(doc) else start + _last_break(piece)
        yield start, end, piece
        start = end


def _last_break(piece: Doc) -> int:
    """The last start of a sentence before the margin, or the piece's end if it has none."""
    starts = [token.i for token in piece[1:] if token.is_sent_start and token.ent_iob_ != "I"]
    before_margin = (start for start in reversed(starts) if start <= len(piece) - MARGIN)
    return next(before_margin, starts[0] if starts else len(piece))
