"""Text that a form or a site adds to its stories, word for word, and that tells of no event."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

# Set by judgement.
MIN_STORIES = 3
MIN_SHARE = 0.05
"""The share of the stories that must have a label or a long sentence."""
MIN_SHORT_SHARE = 0.5
"""The same for a short sentence, which people also repeat by chance: "He was killed."."""
LONG_SENTENCE = 8  # words
MANY_STORIES = 10

_SEGMENT = re.compile(
    r"\w.*?(?:[.!?]+(?=\s|$)|[|\]•]|:(?=\s)|\s[-–—]+(?=\s)|(?=\n(?![ \t]*[a-z]))|$)", re.S
)
_SENTENCE_ENDS = (".", "!", "?")
_LABEL_ENDS = ("|", "]", "•")


def find_boilerplate(texts: Iterable[str]) -> dict[str, int]:
    """The phrases that recur word for word, each with its number of stories, commonest first.

    They are labels at either end of a story ("Trip Verified |", "Sent from my phone"), long
    sentences anywhere, and short ones that open or close most stories. Copies count once.
    """
    stories = dict.fromkeys(texts)
    counts: Counter[tuple[str, bool]] = Counter()
    spellings: dict[str, str] = {}
    for text in stories:
        found = list(_candidates(text))
        counts.update({(spellings.setdefault(_key(p), p), is_short) for p, is_short in found})
    recurring = {
        phrase: count
        for (phrase, is_short), count in sorted(counts.items(), key=lambda i: (-i[1], i[0]))
        if count >= max(MIN_STORIES, (MIN_SHORT_SHARE if is_short else MIN_SHARE) * len(stories))
    }
    # Where stories are mostly put together from stock sentences, those are what they tell.
    if 2 * sum(len(phrase) * n for phrase, n in recurring.items()) > sum(map(len, stories)):
        return {p: n for p, n in recurring.items() if not p.endswith(_SENTENCE_ENDS)}
    return recurring


def certain_boilerplate(texts: Iterable[str]) -> dict[str, int]:
    """The part of `find_boilerplate` that is safe to set aside with no file for a user to edit.

    That is a label that ends with a mark, or another label or long sentence of many stories.
    """

    def is_certain(phrase: str, count: int) -> bool:
        if _is_label(phrase):
            return count >= MANY_STORIES or phrase.endswith(_LABEL_ENDS)
        return count >= MANY_STORIES and len(phrase.split()) >= LONG_SENTENCE

    return {phrase: n for phrase, n in find_boilerplate(texts).items() if is_certain(phrase, n)}


def boilerplate_words(words: Sequence[str], phrases: Iterable[str]) -> set[int]:
    """The indexes of a text's words or tokens that are part of a phrase, in any case or spacing."""
    if not (keys := list(filter(None, map(_key, phrases)))):
        return set()
    parts = list(map(_key, words))
    text = "".join(parts)
    word_at = {start: n for n, start in enumerate(accumulate(map(len, parts), initial=0))}
    found: set[int] = set()
    for key in keys:
        for match in re.finditer(re.escape(key), text):
            if match.start() in word_at and match.end() in word_at:
                found.update(range(word_at[match.start()], word_at[match.end()]))
    return found


def _candidates(text: str) -> Iterator[tuple[str, bool]]:
    """The segments that may be boilerplate, each with whether it is a short sentence."""
    segments = [" ".join(match[0].split()) for match in _SEGMENT.finditer(text)]
    sentences = [n for n, segment in enumerate(segments) if segment.endswith(_SENTENCE_ENDS)]
    for n, segment in enumerate(segments if len(segments) > 1 else ()):
        is_outside = not sentences or not sentences[0] <= n <= sentences[-1]
        if len(segment.split()) >= LONG_SENTENCE or is_outside and _is_label(segment):
            yield segment, False
        elif n in (0, len(segments) - 1) and any(map(str.isalpha, segment)):
            yield segment, True


def _is_label(segment: str) -> bool:
    """One bare word is none, since it would be set aside wherever a story uses it."""
    is_word = segment.isalnum()
    return not is_word and not segment.endswith(_SENTENCE_ENDS) and any(map(str.isalpha, segment))


def _key(text: str) -> str:
    return "".join(text.casefold().replace("’", "'").split())
