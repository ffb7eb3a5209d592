"""A script, and the checks that turn a file's contents into one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import ScriptsError, did_you_mean
from ..wordnet import nouns

FORMAT_VERSION = 1
_KEYS = (
    "name",
    "protagonist",
    "participants",
    "steps",
    "asides",
    "boilerplate",
    "domains",
    "format",
)
_NULLS = ("null", "Null", "NULL", "~")  # The base loader leaves YAML's null as text.
_PARTICIPANT_KEYS = ("synsets", "words", "domains")


@dataclass(frozen=True)
class Participant:
    """What counts as one participant: anything under its synsets, and its words."""

    synsets: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()


@dataclass(frozen=True)
class Script:
    """The participants of a situation and, optionally, the phrases of its steps."""

    name: str
    participants: dict[str, Participant]
    protagonist: str | None = None
    steps: dict[str, tuple[str, ...]] = field(default_factory=dict)
    domains: tuple[str, ...] = ()
    asides: tuple[str, ...] = ()
    """Phrases for events that are no step, however like one they are."""
    boilerplate: tuple[str, ...] = ()
    """Passages that give no participant and no event."""

    @property
    def all_domains(self) -> frozenset[str]:
        """The WordNet Domains that the script or any participant names."""
        return frozenset(self.domains).union(*(p.domains for p in self.participants.values()))

    def to_dict(self) -> dict[str, Any]:
        """The contents of a script file, without what is empty."""
        participants = {
            label: {key: list(value) for key, value in vars(participant).items() if value}
            or {"words": []}
            for label, participant in self.participants.items()
        }
        contents = {
            "name": self.name,
            "protagonist": self.protagonist,
            "domains": list(self.domains),
            "participants": participants,
            "steps": {step: list(verbs) for step, verbs in self.steps.items()},
            "asides": list(self.asides),
            "boilerplate": list(self.boilerplate),
        }
        return {key: value for key, value in contents.items() if value}

    @classmethod
    def from_dict(cls, contents: object, source: str = "The script") -> "Script":
        """The script that a file's contents describe. An error names `source` and the entry."""
        top = _mapping(contents, source, _KEYS)
        if str(top.get("format") or FORMAT_VERSION) != str(FORMAT_VERSION):
            raise ScriptsError(
                f"{source} has format {top['format']}, and this spacy-scripts reads format "
                f"{FORMAT_VERSION}. Upgrade spacy-scripts to open it."
            )
        for key in ("name", "participants"):
            if not top.get(key):
                raise ScriptsError(f"{source} has no '{key}'. Add it, as in: {_EXAMPLE}")
        entries = _mapping(top["participants"], f"{source}, participants")
        if "O" in entries:
            raise ScriptsError(f"{source}, participants: 'O' marks an empty slot. Rename it.")
        participants = {
            label: _participant(entry, f"{source}, participants.{label}")
            for label, entry in entries.items()
        }
        protagonist = top.get("protagonist") or None
        if protagonist and _text(protagonist, f"{source}, protagonist") not in participants:
            raise ScriptsError(
                f"{source}, protagonist: '{protagonist}' is not one of the participants. "
                + did_you_mean(protagonist, participants)
            )
        steps = {
            step: _texts(verbs, f"{source}, steps.{step}")
            for step, verbs in _mapping(top.get("steps") or {}, f"{source}, steps").items()
        }
        name = _text(top["name"], f"{source}, name")
        domains, asides = (
            _texts(top.get(key), f"{source}, {key}") for key in ("domains", "asides")
        )
        passages = top.get("boilerplate")
        if isinstance(passages, str):  # One passage, whose commas are its own.
            passages = [passages] if passages.strip() else []
        boilerplate = _texts(passages, f"{source}, boilerplate")
        return cls(name, participants, protagonist, steps, domains, asides, boilerplate)


_EXAMPLE = "{name: restaurant, participants: {waiter: {synsets: [waiter.n.01]}}}"


def _participant(entry: object, where: str) -> Participant:
    keys = _mapping(entry or {}, where, _PARTICIPANT_KEYS)
    if "synsets" not in keys and "words" not in keys:
        raise ScriptsError(f"{where} would match nothing. Give it 'synsets', 'words' or both.")
    participant = Participant(**{key: _texts(keys[key], f"{where}.{key}") for key in keys})
    for name in participant.synsets:
        if nouns().synset(name) is None:
            raise ScriptsError(
                f"{where}.synsets: '{name}' is not a noun synset of WordNet 3.0. "
                f"{_nearest_synset(name)} `spacy-scripts senses WORD` lists a word's synsets."
            )
    for word in participant.words:
        if nouns().synset(word) is not None:
            raise ScriptsError(f"{where}.words: '{word}' is a synset. It belongs under 'synsets'.")
    return participant


def _nearest_synset(name: str) -> str:
    table = nouns()
    word = name.lower().split(".")[0]
    known = table.dictionary_form(word)
    alike = [known] if known else [other for other in table.words if other[:1] == word[:1]]
    names = (f"{w}.n.{n:02}" for w in alike for n in range(1, len(table.senses(w)) + 1))
    return did_you_mean(name if ".n." in name else f"{word}.n.01", names)


def _mapping(value: object, where: str, keys: tuple[str, ...] = ()) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        expected = f" with the keys {', '.join(keys)}" if keys else ""
        raise ScriptsError(f"{where} must be `key: value` entries{expected}, as in: {_EXAMPLE}")
    spell = str.lower if keys else str  # Our own keys may be typed in any case, unlike labels.
    entries = {
        spell(_text(key, where)): None if entry in _NULLS else entry for key, entry in value.items()
    }
    if len(entries) < len(value):
        raise ScriptsError(f"{where} has a key twice. Give each key once.")
    for key in entries:
        if keys and key not in keys:
            raise ScriptsError(f"{where}: unknown key '{key}'. {did_you_mean(key, keys)}")
    return entries


def _texts(value: object, where: str) -> tuple[str, ...]:
    """A list, which may also be typed without its brackets."""
    if isinstance(value, str):
        value = [item for item in value.split(",") if item.strip()]
    if value is not None and not isinstance(value, list | tuple):
        raise ScriptsError(f"{where} must be a list, as in: [one, two].")
    return tuple(_text(item, where) for item in value or ())


def _text(value: object, where: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ScriptsError(
            f"{where}: expected a name, and found {type(value).__name__}. "
            "Write the name in quotes, and separate names with commas."
        )
    return value.strip().strip("“”")  # YAML does not know a word processor's quotes.
