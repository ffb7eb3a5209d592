"""Tokens that hold several words: merged phrases, and words that were typed with no space."""

import re
from functools import lru_cache
from typing import NamedTuple

APOSTROPHES = str.maketrans("’‘`´ʼ′", "''''''")

_CLITIC = r"n't|'(?:s|m|re|ve|ll|d)"
_WORD = re.compile(
    rf"(?:{_CLITIC})\b|[^\W_]+?(?=(?:{_CLITIC})\b)|\d+(?:[.,:]\d+)+|[^\W_]+(?:[-'][^\W_]+?\b)*?"
    rf"(?![-']?[^\W_])|[^\W_]+|[^\w\s]+",
    re.IGNORECASE,
)
_RUN_TOGETHER = re.compile(
    rf"\s|[a-z]{{2}}[.,;]+[a-z]|[a-z][!?|]|[!?|][a-z]|[a-z](?:{_CLITIC})\b"
    r"|[a-z][\u2600-\u27bf\U0001f000-\U0001faff]|[\u2600-\u27bf\U0001f000-\U0001faff][a-z]",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"[@/\\]|^www\.|^ph\.d|\.(com|org|net|edu|gov|co|uk|io|ca|au|html?|pdf|docx?|xlsx?|jpg|txt)\b",
    re.IGNORECASE,
)
_LONGEST = 200  # characters; a longer token is no phrase, and matching it could be slow

_FUNCTION_WORDS = {
    word: (pos, tag, dep)
    for (pos, tag, dep), words in {
        ("DET", "DT", "det"): "a an the this that these those some any no every each another all",
        ("PRON", "PRP$", "poss"): "my our your his her its their",
        ("PRON", "PRP", "dep"): "i we you he she it they me us him them",
        ("ADP", "IN", "dep"): "of in on at for with to",
        ("PART", "POS", "case"): "'s '",
        ("PART", "RB", "neg"): "n't",
    }.items()
    for word in words.split()
}


class Part(NamedTuple):
    """A word of a token, by its offsets in the token. The others depend on the token's head."""

    start: int
    end: int
    is_head: bool
    pos: str
    tag: str
    dep: str


@lru_cache(maxsize=50_000)
def split(token: str) -> tuple[Part, ...]:
    """The words of a token with a guess at their annotation, or nothing if it is one word."""
    text = token.translate(APOSTROPHES)
    is_phrase = len(text.split()) > 1
    if len(text) > _LONGEST or not _RUN_TOGETHER.search(text):
        return ()
    if _ADDRESS.search(text) and not is_phrase:
        return ()
    matches = list(_WORD.finditer(text))
    if len(matches) < 2:
        return ()
    words = [match[0] for match in matches]
    head = _head(words, is_phrase)
    return tuple(
        Part(match.start(), match.end(), n == head, *_guess(words, n, words[head].istitle()))
        for n, match in enumerate(matches)
    )


def _head(words: list[str], is_phrase: bool) -> int:
    """A phrase's last word before any preposition; the first of words that ran together."""
    candidates = [n for n, word in enumerate(words) if word[0].isalnum()] or [0]
    if not is_phrase:
        return candidates[0]
    stop = next((n for n in candidates[1:] if words[n] in ("of", "in", "with")), len(words))
    return max(n for n in candidates if n < stop)


def _guess(words: list[str], position: int, in_name: bool) -> tuple[str, str, str]:
    word = words[position]
    if word.lower() in _FUNCTION_WORDS:
        return _FUNCTION_WORDS[word.lower()]
    if not any(map(str.isalnum, word)):
        return "PUNCT", ".", "punct"
    if word[0].isdigit():
        return "NUM", "CD", "nummod"
    if words[position + 1 : position + 2] == ["'s"]:
        return ("PROPN", "NNP", "poss") if word.istitle() else ("NOUN", "NN", "poss")
    return ("PROPN", "NNP", "compound") if in_name and word.istitle() else ("ADJ", "JJ", "amod")
