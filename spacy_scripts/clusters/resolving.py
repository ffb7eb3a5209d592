"""Resolving a text once, however many scripts label it."""

from collections.abc import Container
from weakref import WeakKeyDictionary

from ..analysis import Analysis
from .entities import Entity
from .given import Given
from .resolver import Resolver


class _Lookups:
    """A vocabulary that notes its answers. Any other with the same answers finds the same."""

    def __init__(self, vocabulary: Container[str]) -> None:
        self._vocabulary = vocabulary
        self.answers: dict[object, bool] = {}

    def __contains__(self, term: object) -> bool:
        return self.answers.setdefault(term, term in self._vocabulary)


_LAST: "WeakKeyDictionary[Analysis, tuple[dict, list[Entity]]]" = WeakKeyDictionary()


def resolve(
    analysis: Analysis, given: Given | None = None, vocabulary: Container[str] = ()
) -> list[Entity]:
    """The shipped resolver's entities, which later calls may share: do not change them."""
    if given is not None:
        return Resolver.shipped()(analysis, given, vocabulary)
    answers, entities = _LAST.get(analysis, ({}, None))
    if entities is None or any((term in vocabulary) != was for term, was in answers.items()):
        lookups = _Lookups(vocabulary)
        entities = Resolver.shipped()(analysis, None, lookups)
        _LAST[analysis] = lookups.answers, entities
    return entities
