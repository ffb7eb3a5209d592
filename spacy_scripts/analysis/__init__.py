"""The linguistic analysis of a Doc, which every later stage reads."""

from .document import Analysis, load_encoder
from .tree import Tree

__all__ = ["Analysis", "Tree", "load_encoder"]
