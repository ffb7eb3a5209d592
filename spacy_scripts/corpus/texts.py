"""Plain text: a story in each file, paragraph or line."""

from collections.abc import Iterator
from itertools import groupby

from .sources import Source
from .story import MAX_CHARACTERS, Story

SPLITS = ("files", "paragraphs", "lines")


def read_text(source: Source, split: str) -> Iterator[Story]:
    """The stories of a text file. One that is too long is read only far enough to show it."""
    if split == "files":
        with source.text() as text:
            yield Story(source.name, text.read(MAX_CHARACTERS + 1), {}, source.place)
        return
    groups = groupby(
        enumerate(source.lines(), 1),
        key=lambda line: bool(line[1].strip()) and (split == "paragraphs" or line[0]),
    )
    for number, group in enumerate((group for filled, group in groups if filled), 1):
        first, story = next(group)
        for _, line in group:
            if len(story) > MAX_CHARACTERS + 1:
                break
            story += line
        place = f"{source.place}, line {first}"
        yield Story(f"{source.name}:{number}", story.removesuffix("\n"), {}, place)
