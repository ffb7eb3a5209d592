"""The InScript corpus (Modi, Anikina, Ostermann and Pinkal, LREC 2016), from a folder or a zip."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from spacy_scripts.errors import ScriptsError

HOME = "http://www.sfb1102.uni-saarland.de/?page_id=2582"
MAX_BYTES = 10_000_000
_STORY = re.compile(r"([a-z]+)_(\d+)\.xml")
_NOT_IDENTITY = re.compile("group|goup", re.IGNORECASE)


class Label(NamedTuple):
    """A stretch of tokens, and its participant or event type if it belongs to the script."""

    start: int
    end: int
    name: str | None


class InScriptStory(NamedTuple):
    """One story with its gold annotation. `chains` hold indexes into `participants`."""

    id: str
    scenario: str
    split: str
    words: list[str]
    sentence_starts: list[bool]
    participants: list[Label]
    events: list[Label]
    chains: list[list[int]]


def read_inscript(path: str | Path) -> list[InScriptStory]:
    """All stories under a folder or in a zip, in order of their ids."""
    # On Windows, `spacy project run` passes a quoted variable on with its quotes.
    stories = {name: _story(name, data) for name, data in _files(Path(str(path).strip('"')))}
    if not stories:
        raise ScriptsError(
            f"There are no InScript stories (such as bus_001.xml) at '{path}'. Download the corpus "
            f"from {HOME} and name its folder or zip: "
            "spacy project run inscript . --vars.inscript PATH"
        )
    return [stories[name] for name in sorted(stories)]


def split_of(number: int) -> str:
    """Which part of the data the story with this number in its name belongs to."""
    return "test" if number % 5 == 0 else "dev" if number % 10 == 1 else "train"


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each story's file name and bytes. A zip is read in place, never unpacked."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                if _STORY.fullmatch(name := Path(member).name):
                    with archive.open(member) as file:
                        yield name, file.read(MAX_BYTES)
    else:
        for found in path.rglob("*.xml"):
            if _STORY.fullmatch(found.name):
                yield found.name, found.read_bytes()


def _story(file_name: str, data: bytes) -> InScriptStory:
    name = file_name.removesuffix(".xml")
    scenario, number = name.split("_")
    try:
        root = ElementTree.fromstring(data)
        tokens = list(root.iter("token"))
        index = {token.attrib["id"]: position for position, token in enumerate(tokens)}
        participants = root.findall("annotations/participants/label")
        numbers = {label.attrib["id"]: n for n, label in enumerate(participants)}
        return InScriptStory(
            name,
            scenario,
            split_of(int(number)),
            [token.attrib["content"] for token in tokens],
            [token.attrib["id"].endswith("-1") for token in tokens],
            [_label(label, index, "ScrPart_") for label in participants],
            [_label(label, index, "ScrEv_") for label in root.findall("annotations/events/label")],
            [
                sorted(numbers[id] for id in chain.attrib["elements"].split() if id in numbers)
                for chain in root.findall("annotations/chains/chain")
                if not _NOT_IDENTITY.search(chain.get("name", ""))
            ],
        )
    except (ParseError, DefusedXmlException, KeyError) as error:
        raise ScriptsError(
            f"{file_name} is not an InScript story ({error!r}). Download the corpus from {HOME}."
        ) from error


def _label(element: Element, index: dict[str, int], prefix: str) -> Label:
    first, name = element.attrib["from"], element.attrib["name"]
    last = element.get("to", first)
    label = name.removeprefix(prefix) if name.startswith(prefix) else None
    return Label(index[first], index[last] + 1, label)
