"""Which participant the stories are about."""

from collections.abc import Sequence

from .counts import NounCounts
from .groups import Noun
from .taxonomy import field, is_person, is_under

_OWN_NAMES = ("narrator", "protagonist", "i", "me", "we", "self")
_CLIENTS = """user.n.01 traveler.n.01 case.n.06 owner.n.01 owner.n.02 enrollee.n.01 applicant.n.01
    client.n.01 victim.n.01"""
_PEER_SHARE = 0.05
_RARE_SHARE = 0.1
_COMMON_SHARE = 0.3
_MIN_ACTING = 2  # Set by judgement, with the labeled MCScript scenarios in view.
_ACTING = ("nsubj", "conj", "with")
_UNDERGOING = ("dobj", "dative", "nsubjpass", "to")


def protagonist_nouns(words: Sequence[Noun]) -> list[Noun]:
    """The nouns for the protagonist and their synonyms, the best name for it first."""
    synsets = {word.synset for word in words if _names_protagonist(word)}
    synonyms = (word for word in words if word.synset in synsets)
    return sorted(synonyms, key=lambda word: -word.usage.as_main_character - _peer_mentions(word))


def _names_protagonist(word: Noun) -> bool:
    main_character = 2 * word.usage.as_main_character > word.usage.stories > 1
    return is_person(word.synset) and (main_character or _peer_mentions(word) > 0)


def _peer_mentions(word: Noun) -> int:
    """How often a word tells what the protagonist is, as "the other passengers" does."""
    count = word.usage.contexts["is other"] + word.usage.contexts["is fellow"]
    often = count >= max(2, _PEER_SHARE * word.usage.uses)
    return count if often and is_under(word.synset, _CLIENTS) else 0


def is_company(counts: NounCounts, group: Sequence[Noun]) -> bool:
    """Whether a group is the protagonist's friends and relatives, who take part as "we".

    Those to whom things are done, as to a baby or to the reader of a letter, have their own part.
    """
    stories = sum(word.usage.stories for word in group)
    companions = sum(word.usage.stories for word in group if field(word.synset) == "companion")
    is_narrated = counts.narrated >= counts.with_main_character
    acting, undergoing = (
        sum(word.usage.traits[role] for word in group for role in roles)
        for roles in (_ACTING, _UNDERGOING)
    )
    return is_narrated and 3 * companions > stories and acting > _MIN_ACTING * undergoing


def protagonist_label(counts: NounCounts, synonyms: list[Noun]) -> str:
    """What the stories call their main character, or else a name for their point of view."""
    for word in synonyms:
        if _peer_mentions(word) or word.usage.as_main_character >= _COMMON_SHARE * counts.stories:
            return word.term
    return "narrator" if counts.narrated >= counts.with_main_character else "protagonist"


def protagonist_among(counts: NounCounts, named: Sequence[Noun]) -> Noun | None:
    """The protagonist among a user's participants, if one of them can be.

    A narrator is "I" and hardly ever "the customer", so a person whom the stories seldom name is
    a likelier protagonist than one whom they often do.
    """
    people = [word for word in named if is_person(word.synset)]
    share = {word.term: word.usage.stories / counts.stories for word in people}
    candidates = [
        *(word for word in named if word.term in _OWN_NAMES),
        *protagonist_nouns(people),
        *(w for w in people if is_under(w.synset, _CLIENTS) and share[w.term] < _COMMON_SHARE),
        *(w for w in people if w is named[0] and share[w.term] < _RARE_SHARE),
    ]
    return next(iter(candidates), None)
