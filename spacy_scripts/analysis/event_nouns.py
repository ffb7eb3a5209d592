"""What WordNet and the context say of event nouns: which name no event, and what demands one."""

from functools import lru_cache

from ..wordnet import nouns
from .tree import Tree

_IDIOMS = {
    "in": frozenset("addition advance comparison contrast return turn".split()),
    "by": frozenset("comparison contrast".split()),
}
# Only a thing has a place behind or under it, is climbed or lowered, or tilts.
_PLACES = frozenset("atop behind beneath beside down inside onto under underneath".split())
_HANDLING = frozenset("climb elevate install lower mount park rotate tilt topple".split())
_RULES_AND_BODIES = ("noun.cognition", "noun.communication", "noun.group")


def false_event_nouns(tree: Tree) -> set[int]:
    """Those in an idiom, as "in addition", and those that name a thing, as "lowered the lift".

    A word keeps one sense throughout a text.
    """
    found = [word for word, pos in enumerate(tree.pos) if pos == "NOUN"]
    things = {tree.lemmas[noun] for noun in found if _is_used_as_thing(tree, noun)}
    return {
        noun
        for noun in found
        if tree.lemmas[noun] in things
        or noun > 0
        and tree.words[noun] in _IDIOMS.get(tree.words[noun - 1], ())
    }


def is_rule_or_body(lemma: str) -> bool:
    """Whether a noun is like "policy" or "council", which may require what is never done."""
    table = nouns()
    return any(table.category(s.synset) in _RULES_AND_BODIES for s in table.senses(lemma)[:1])


def _is_used_as_thing(tree: Tree, noun: int) -> bool:
    role, governor = tree.governor(noun)
    is_handled = role in ("dobj", "nsubjpass") and tree.lemmas[governor] in _HANDLING
    is_bare = tree.child(noun, ("det", "poss")) is None  # under construction
    return (is_handled or role in _PLACES) and not is_bare and _may_be_artifact(tree.lemmas[noun])


@lru_cache(maxsize=50_000)
def _may_be_artifact(lemma: str) -> bool:
    table = nouns()
    return any(table.category(sense.synset) == "noun.artifact" for sense in table.senses(lemma))
