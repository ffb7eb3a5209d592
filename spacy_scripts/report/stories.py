"""What the report keeps of each story, so that a figure can open its evidence."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from sys import intern
from typing import NamedTuple

from ..scripts.boilerplate import boilerplate_words
from .digests import Digest

_TOKEN = re.compile(r"\w+|\S")


class StoryText(NamedTuple):
    """A story's text, and the characters of what was found in it."""

    id: str | int
    text: str
    sentences: list[int]
    """Where each sentence starts."""
    mentions: list[tuple[int, int, str]]
    """Each with its participant."""
    events: list[tuple[int, int, str, str, str]]
    """Each with its form, such as `cold(food)`, its status, and its step or ""."""

    @classmethod
    def of(cls, name: str | int, story: Digest) -> "StoryText":
        sketch = story.sketch
        spans = {mark.token: (mark.start, mark.end) for mark in sketch.events}
        events = dict.fromkeys(
            (*spans[e.token], intern(str(e)), intern(e.status), intern(e.event_type or ""))
            for e in story.chain.told
        )
        mentions = [(start, end, intern(label)) for start, end, label, _ in sketch.mentions]
        return cls(name, sketch.text, sketch.sentences, mentions, list(events))

    def sentence_at(self, offset: int) -> str:
        """The sentence that holds a character, or the whole story for a negative offset."""
        after = bisect_right(self.sentences, offset)
        start, end = [*self.sentences, None][after - 1 : after + 1] if after else (0, None)
        return " ".join(self.text[start:end].split())


def without_boilerplate(story: Digest, phrases: Sequence[str]) -> tuple[Digest, dict[str, int]]:
    """The story without what was found in the phrases, and where each that it has begins."""
    sketch, chain = story.sketch, story.chain
    tokens = list(_TOKEN.finditer(sketch.text)) if phrases else []
    words = [token[0] for token in tokens]
    found = {phrase: at for phrase in phrases if (at := boilerplate_words(words, [phrase]))}
    aside = {offset for at in found.values() for n in at for offset in range(*tokens[n].span())}
    marks = [mark for mark in sketch.events if mark.start not in aside]
    kept = {mark.token for mark in marks}
    mentions = [mention for mention in sketch.mentions if mention.start not in aside]
    return story._replace(
        chain=chain._replace(
            events=tuple(event for event in chain.events if event.token in kept),
            verbless=tuple(event for event in chain.verbless if event.token in kept),
        ),
        sketch=sketch._replace(events=marks, mentions=mentions),
        sentences=[s for s in story.sentences if not {s.start, (s.start + s.end) // 2} <= aside],
    ), {phrase: tokens[min(at)].start() for phrase, at in found.items()}
