"""Which participant the stories are about."""

from collections.abc import Sequence

from .census import Census
from .groups import Word
from .taxonomy import is_person, is_under

_OWN_NAMES = ("narrator", "protagonist", "i", "me", "we", "self")
_SERVED = """user.n.01 traveler.n.01 case.n.06 owner.n.01 owner.n.02 enrollee.n.01 applicant.n.01
    client.n.01 victim.n.01"""
_SELDOM = 0.1
_OFTEN = 0.3


def lead_words(words: Sequence[Word]) -> list[Word]:
    """The nouns for the protagonist's part and their synonyms, the best name for it first."""
    synsets = {word.synset for word in words if _is_lead(word)}
    leads = (word for word in words if word.synset in synsets)
    return sorted(leads, key=lambda word: -word.usage.leads - _fellows(word))


def _is_lead(word: Word) -> bool:
    main_character = 2 * word.usage.leads > word.usage.stories > 1
    return is_person(word.synset) and (main_character or _fellows(word) > 0)


def _fellows(word: Word) -> int:
    """How often a word tells what the protagonist is, as "the other passengers" does."""
    count = word.usage.contexts["is other"] + word.usage.contexts["is fellow"]
    often = count >= max(2, _SELDOM * word.usage.mentions)
    return count if often and is_under(word.synset, _SERVED) else 0


def lead_label(census: Census, leads: list[Word]) -> str:
    """What the stories call their main character, or else a name for their point of view."""
    for word in leads:
        if _fellows(word) or word.usage.leads >= _OFTEN * census.stories:
            return word.term
    return "narrator" if census.narrated >= census.led else "protagonist"


def lead_among(census: Census, named: Sequence[Word]) -> Word | None:
    """The protagonist among a user's participants, if one of them can be.

    A narrator is "I" and hardly ever "the customer", so a person whom the stories seldom name is
    a likelier protagonist than one whom they often do.
    """
    people = [word for word in named if is_person(word.synset)]
    share = {word.term: word.usage.stories / census.stories for word in people}
    candidates = [
        *(word for word in named if word.term in _OWN_NAMES),
        *lead_words(people),
        *(w for w in people if is_under(w.synset, _SERVED) and share[w.term] < _OFTEN),
        *(w for w in people if w is named[0] and share[w.term] < _SELDOM),
    ]
    return next(iter(candidates), None)
