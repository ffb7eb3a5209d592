""" "A glass of wine" is wine: phrases whose head only measures out what follows."""

from functools import lru_cache

from ..wordnet import nouns
from .tree import Tree

_QUANTIFIERS = frozenset(
    """all any both each either few half many more most much neither none one plenty rest several
    some assortment batch bunch couple kind order pair pile round selection series set side sort
    stack type variety copy brand bar head ear clove stick sheet layer pack bundle plate platter
    tray""".split()
)
_MEASURES = (
    *("container.n.01", "indefinite_quantity.n.01", "definite_quantity.n.01", "helping.n.01"),
    *("piece.n.01", "taste.n.05", "swallow.n.01", "loaf.n.02"),
)
_DEEPEST = 6  # More measures in a row than any real phrase has. A bound keeps the time linear.


def content(tree: Tree, head: int) -> int:
    """The word that a phrase is about: its head, unless that is a quantity or container of it."""
    for _ in range(_DEEPEST):
        inner = _measured(tree, head)
        if inner is None:
            break
        head = inner
    return head


def _measured(tree: Tree, head: int) -> int | None:
    if tree.words[head + 1 : head + 2] != ["of"]:
        return None
    if tree.pos[head] != "NUM" and not _measures(tree.lemmas[head]):
        return None
    objects = (noun for prep, noun in tree.prepositions(head) if prep == "of" and noun is not None)
    return next((noun for noun in objects if noun > head), None)


@lru_cache(maxsize=10_000)
def _measures(lemma: str) -> bool:
    table = nouns()
    measures = {table.synset(name) for name in _MEASURES}
    return lemma in _QUANTIFIERS or any(
        not measures.isdisjoint(table.ancestors(sense.synset)) for sense in table.senses(lemma)[:3]
    )
