"""Looking a word up in WordNet, to choose its synset for a script file."""

from dataclasses import dataclass
from textwrap import fill
from typing import NamedTuple

from ..errors import ScriptsError, did_you_mean
from .table import definition, nouns


class SynsetEntry(NamedTuple):
    """One synset of a word."""

    name: str
    words: tuple[str, ...]
    gloss: str
    hypernyms: tuple[str, ...]
    """A path up to the root, nearest first."""


@dataclass(frozen=True)
class Senses:
    """A word's synsets, commonest first. `str` lays them out for a terminal."""

    senses: list[SynsetEntry]

    def __str__(self) -> str:
        return "\n\n".join(
            "\n".join(
                fill(text, 100, initial_indent=indent, subsequent_indent="    ")
                for indent, text in (
                    ("", f"{sense.name}  ({', '.join(sense.words)})"),
                    ("    ", sense.gloss),
                    ("    under ", " < ".join(sense.hypernyms)),
                )
                if text
            )
            for sense in self.senses
        )


def senses(word: str) -> Senses:
    """The noun synsets of a word or phrase, which may be a plural, or of a synset's name."""
    table, term = nouns(), "_".join(word.lower().split())
    if (named := table.synset(term)) is not None:
        return Senses([_synset_entry(named)])
    spellings = (term, term.replace("-", "_"), term.replace("_", "-"))
    forms = [form for spelling in spellings for form in (spelling, *table.singulars(spelling))]
    synsets = dict.fromkeys(sense.synset for form in forms for sense in table.senses(form))
    if not synsets:
        hint = did_you_mean(term, (other for other in table.words if other[:1] == term[:1]))
        raise ScriptsError(
            f"WordNet has no noun '{word}'. {hint and hint + ' '}A script can still match it: "
            "list it under a participant's `words`."
        )
    return Senses(list(map(_synset_entry, synsets)))


def _synset_entry(synset: int) -> SynsetEntry:
    table, (words, gloss) = nouns(), definition(synset)
    path = [synset]
    while parents := table.hypernyms(path[-1]):
        path.append(parents[0])
    name, *hypernyms = map(table.name, path)
    return SynsetEntry(
        name, tuple(word.replace("_", " ") for word in words), gloss, tuple(hypernyms)
    )
