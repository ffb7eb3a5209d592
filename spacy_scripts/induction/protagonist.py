"""Which participant the stories are about."""

from collections.abc import Sequence

from .census import Census
from .groups import Word
from .taxonomy import is_under

_OWN_NAMES = ("narrator", "protagonist", "i", "me", "we", "self", "author", "writer")
_SERVED = """user.n.01 traveler.n.01 case.n.06 owner.n.01 owner.n.02 enrollee.n.01 applicant.n.01
    client.n.01 victim.n.01"""
_SELDOM = 0.1
_OFTEN = 0.3


def lead_words(census: Census, words: list[Word]) -> list[Word]:
    """The nouns that mostly stand for a story's main character, as "the patient" may."""
    leads = (word for word in words if 2 * word.usage.leads > word.usage.stories > 1)
    return sorted(leads, key=lambda word: -word.usage.leads)


def lead_label(census: Census, leads: list[Word]) -> str:
    """What the stories call their main character, or else a name for their point of view."""
    if leads and leads[0].usage.leads >= _OFTEN * census.stories:
        return leads[0].term
    return "narrator" if census.narrated >= census.led else "protagonist"


def lead_among(census: Census, named: Sequence[Word]) -> Word | None:
    """The protagonist among a user's participants, if one of them can be.

    A narrator is "I" and hardly ever "the customer", so a person whom the stories seldom name is
    a likelier protagonist than one whom they often do.
    """
    people = [word for word in named if is_under(word.synset, "person.n.01")]
    candidates = [
        *(word for word in named if word.term in _OWN_NAMES[:6]),
        *lead_words(census, people),
        *(word for word in people if is_under(word.synset, _SERVED)),
        *(w for w in people if w is named[0] and w.usage.stories < _SELDOM * census.stories),
    ]
    return next(iter(candidates), None)
