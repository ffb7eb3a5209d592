"""The inventory of frames: their roles, their lexical units and the relations between them."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..analysis import Tree
from .types import Annotated, Target

_SHARING_RELATIONS = "Inheritance Subframe Using Perspective_on Causative_of Inchoative_of".split()


class RoleType(NamedTuple):
    """Whether a role is core, and the semantic type of its fillers ("" if it has none)."""

    core: bool = True
    semantic_type: str = ""


class Relation(NamedTuple):
    """A frame relation such as Inheritance. `roles` pairs the parent's roles with the child's."""

    kind: str
    parent: str
    child: str
    roles: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Lexicon:
    """Each frame's roles and lexical units. `spellings` maps other wordings to their units."""

    roles: dict[str, dict[str, RoleType]] = field(default_factory=dict)
    units: dict[str, list[str]] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    spellings: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def frames(self) -> list[str]:
        """The frames' names, in a fixed order."""
        return sorted(self.roles)

    @cached_property
    def frame_ids(self) -> dict[str, int]:
        """Each frame's place in `frames`."""
        return {frame: number for number, frame in enumerate(self.frames)}

    @cached_property
    def frames_of_unit(self) -> dict[str, list[str]]:
        """For "call.v", the frames that list it."""
        index: dict[str, list[str]] = {}
        for frame in self.frames:
            for unit in self.units[frame]:
                index.setdefault(unit, []).append(frame)
        return index

    @cached_property
    def units_of_words(self) -> dict[str, list[str]]:
        """For "call", the units of any part of speech that are spelt so."""
        index = {words: list(units) for words, units in self.spellings.items()}
        for unit in self.frames_of_unit:
            if unit not in index.setdefault(words_of(unit), []):
                index[words_of(unit)].append(unit)
        return index

    @cached_property
    def parents(self) -> dict[Hashable, list[Any]]:
        """For each frame, and each (frame, role), the parents with which it shares weights."""
        parents: dict[Hashable, list[Any]] = {}
        for kind, parent, child, roles in self.relations:
            if kind in _SHARING_RELATIONS:
                parents.setdefault(child, []).append(parent)
                for above, below in roles:
                    parents.setdefault((child, below), []).append((parent, above))
        return parents

    def units_for(self, tree: Tree, target: Target) -> list[str]:
        """The units that a target may stand for, by its lemmas or its forms."""
        keys = keys_of(tree, target)
        return list(dict.fromkeys(u for key in keys for u in self.units_of_words.get(key, ())))

    def frames_with(self, units: Iterable[str]) -> list[str]:
        """The frames that list any of the units, in alphabetical order."""
        return sorted({frame for unit in units for frame in self.frames_of_unit[unit]})

    def including(self, sentences: Iterable[Annotated]) -> "Lexicon":
        """A copy that also has every frame, role, unit and spelling that the sentences use."""
        roles = {frame: dict(types) for frame, types in self.roles.items()}
        units = {frame: list(names) for frame, names in self.units.items()}
        spellings = {words: list(names) for words, names in self.spellings.items()}
        for (tree, _), frames in sentences:
            for found in frames:
                keys = keys_of(tree, found.target)
                unit = found.unit or f"{keys[0]}.{part_of_speech(tree, found.target[0])}"
                types = roles.setdefault(found.frame, {})
                types.update({r.name: RoleType() for r in found.roles if r.name not in types})
                if unit not in units.setdefault(found.frame, []):
                    units[found.frame].append(unit)
                if words_of(unit) not in keys and unit not in spellings.setdefault(keys[-1], []):
                    spellings[keys[-1]].append(unit)
        return Lexicon(roles, units, self.relations, spellings)

    def to_json(self) -> dict[str, Any]:
        """Plain values for `from_json`."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Lexicon":
        """The lexicon that `to_json` described."""
        roles = {
            frame: {name: RoleType(*values) for name, values in types.items()}
            for frame, types in data["roles"].items()
        }
        relations = [Relation(*values) for values in data["relations"]]
        return cls(roles, data["units"], relations, data["spellings"])


_PARTS_OF_SPEECH = {
    "VERB": "v", "AUX": "v", "NOUN": "n", "PROPN": "n", "PRON": "n", "ADJ": "a", "ADV": "adv",
    "ADP": "prep", "NUM": "num", "SCONJ": "scon", "CCONJ": "c", "DET": "art", "INTJ": "intj",
}  # fmt: skip


def part_of_speech(tree: Tree, word: int) -> str:
    """The word's part of speech as a unit's name ends: "v", "n", "a" and so on."""
    return _PARTS_OF_SPEECH.get(tree.pos[word], "x")


def words_of(unit: str) -> str:
    """A unit's words as spaCy splits them, less its gloss: "can't [modal].v" gives "ca n't"."""
    words = re.sub(r"[(\[].*[)\]]", "", unit.rpartition(".")[0]).lower().replace("_", " ")
    return " ".join(re.sub(r"(-|n't|'s\b)", r" \1 ", words).split())


def keys_of(tree: Tree, target: Target) -> list[str]:
    """The ways to look a target up: as lemmas, with one end inflected, and as it is written."""
    forms = [tree.texts[word].lower() for word in target]
    lemmas = [_singular_lemma(tree, word) for word in target]
    ways = (lemmas, lemmas[:1] + forms[1:], forms[:-1] + lemmas[-1:], forms)
    return [" ".join(words) for words in ways]


def lemma_of(tree: Tree, word: int) -> str:
    """The word's lemma. The tree gives "be" for every 's, though a possessive is no verb."""
    lemma = tree.lemmas[word]
    if not lemma or (lemma == "be" and tree.pos[word] not in ("VERB", "AUX")):
        return tree.texts[word].lower()
    return lemma


def _singular_lemma(tree: Tree, word: int) -> str:
    lemma = lemma_of(tree, word)
    # spaCy leaves the plural on a word that it takes for a name, as in "Bell Laboratories".
    return re.sub("s$", "", re.sub("ies$", "y", lemma)) if tree.tags[word] == "NNPS" else lemma


def head_of(tree: Tree, target: Target) -> int:
    """The target's word that is nearest to the root."""

    def depth(word: int) -> int:
        steps = 0
        while tree.heads[word] != word:
            word, steps = tree.heads[word], steps + 1
        return steps

    return min(target, key=depth) if len(target) > 1 else target[0]
