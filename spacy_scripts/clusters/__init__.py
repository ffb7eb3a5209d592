"""Coreference: which mentions speak of the same entity."""

from .entities import Entity
from .given import Given
from .mentions import Mention
from .resolver import Resolver

__all__ = ["Entity", "Given", "Mention", "Resolver"]
