"""Stranded prepositions, which FrameNet marks as a second piece of a role, and which are none."""

from ..analysis import Tree
from .types import Role, Target

_NEVER_ADVERBS = frozenset(
    "against among as at during for from into like of onto than to toward towards upon with".split()
)
_PREPOSITION_LABELS = ("prep", "agent", "dative")
_GAPPED_CLAUSES = ("relcl", "acl")


def is_bare_preposition(tree: Tree, role: Role, target: Target) -> bool:
    """Whether the role is a preposition without its object, as "for" is in "it was paid for".

    A particle or an adverb can be a role ("we walked in"), and so can the target itself.
    """
    words, last = range(role.start, role.end), role.end - 1
    if last in target or any(tree.pos[word] not in ("ADP", "ADV", "PART") for word in words[:-1]):
        return False
    if tree.words[last] in _NEVER_ADVERBS:
        return tree.pos[last] in ("ADP", "ADV", "PART", "SCONJ")
    is_preposition = tree.pos[last] == "ADP" and tree.deps[last] in _PREPOSITION_LABELS
    return is_preposition and _may_lack_an_object(tree, tree.heads[last], last)


def _may_lack_an_object(tree: Tree, head: int, preposition: int) -> bool:
    """Whether the clause is a passive, a relative, an infinitive or a question."""
    while tree.deps[head] in ("acomp", "dobj", "attr", "advmod") and tree.heads[head] != head:
        head = tree.heads[head]
    before = range(tree.sentence_start(preposition), preposition)
    return (
        tree.deps[head] in _GAPPED_CLAUSES
        or (tree.tags[head] == "VBN" and tree.child(head, ("nsubj",)) is None)
        or any(tree.tags[child] == "TO" for child in tree.children[head])
        or any(tree.tags[word] in ("WP", "WDT") for word in before)
    )
