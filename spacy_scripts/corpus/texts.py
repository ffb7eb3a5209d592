"""Plain text: a story in each file, paragraph or line."""

from collections.abc import Iterable, Iterator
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
    lines = enumerate(source.lines(), 1)
    runs: Iterable[Iterator[tuple[int, str]]]
    if split == "lines":
        runs = (iter([(n, line)]) for n, line in lines if line.strip())
    else:
        runs = (run for blank, run in groupby(lines, lambda item: not item[1].strip()) if not blank)
    for number, run in enumerate(runs, 1):
        first, story = next(run)
        for _, line in run:
            if len(story) > MAX_CHARACTERS + 1:
                break
            story += line
        place = f"{source.place}, line {first}"
        yield Story(f"{source.name}:{number}", story.removesuffix("\n"), {}, place)
