"""One analysis for each Doc, shared by the components of a pipeline."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from .clauses import Clauses
from .predicates import Predicate, find_predicates
from .tree import Tree, parse_table

if TYPE_CHECKING:
    from .story_encoder import Encoding, StoryEncoder

_ANALYSES: "WeakKeyDictionary[Doc, Analysis]" = WeakKeyDictionary()


def load_encoder(saved: bytes | str | Path | None = None) -> "StoryEncoder":
    """The story encoder in some bytes or a file, or else the one that ships."""
    from .story_encoder import StoryEncoder  # ONNX Runtime is slow to import.

    return StoryEncoder.shipped() if saved is None else StoryEncoder.load(saved)


class Analysis:
    """A Doc's tree, clauses and predicates, by rules over the pipeline's parse.

    It holds no reference to the Doc, and is never serialised.
    """

    encoding: "Encoding | None" = None
    """The word states, in an analysis that `read_by` gave."""

    def __init__(self, doc: Doc) -> None:
        table = parse_table(doc)
        self._parse_hash = hash(table.tobytes())
        self.tree = Tree(doc, table)
        self._read: dict[StoryEncoder, Analysis] = {}

    @classmethod
    def of(cls, doc: Doc) -> "Analysis":
        """The Doc's analysis, made anew only if its tokens or its parse have changed."""
        known = _ANALYSES.get(doc)
        if known is None or known._parse_hash != hash(parse_table(doc).tobytes()):
            known = _ANALYSES[doc] = cls(doc)
        return known

    @staticmethod
    def release(doc: Doc) -> None:
        """Free the Doc's analysis before the Doc itself goes."""
        _ANALYSES.pop(doc, None)

    @cached_property
    def clauses(self) -> Clauses:
        """Each verb's logical arguments."""
        return Clauses(self.tree)

    @cached_property
    def predicates(self) -> list[Predicate]:
        """The verbs, event nouns and states, in text order."""
        return find_predicates(self.clauses)

    def read_by(self, encoder: "StoryEncoder | None") -> "Analysis":
        """The same text as an encoder reads it, made once. With no encoder, this analysis."""
        if encoder is None or not self.tree:
            return self
        if encoder not in self._read:
            from .encoded import EncodedAnalysis

            self._read[encoder] = EncodedAnalysis(self.tree, encoder.read(self.tree))
        return self._read[encoder]
