"""WordNet's nouns: `table` reads what `compiler` takes from NLTK."""

from .table import Nouns, definition, nouns

__all__ = ["Nouns", "definition", "nouns"]
