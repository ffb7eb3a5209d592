"""An induced script as a file for a person to read and edit."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from textwrap import shorten

from ..wordnet import definition, nouns
from .counts import NounCounts
from .coverage import listing
from .entries import Entry
from .steps import InducedSteps

WIDTH = 100
EXAMPLES = 12
STEP_EXAMPLES = 4
_YAML_WORDS = frozenset("y n yes no on off true false null".split())


def script_file(
    name: str,
    counts: NounCounts,
    kept: list[Entry],
    suggested: list[Entry],
    steps: InducedSteps,
    boilerplate: Mapping[str, int],
) -> str:
    """The YAML of a script whose protagonist comes first, with `suggested` ones commented out."""
    lines = [
        f"# Induced from {counts.stories} stories. Rename, merge, split or delete what you like.",
        "# A participant is anything under its synsets, and its words. Above each are the words",
        "# that the stories use for it, each with its number of stories.",
        "#   spacy-scripts senses WORD        lists a word's synsets",
        "#   spacy-scripts check FILE INPUT   shows what each participant and step catches",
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
        lines += [*(f"  # {line}" for line in _entry(entry)), ""]
    lines += _steps(steps)
    if boilerplate:
        lines += ["# These recur word for word, and give no participant or event.", "boilerplate:"]
        lines += [f"  - {_scalar(text)}  # {n} stories" for text, n in boilerplate.items()]
    return "\n".join(lines).rstrip() + "\n"


def _steps(found: InducedSteps) -> list[str]:
    if not found.steps:
        return []
    lines = [
        "# A step catches its phrases and their paraphrases. A phrase may name a participant, so",
        "# rename it here too. A step is 'after' one only where the stories clearly say so.",
        "steps:",
    ]
    for number, step in enumerate(found.steps):
        earlier = [s.name for s in found.steps[:number] if (s.name, step.name) in found.supported]
        start = f"  # {step.stories} stories{f', after {earlier[-1]}' if earlier else ''}: "
        comments = (
            _escaped(start + "; ".join(step.examples[:limit]))
            for limit in range(STEP_EXAMPLES, 0, -1)
        )
        lines += islice((line for line in comments if len(line) <= WIDTH), 1)
        lines += _list(f"  {_scalar(step.name)}", step.entries)
    if found.asides:
        lines += ["", "# Frequent events that are no step.", *_list("asides", found.asides)]
    return [*lines, ""]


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
        lines += _list("  words", entry.participant.words)
    return lines


def _synset(name: str) -> str:
    synset = nouns().synset(name)
    assert synset is not None
    start = f"    - {_scalar(name)}  # "
    return start + shorten(definition(synset).gloss, WIDTH - 4 - len(start), placeholder=" ...")


def _list(key: str, words: Iterable[str]) -> list[str]:
    lines = [f"{key}: ["]
    for word in map(_scalar, words):
        if len(lines[-1]) + len(word) > WIDTH - 6 and not lines[-1].endswith("["):
            lines.append(" " * (len(key) + 3))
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
