"""Telling a story that is plainly not in English."""

import re

import pycld2
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.util import get_lang_class

from ..wordnet import nouns

# These were chosen on real reviews, reports and web text, whole and sentence by sentence, so that
# no English is taken for another language. Shorter words are too often shared between languages.
_WORD = re.compile(r"[^\W\d_]{3,}")
_MIN_BYTES = 30
_MIN_PERCENT = 80
_MAX_ENGLISH_SHARE = 1 / 3
# Set by judgement, and checked on the same kinds of text.
_MIN_STOP_WORDS = 4
_MIN_STOP_WORD_RATIO = 4

_NOT_WORDS = re.compile(r"[^\w '’]+")  # CLD2 raises an error on a control character.


def foreign_language(text: str) -> str | None:
    """The name of the text's language, or None if it could be English.

    CLD2 is sure too soon about names and menus, so the words must also be mostly unknown to us,
    or be joined by that language's stop words and hardly any English ones.
    """
    is_reliable, size, languages = pycld2.detect(_NOT_WORDS.sub(" ", text), isPlainText=True)
    name, code, percent, _ = languages[0]
    if not is_reliable or code in ("en", "un") or size < _MIN_BYTES or percent < _MIN_PERCENT:
        return None
    words = set(_WORD.findall(text.lower()))
    is_unknown = sum(map(_is_english, words)) < _MAX_ENGLISH_SHARE * len(words)
    if is_unknown or _has_stop_words_of(code, text):
        return name.partition("_")[0].replace("ChineseT", "Chinese").capitalize()
    return None


def _has_stop_words_of(code: str, text: str) -> bool:
    """Nouns such as "restaurant" and "menu" are shared by many languages, and stop words seldom."""
    try:
        theirs = get_lang_class(code).Defaults.stop_words
    except ImportError:  # spaCy does not know the language.
        return False
    words = set(re.findall(r"\w+", text.lower()))
    foreign, english = len((words & theirs) - STOP_WORDS), len((words & STOP_WORDS) - theirs)
    return foreign >= max(_MIN_STOP_WORDS, _MIN_STOP_WORD_RATIO * english)


def _is_english(word: str) -> bool:
    """WordNet's nouns of three letters do not count, since many are other languages' words."""
    return word in STOP_WORDS or (len(word) > 3 and nouns().dictionary_form(word) is not None)
