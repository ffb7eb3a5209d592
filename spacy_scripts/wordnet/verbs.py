"""The shipped table of WordNet 3.0's verbs, and of the nouns that name events."""

import re
from functools import cache, lru_cache

from .. import storage
from .table import FOLDER, KIND, nouns

EVENT_CATEGORIES = ("noun.act", "noun.event", "noun.process")
# PropBank or WordNet has a predicate for each of these, but a story tells of nothing by them. They
# are general words, rules and methods, and things. Chosen by reading the commonest event nouns of
# EWT's training part and of real reviews and reports.
_NO_EVENTS = frozenset(
    """case cause chance cost end example factor instance issue means must name occasion opinion
    option out price regard right role second section sort thanks thing time way
    configuration constitution custom duty mechanism pattern procedure program programme regulation
    requirement responsibility rule technology
    bedding cribbing furnishing insulation market padding paperwork path piping residence rigging
    scaffolding slice wiring""".split()
)
_DOUBLES = re.compile("[^aeiou]+[aeiou][^aeiouwxy]")  # "slop" gives slopped, never sloped.
_ENDINGS = {
    "VBZ": (("s", ""), ("es", ""), ("ies", "y")),
    "VBD": (("ed", "e"), ("ed", ""), ("ied", "y")),
    "VBG": (("ing", "e"), ("ing", "")),
}
_ENDINGS["VBN"] = _ENDINGS["VBD"]


@cache
def _table() -> storage.Meta:
    return storage.load(FOLDER / "verbs.npz", KIND)[0]


def is_verb(lemma: str) -> bool:
    """Whether WordNet has the verb."""
    return lemma in _table()["counts"]


@cache
def event_nouns() -> frozenset[str]:
    """The nouns that usually name an event."""
    return frozenset(_table()["event nouns"]) - _NO_EVENTS


@lru_cache(maxsize=50_000)
def may_name_event(noun: str) -> bool:
    """Whether a noun has a sense that is an event, or is derived from a verb, or is unknown."""
    table = nouns()
    kinds = {table.category(sense.synset) for sense in table.senses(noun)}
    is_possible = not kinds or not kinds.isdisjoint(EVENT_CATEGORIES) or bool(verb_of_noun(noun))
    return is_possible and noun not in _NO_EVENTS


def verb_of_noun(noun: str) -> str | None:
    """The verb that a noun is derived from, as `arrive` for "arrival"."""
    gerund_of = verb_lemma(noun, "VBG") if noun.endswith("ing") else ""
    return gerund_of if is_verb(gerund_of) else _table()["derived"].get(noun)


@lru_cache(maxsize=50_000)
def verb_lemma(word: str, tag: str) -> str:
    """The lemma of a lower-case word that is known to be a verb with this Penn Treebank tag."""
    counts, irregular = _table()["counts"], _table()["irregular"]
    if word in counts and tag not in _ENDINGS:
        return word
    if word in irregular:
        return irregular[word]
    endings = _ENDINGS.get(tag) or [ending for own in _ENDINGS.values() for ending in own]
    stems = [word[: -len(end)] + new for end, new in endings if word.endswith(end)]
    if known := [stem for stem in stems if stem in counts]:
        return max(known, key=lambda stem: (not _DOUBLES.fullmatch(stem), counts[stem]))
    if word in counts or not stems or tag not in _ENDINGS:
        return word
    bare = min(stems, key=len)  # googled, blogged, emailed
    return bare[:-1] if bare[-2:] in ("bb", "dd", "gg", "mm", "nn", "pp", "tt") else bare or word
