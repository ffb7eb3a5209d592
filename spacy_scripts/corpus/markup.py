"""HTML in scraped text: what it stands for, and the way back to the user's own offsets."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from html.entities import html5
from itertools import accumulate
from unicodedata import normalize

from spacy.tokens import Doc

KEY = "spacy_scripts_markup"
"""Where a Doc's `user_data` holds its edits."""

Edit = tuple[int, int, str]
"""A start and an end in the plain text, and the markup that stood there."""

# Only these are tags, so that "<sigh>" and "<me@example.com>" stay as they are.
_TAGS = {
    **dict.fromkeys("br hr p div li ul ol tr table blockquote h1 h2 h3 h4 h5 h6".split(), "\n"),
    **dict.fromkeys("td th img".split(), " "),
    **dict.fromkeys("a b i u em strong span font sub sup small html body".split(), ""),
}
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"""
_MARKUP = re.compile(
    rf"</?(?P<tag>[a-zA-Z]+\d?)(?:{_ATTRIBUTE})*\s*/?>"
    r"|&lt;/?(?P<escaped_tag>[a-zA-Z]+\d?) ?/?&gt;"
    r"|&(?:amp;){0,3}(?:(?P<number>#\d{1,7};?|#[xX][\da-fA-F]{1,6};)|(?P<name>\w{2,31};))"
    r"|(?P<accented>[a-zA-Z][\u0300-\u036f]+)"  # As macOS and PDF files write é: in two characters.
)


def remove_markup(text: str) -> tuple[str, list[Edit]]:
    """The text with each tag, reference and loose accent as what it stands for, and the edits."""
    edits: list[Edit] = []
    removed = 0

    def replace(match: re.Match) -> str:
        nonlocal removed
        meaning = _meaning(match)
        if meaning != match[0]:
            start = match.start() - removed
            edits.append((start, start + len(meaning), match[0]))
            removed += len(match[0]) - len(meaning)
        return meaning

    return _MARKUP.sub(replace, text), edits


class Original:
    """The user's text of a Doc, as it was before its markup was removed."""

    def __init__(self, doc: Doc) -> None:
        plain = doc.text
        edits: Sequence[Edit] = doc.user_data.get(KEY, ())
        pieces, position = [], 0
        for start, end, markup in edits:
            pieces += [plain[position:start], markup]
            position = end
        self.text = "".join(pieces) + plain[position:]
        self._places = [(end, start) for start, end, _ in edits]
        self._shifts = [0, *accumulate(len(markup) - (end - start) for start, end, markup in edits)]

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where the Doc's characters from `start` to `end` lie, without the tags around them."""
        return (
            start + self._shifts[bisect_right(self._places, (start, start))],
            end + self._shifts[bisect_left(self._places, (end, end))],
        )


def _meaning(match: re.Match) -> str:
    if match["accented"]:
        return normalize("NFC", match[0])
    if tag := match["tag"] or match["escaped_tag"]:
        return _TAGS.get(tag.lower(), match[0])
    if match["number"] or match["name"] in html5:
        return html.unescape(f"&{match['number'] or match['name']}").replace("\xa0", " ")
    return match[0].replace("&amp;", "&")
