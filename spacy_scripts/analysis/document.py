"""One analysis for each Doc, shared by the components of a pipeline."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from .clauses import Clauses
from .tree import Tree, parse_table

_ANALYSES: "WeakKeyDictionary[Doc, Analysis]" = WeakKeyDictionary()


class Analysis:
    """A Doc's tree and clauses. It holds no reference to the Doc, and is never serialised."""

    def __init__(self, doc: Doc) -> None:
        self._table = parse_table(doc)
        self.tree = Tree(doc, self._table)

    @classmethod
    def of(cls, doc: Doc) -> "Analysis":
        """The Doc's analysis, made anew only if its tokens or its parse have changed."""
        known = _ANALYSES.get(doc)
        if known is None or not np.array_equal(known._table, parse_table(doc)):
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
