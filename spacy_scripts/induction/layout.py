"""An induced script as a file for a person to read and edit."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from textwrap import shorten

from ..wordnet import glossary, nouns
from .counts import NounCounts
from .coverage import listing
from .entries import Entry

WIDTH = 100
EXAMPLES = 12
_YAML_WORDS = frozenset("y n yes no on off true false null".split())


def script_file(name: str, counts: NounCounts, kept: list[Entry], suggested: list[Entry]) -> str:
    """The YAML of a script whose protagonist comes first, with `suggested` ones commented out."""
    lines = [
        f"# Induced from {counts.stories} stories. Rename, merge, split or delete participants.",
        "# A participant is anything under its synsets, and its words. Above each are the words",
        "# that the stories use for it, each with its number of stories.",
        "#   spacy-scripts senses WORD        lists a word's synsets",
        "#   spacy-scripts check FILE INPUT   shows what each participant catches",
        f"name: {_scalar(name)}",
        f"protagonist: {_scalar(kept[0].label)}",
        "participants:",
        f"  # {_viewpoint(counts)}",
    ]
    for entry in kept:
        lines += [*(f"  {line}" for line in _entry(entry)), ""]
    if suggested:
        lines.append("  # Also in the stories. To use one, remove the first '# ' from its lines.")
    for entry in suggested:
        lines += ["", *(f"  # {line}" for line in _entry(entry))]
    return "\n".join(lines).rstrip() + "\n"


def _viewpoint(counts: NounCounts) -> str:
    parts = {"I or we": counts.narrated, "the main character": counts.with_main_character}
    found = ", ".join(f"{who} {stories}" for who, stories in parts.items() if stories)
    return found or "No story has a narrator or a main character."


def _entry(entry: Entry) -> list[str]:
    seen = Counter({word.term: word.usage.stories for word in entry.words if word.usage.stories})
    comments = (
        f"# {_escaped(listing(seen, limit))}" for limit in range(min(len(seen), EXAMPLES), 0, -1)
    )
    lines = list(islice((line for line in comments if len(line) <= WIDTH - 4), 1))
    lines.append(f"{_scalar(entry.label)}:")
    if synsets := entry.participant.synsets:
        lines += ["  synsets:", *map(_synset, synsets)]
    if entry.participant.words or not synsets:
        lines += _words(entry.participant.words)
    return lines


def _synset(name: str) -> str:
    synset = nouns().synset(name)
    assert synset is not None
    start = f"    - {_scalar(name)}  # "
    return start + shorten(glossary()[synset].gloss, WIDTH - 4 - len(start), placeholder=" ...")


def _words(words: Iterable[str]) -> list[str]:
    lines = ["  words: ["]
    for word in map(_scalar, words):
        if len(lines[-1]) + len(word) > WIDTH - 6 and not lines[-1].endswith("["):
            lines.append(" " * 10)
        lines[-1] += f"{word}, "
    lines[-1] = lines[-1].removesuffix(", ") + "]"
    return [line.rstrip() for line in lines]


def _scalar(text: str) -> str:
    """Text as YAML, in quotes unless every reader takes it for a string."""
    if re.fullmatch(r"[A-Za-z]([\w .'-]*\w)?", text) and text.lower() not in _YAML_WORDS:
        return text
    return '"' + _escaped(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def _escaped(text: str) -> str:
    """Text without the characters that YAML refuses, which here include all beyond 16 bits."""
    return "".join(c if c.isprintable() and c <= "\uffff" else f"\\U{ord(c):08x}" for c in text)
