"""Coreference: which mentions speak of the same entity."""

from .entities import Entity
from .given import Given
from .mentions import Mention
from .resolver import Resolver
from .resolving import resolve

__all__ = ["Entity", "Given", "Mention", "Resolver", "resolve"]
