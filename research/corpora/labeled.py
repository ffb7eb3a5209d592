"""A text with whichever labels its corpus has, in the one form that trains the encoder."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

_NO_SPACE_BEFORE = re.compile(r"[.,;:!?)%]+|n[’']t|[’'](s|m|d|re|ve|ll)", re.IGNORECASE)


@dataclass
class LabeledText:
    """Words, the space after each, and labels by word. A word that a mapping lacks is unlabeled."""

    words: list[str]
    spaces: list[str]
    labels: dict[str, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """By layer: pos, tag, dep, kind, subject, participant and step. "" means none."""
    heads: dict[int, int] = field(default_factory=dict)
    slots: dict[int, dict[int, str]] = field(default_factory=dict)
    """For each predicate, the slot of each argument."""
    happened: dict[int, float] = field(default_factory=dict)
    entities: dict[int, int] = field(default_factory=dict)
    """The entity of each mention's head."""
    scenario: str = ""

    @classmethod
    def at(cls, text: str, starts: Sequence[int], words: Sequence[str]) -> "LabeledText":
        """The words at these offsets of a text."""
        ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
        spaces = [text[end:start] for end, start in zip(ends, [*starts[1:], 0], strict=True)]
        return cls(list(words), spaces)

    @classmethod
    def joined(cls, words: Sequence[str]) -> "LabeledText":
        """Words that came without their spacing, spaced as people type them."""
        spaces, is_quoting = [], False
        for word, following in zip(words, [*words[1:], "."], strict=True):
            is_quoting ^= word == '"'
            opens = word in ("(", "“", "$") or word == '"' and is_quoting
            closes = following == "”" or following == '"' and is_quoting
            spaces.append("" if opens or closes or _NO_SPACE_BEFORE.fullmatch(following) else " ")
        return cls(list(words), spaces)
