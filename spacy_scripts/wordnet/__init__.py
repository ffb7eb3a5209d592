"""WordNet's nouns: `table` reads what `compiler` takes from NLTK."""

from .table import Nouns, glossary, nouns

__all__ = ["Nouns", "glossary", "nouns"]
