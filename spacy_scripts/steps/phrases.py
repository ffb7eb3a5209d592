"""The phrases by which a script file lists a step, and the phrases that fit an event of a text."""

import re
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from ..analysis import Analysis, Tree
from ..analysis.partitives import content
from ..analysis.predicates import Predicate
from ..chains import HAPPENED, NOUN, STATE, VERB
from ..participants.labeler import UNSAID
from ..wordnet import nouns
from ..wordnet.verbs import is_verb, verb_lemma, verb_of_noun
from .verbs import LIGHT_VERBS

SUFFIXES = frozenset(
    """aboard about across against along apart around aside at away back by down for from in inside
    into of off on onto out outside over through to together toward towards under up with""".split()
)
PRONOUN = "it"
"""In place of the lemma of any pronoun."""
_PARTICLES = ("in", "out", "off", "up", "down")
_OBJECTS = ("pobj", "pcomp", "prep")
_SKIPPED = frozenset(
    "a an the some my our your his her their its i we be is are was were been being".split()
)


class Phrase(NamedTuple):
    """A verb, event noun or adjective, with whatever must go with it."""

    verb: str
    suffix: str = ""
    """A particle or a preposition."""
    object: str = ""
    """A participant or a word: the direct object, or that of the preposition."""
    subject: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.subject, self.verb, self.suffix, self.object)))


class Filler(NamedTuple):
    """An argument's participant and its head's lemma, each "" if it has none."""

    label: str = ""
    lemma: str = ""


class Occurrence(NamedTuple):
    """A predicate of a text, in the terms of phrases."""

    word: int
    kind: str
    happened: bool
    verbs: tuple[str, ...]
    """Its lemma and then, for an event noun, the verb that it comes from."""
    particle: str
    subject: Filler
    object: Filler
    preps: tuple[tuple[str, Filler], ...]
    words: tuple[int, ...]
    """The word itself, its particle, and the heads of its objects."""

    def phrases(self) -> Iterator[Phrase]:
        """Every phrase that fits it, the closest first."""
        suffixes = [*filter(None, (self.particle, *(prep for prep, _ in self.preps))), ""]
        objects = [(suffix, name) for name in self.object[::-1] if name for suffix in suffixes]
        objects += [(prep, name) for prep, filler in self.preps for name in filler[::-1] if name]
        subjects = [*filter(None, self.subject[::-1]), ""]
        for verb in self.verbs:
            for group in objects, [(suffix, "") for suffix in suffixes]:
                for subject in subjects:
                    yield from (Phrase(verb, suffix, name, subject) for suffix, name in group)

    def phrase(self, protagonist: str | None) -> Phrase:
        """The one phrase that says most of what it is: `board plane`, `hop on bus`, `food come`."""
        verb, is_light = self.verbs[-1], self.verbs[0] in LIGHT_VERBS
        if self.kind == NOUN:
            return Phrase(verb, self.particle)
        name = self.object.label or (
            self.object.lemma if is_light and self.object.lemma != PRONOUN else ""
        )
        if name or self.particle and any(self.object):
            return Phrase(verb, self.particle, name)
        subject = "" if self.subject.label == protagonist else self.subject.label
        if not self.particle and not any(self.object) and self.kind == VERB:
            for prep, filler in self.preps:
                if filler.label and prep in SUFFIXES:
                    return Phrase(verb, prep, filler.label)
        return Phrase(verb, self.particle, "", "" if any(self.object) else subject)


def occurrences(analysis: Analysis, labels: Mapping[int, str]) -> list[Occurrence]:
    """A text's predicates. `labels` are those of `Labeling.labels`."""
    return [occurrence(analysis.tree, predicate, labels) for predicate in analysis.predicates]


def occurrence(tree: Tree, predicate: Predicate, labels: Mapping[int, str]) -> Occurrence:
    """One of them."""
    clause, kind = predicate.clause, predicate.kind
    word, lemma = clause.verb, tree.lemmas[clause.verb]

    def filler(noun: int | None, slot: str = "") -> Filler:
        if slot == predicate.narrator:
            return Filler(labels.get(UNSAID, ""))
        if noun is None:
            return Filler()
        head = content(tree, noun)
        return Filler(
            labels.get(head, ""), tree.lemmas[head] if tree.pos[head] != "PRON" else PRONOUN
        )

    dobj, particle, verbs = clause.dobj, clause.particle or "", (lemma,)
    if kind == NOUN:
        dobj = tree.child(word, ("compound",)) if dobj is None else dobj  # a security check
        particle = noun_particle(tree, word)
    derived = verb_of_noun(lemma) if kind == NOUN else None
    particles = [child for child in tree.children[word] if tree.deps[child] == "prt"]
    objects = [dobj] if dobj is not None else [noun for _, noun in clause.preps[:1]]
    if kind == STATE and clause.subj is not None:
        objects = [clause.subj]
    return Occurrence(
        word,
        kind,
        predicate.status == HAPPENED,
        (*verbs, derived) if derived and derived != lemma else verbs,
        particle,
        filler(clause.subj, "subj"),
        filler(dobj, "dobj"),
        tuple((prep, filler(noun)) for prep, noun in clause.preps),
        (word, *particles, *(content(tree, noun) for noun in objects)),
    )


def noun_particle(tree: Tree, noun: int) -> str:
    """The "in" of "check-in" or of "at check in", or "" if a noun has no such ending."""
    last = noun + 1 + (tree.words[noun + 1 : noun + 2] == ["-"])
    is_particle = last < len(tree) and tree.words[last] in _PARTICLES
    is_particle = (
        is_particle
        and is_verb(tree.lemmas[noun])
        and not (tree.deps[last] == "prt" and tree.heads[last] != noun)
    )
    return tree.words[last] if is_particle and tree.child(last, _OBJECTS) is None else ""


def literal(entry: str, participants: Container[str]) -> Phrase:
    """An entry taken word for word, as `[participant] verb [particle] [participant]`."""
    words = entry.split()
    name = words.pop() if words[1:] and words[-1] in participants else ""
    subject = words.pop(0) if words[1:] and words[0] in participants else ""
    verb, _, suffix = "_".join(words).lower().partition("_")
    return Phrase(verb, suffix, name, subject)


def readings(entry: str, participants: Container[str]) -> list[Phrase]:
    """What an entry in plain English may mean, the likeliest first: "hopped on the bus"."""
    words = [
        part
        for word in entry.split()
        for part in ([word] if word in participants else re.split("[-_]", word.lower()))
        if part and (part not in _SKIPPED or part in participants)
    ]
    if not words:
        return []

    def name(phrase: list[str]) -> str:
        joined = "_".join(phrase)
        if joined in participants or not phrase:
            return joined
        return phrase[-1] if phrase[-1] in participants else _singular(phrase[-1])

    found = []
    for place in sorted(range(len(words)), key=lambda n: _verb_rank(words, n, participants))[:2]:
        head, rest = words[place], words[place + 1 :]
        suffixes = [word for word in rest if word in SUFFIXES]
        start = next((n for n, word in enumerate(rest) if word not in SUFFIXES), len(rest))
        end = next((n for n in range(start, len(rest)) if rest[n] in SUFFIXES), len(rest))
        suffix = "_".join(rest[:start] or suffixes[:1])
        before, after = name(words[:place]), name(rest[start:end])
        if head in SUFFIXES:
            continue
        for verb in dict.fromkeys((verb_lemma(head, ""), head, _singular(head))):
            found.append(Phrase(verb, suffix, after, before))
            if before and not after:  # "flight delayed" and "security check" name an object.
                found.append(Phrase(verb, suffix, before))
            elif after and not before and not is_verb(verb_lemma(head, "")):  # cold food
                found.append(Phrase(verb, suffix, "", after))
    return found


def _verb_rank(words: list[str], place: int, participants: Container[str]) -> tuple[bool, ...]:
    """Lower for the word that is likelier to be a phrase's verb."""
    word = words[place]
    lemma = verb_lemma(word, "")
    is_subject = word in participants and place + 1 < len(words) and not place
    is_subject = is_subject and words[1] not in participants and words[1] not in SUFFIXES
    is_inflected = lemma != word and not word.endswith("s")
    return word in SUFFIXES, not is_verb(lemma), is_subject, not is_inflected


def _singular(word: str) -> str:
    return word if nouns().senses(word) else nouns().dictionary_form(word) or word
