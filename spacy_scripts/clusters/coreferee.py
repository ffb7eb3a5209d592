"""All that we take from coreferee: its word lists, and its chains where it has run."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from spacy.tokens import Doc


@cache
def word_list(name: str) -> frozenset[str]:
    """One of coreferee's lists, such as `female_names` or `person_words`. They need no weights."""
    spec = find_spec("coreferee")
    assert spec and spec.origin, "coreferee is a dependency"
    language = "common" if name.endswith("names") else "en"
    path = Path(spec.origin).parent / "lang" / language / "data" / f"{name}.dat"
    entries = path.read_text(encoding="utf-8").split("\n")
    return frozenset(map(str.lower, entries) if language == "common" else entries)


def chains(doc: Doc) -> list[list[int]] | None:
    """The heads of each chain's mentions, or None if coreferee has not seen the Doc."""
    found = doc._.coref_chains if Doc.has_extension("coref_chains") else None
    if found is None:
        return None
    # A mention with several heads is a conjoined phrase, which the resolver finds by itself.
    return [[mention[0] for mention in chain if len(mention) == 1] for chain in found]
