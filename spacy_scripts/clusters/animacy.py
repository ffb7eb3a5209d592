"""What a noun or a name tells us about the pronouns that can stand for it."""

from functools import cache, lru_cache
from typing import NamedTuple

from ..wordnet import nouns
from .coreferee import word_list

# Common words that coreferee's gender lists lack.
_FEMALE = frozenset(
    """mrs ms mrs. ms. aunt auntie mom mum mommy mama grandma grandmother granddaughter niece bride
    queen fiancee fiancée""".split()
)
_MALE = frozenset(
    """mr mr. uncle dad daddy papa father grandpa grandfather grandson nephew brother husband groom
    king fiance fiancé busboy""".split()
)
_COLLECTIVES = frozenset(
    """people family couple staff crew team group party crowd everyone everybody someone somebody
    anyone anybody""".split()
)


class Profile(NamedTuple):
    """A word's animacy and gender, by its commonest sense and by coreferee's lists."""

    category: str
    """The lexicographer file of the commonest sense, such as `noun.food`."""
    person: bool
    pronouns: frozenset[str]
    """Those of he, she, it and they that can stand for the singular."""
    synset: int | None = None


@lru_cache(maxsize=50_000)
def noun_profile(term: str) -> Profile:
    """The profile of a common noun in its dictionary form."""
    table = nouns()
    senses = [sense for sense in table.senses(term) if not sense.marked] or table.senses(term)
    synset = senses[0].synset if senses else None
    category = "unknown" if synset is None else table.category(synset)
    word = term.rpartition("_")[2]
    person = category == "noun.person" or term in ("person", *_COLLECTIVES)
    if term in ("nobody", "nothing", "none", "neither"):
        return Profile(category, False, frozenset(), synset)
    if term in _COLLECTIVES and not term.startswith(("some", "any")):
        return Profile(category, True, frozenset({"they"}), synset)
    pronouns = set()
    if person or not senses or term in word_list("person_words") or category == "noun.animal":
        pronouns = _gendered(word) if person else {"he", "she"}
    if term not in word_list("exclusively_person_words") or not person:
        pronouns.add("it")
    staffed = synset is not None and not _staffed().isdisjoint(table.ancestors(synset))
    if term in _COLLECTIVES or category == "noun.group" or staffed:
        pronouns.add("they")  # the shop ... they were closed
    return Profile(category, person, frozenset(pronouns), synset)


def is_given_name(word: str) -> bool:
    """Whether a lower-case word is on coreferee's lists of first names."""
    return word in word_list("female_names") or word in word_list("male_names")


def name_profile(words: list[str], place: bool) -> Profile:
    """The profile of a name. `place` is whether it is used as one, as in "we ate at Mario"."""
    first = words[0]
    known = {
        p for p, sex in (("she", "female"), ("he", "male")) if first in word_list(f"{sex}_names")
    }
    titled = len(words) > 1 and (first in _FEMALE or first in _MALE or noun_profile(first).person)
    if not place and (titled or known):
        return Profile("name.person", True, frozenset(known or _gendered(first)))
    common = noun_profile("_".join(words))
    known_name = any(sense.marked for sense in nouns().senses("_".join(words))[:1])
    is_site = len(words) > 1 and noun_profile(words[-1]).pronouns == {"it", "they"}  # Oak Hospital
    if place or is_site or (known_name or len(words) > 1 and common.synset) and not common.person:
        return Profile("name.thing", False, frozenset({"it", "they"}), common.synset)
    return Profile("name", True, frozenset({*_gendered(first), "it", "they"}))  # It may be a firm.


@cache
def _staffed() -> frozenset[int | None]:
    names = "building.n.01", "place_of_business.n.01", "facility.n.01"
    return frozenset(map(nouns().synset, names))


def _gendered(word: str) -> set[str]:
    female = word in _FEMALE or word.endswith(("ess", "woman")) and word != "witness"
    female = (
        female or word in word_list("exclusively_female_words") and word not in ("nurse", "baby")
    )
    male = word in _MALE or word in word_list("exclusively_male_words")
    return {"he", "she"} if female == male else {"she"} if female else {"he"}
