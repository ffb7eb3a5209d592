"""Stranded prepositions. Such a word is no role, but it says which role its object has."""

from collections.abc import Container, Iterable, Iterator
from functools import cache

from .. import storage
from ..analysis import Tree
from .types import Annotation, Role, Target

PATH = storage.DATA / "frames" / "prepositions.npz"
KIND = "table of prepositions"

_NEVER_ADVERBS = frozenset(
    "against among as at during for from into like of onto than to toward towards upon with".split()
)
_PREPOSITION_LABELS = ("prep", "agent", "dative")
_GAPPED_CLAUSES = ("relcl", "acl")


@cache
def _usual_roles() -> dict[str, dict[str, str]]:
    """By frame and preposition, the role that such a phrase usually fills after a verb."""
    return storage.load(PATH, KIND)[0]


def without_stranded(
    tree: Tree, found: Annotation, roles: Iterable[Role], names: Container[str]
) -> Iterator[Role]:
    """The roles, less stranded prepositions. In "it was paid for", "it" takes the role of "for".

    `names` are the frame's roles, since a user's frame may share only its name with FrameNet's.
    """
    verb = found.target[0]
    subject = tree.child(verb, ("nsubjpass",))
    stranded = None if subject is None else _stranded(tree, found.target)
    usual = stranded and _usual_roles().get(found.frame, {}).get(tree.words[stranded])
    for role in roles:
        if role.start == stranded or is_bare_preposition(tree, role, found.target):
            continue
        is_object = subject in range(role.start, role.end) and role.end <= verb
        yield role._replace(name=usual) if usual and usual in names and is_object else role


def _stranded(tree: Tree, target: Target) -> int | None:
    """The preposition just after a verb, if it has no object."""
    word = target[-1] + 1
    if word not in tree.children[target[0]] or tree.deps[word] != "prep":
        return None
    objects = (c for c in tree.children[word] if tree.pos[c] not in ("ADP", "PUNCT", "CCONJ"))
    return word if tree.pos[word] == "ADP" and next(objects, None) is None else None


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
