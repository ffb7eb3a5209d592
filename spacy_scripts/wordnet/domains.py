"""spacy-wordnet: its senses, and the WordNet Domains that it adds to NLTK."""

import threading
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from ..errors import ScriptsError, did_you_mean
from .table import Sense, nouns

_LOCK = threading.Lock()  # NLTK's reader shares its file handles between threads.


@cache
def library() -> ModuleType:
    """spacy-wordnet with its data loaded, or an error that says what to install."""
    try:
        module = import_module("spacy_wordnet.wordnet_domains")
        module.wn.ensure_loaded()
    except ImportError as error:
        raise ScriptsError(
            "'spacy_wordnet' needs the package spacy-wordnet. Install it without its pin on an "
            "old NLTK: python -m pip install --no-deps spacy-wordnet"
        ) from error
    except LookupError as error:
        raise ScriptsError(
            "'spacy_wordnet' needs NLTK's WordNet. Fetch it: python -m nltk.downloader wordnet"
        ) from error
    module.load_wordnet_domains()
    return module


def entry(token: Token) -> Any:
    """spacy-wordnet's own object for a token, which is what `token._.wordnet` gives."""
    with _LOCK:
        return library().Wordnet(token, "en")


def senses(term: str, domains: tuple[str, ...]) -> tuple[Sense, ...]:
    """spacy-wordnet's senses of a noun: those in `domains` if it has any there, otherwise all."""
    table = nouns()
    word = entry(Doc(Vocab(), [term], pos=["NOUN"], lemmas=[term])[0])
    with _LOCK:
        synsets = word.wordnet_synsets_for_domain(list(domains)) or word.synsets()
    known = {sense.synset: sense for sense in table.senses(term)}
    numbers = dict.fromkeys(table.synset(synset.name()) for synset in synsets)
    return tuple(known.get(n) or Sense(n, 0, False) for n in numbers if n is not None)


@cache
def check_domains(names: frozenset[str], where: str) -> None:
    """Refuse a name that is not one of the WordNet Domains."""
    if names:
        text = Path(library().wordnet_domains_path()).read_text(encoding="utf-8")
        valid = {word for word in text.split() if not word[0].isdigit()}
        for name in sorted(names - valid):
            raise ScriptsError(
                f"{where}: '{name}' is no WordNet Domain. {did_you_mean(name, valid)}"
            )
