"""Telling a story that is plainly not in English."""

import re

import pycld2
from spacy.lang.en.stop_words import STOP_WORDS

from ..wordnet import nouns

# These were chosen on real reviews, reports and web text, whole and sentence by sentence, so that
# no English is taken for another language. Shorter words are too often shared between languages.
_WORD = re.compile(r"[^\W\d_]{3,}")
_MIN_BYTES = 30
_MIN_PERCENT = 80
_MAX_ENGLISH_SHARE = 1 / 3

_NOT_WORDS = re.compile(r"[^\w '’]+")  # CLD2 raises an error on a control character.


def foreign_language(text: str) -> str | None:
    """The name of the text's language, or None if it could be English.

    CLD2 is sure too soon about names and menus, so the words must also be mostly unknown to us.
    """
    is_reliable, size, languages = pycld2.detect(_NOT_WORDS.sub(" ", text), isPlainText=True)
    name, code, percent, _ = languages[0]
    if not is_reliable or code in ("en", "un") or size < _MIN_BYTES or percent < _MIN_PERCENT:
        return None
    words = set(_WORD.findall(text.lower()))
    if sum(map(_is_english, words)) >= _MAX_ENGLISH_SHARE * len(words):
        return None
    return name.partition("_")[0].capitalize()


def _is_english(word: str) -> bool:
    """WordNet's nouns of three letters do not count, since many are other languages' words."""
    return word in STOP_WORDS or (len(word) > 3 and nouns().dictionary_form(word) is not None)
