"""The words that tell of an event or a state, each with its arguments and its status."""

from collections.abc import Mapping
from typing import NamedTuple

from ..chains import NOUN, STATE, VERB
from ..wordnet import nouns
from ..wordnet.verbs import event_nouns, is_verb, verb_lemma, verb_of_noun
from . import verbs
from .clauses import Clause, Clauses
from .event_nouns import false_event_nouns
from .status import StatusRules
from .tree import Tree

NARRATOR, OTHER, IMPERATIVE = "narrator", "other", "imperative"

# Adjectives that pick out, count or classify, and so say nothing of how something was.
_LIMITING = frozenset(
    """additional another certain current daily different due each earlier entire extra few
    final first following former further last later least less little main many middle
    more most much new next only original other overall own particular past previous
    rear recent right same second several similar single such third top total usual
    various very whole""".split()
)
_CLASSIFYING = ("al", "ic", "ary", "ese", "ian", "ern")
_FIRST_PERSON = frozenset({"me", "us"})
_SHARING = ("conj", "xcomp", "advcl", "parataxis", "dep")
_LOOK_BACK = 40  # words, for the one just spoken of


class Predicate(NamedTuple):
    """A verb, an event noun or an adjective. Its word is `clause.verb`."""

    clause: Clause
    kind: str
    status: str
    narrator: str | None = None
    """The slot of a narrator who is left unsaid, as in "Ordered the fish"."""


def find_predicates(clauses: Clauses) -> list[Predicate]:
    """The predicates in text order, by rules over the parse."""
    tree, status, events = clauses.tree, StatusRules(clauses), event_nouns()
    found = [Predicate(clauses[verb], VERB, status.of_verb(verb)) for verb in clauses.verbs()]
    false = false_event_nouns(tree)
    for word, pos in enumerate(tree.pos):
        is_event = tree.lemmas[word] in events and word not in false
        if pos == "NOUN" and is_event and tree.deps[word] != "compound":
            found.append(Predicate(noun_clause(tree, word), NOUN, status.of_noun(word)))
        elif pos == "ADJ" and _is_state(tree, word):
            found.append(Predicate(state_clause(clauses, word), STATE, status.of_state(word)))
    found.sort(key=lambda predicate: predicate.clause.verb)
    return with_dropped_subjects(tree, found, {})


def lemma_of(tree: Tree, word: int) -> str:
    """A predicate's lemma, with any part that a hyphen joins to its front: non-existent."""
    lemma = tree.lemmas[word]
    if tree.words[word] == "best":
        lemma = "good"  # A lemmatizer may give "well".
    elif tree.tags[word] == "JJR":
        lemma = tree.words[word]  # What is "barely better" is not said to be good.
    if tree.pos[word] == "VERB" and lemma.isalpha() and not is_verb(lemma):
        lemma = verb_lemma(lemma, "")  # A tagger that takes "drank" for a base form leaves it so.
    is_joined = (
        word > 1 and tree.words[word - 1] == "-" and tree.starts[word] - tree.ends[word - 2] == 1
    )
    return f"{tree.words[word - 2]}-{lemma}" if is_joined else lemma


def noun_clause(tree: Tree, noun: int) -> Clause:
    """The arguments of "their refusal of my claim" and of "the arrival of the food"."""
    preps = [(prep, other) for prep, other in tree.prepositions(noun) if other is not None]
    objects = dict(reversed(preps))
    subj, dobj = objects.get("by", tree.child(noun, ("poss",))), objects.get("of")
    if subj is None and verb_of_noun(tree.lemmas[noun]) in verbs.INTRANSITIVE:
        subj, dobj = dobj, None
    return Clause(noun, subj, dobj, None, [p for p in preps if p[1] not in (subj, dobj)])


def state_clause(clauses: Clauses, adjective: int) -> Clause:
    """What an adjective is said of: its noun, or the subject or object of its verb."""
    tree, first = clauses.tree, _first_conjunct(clauses.tree, adjective)
    role, head = tree.deps[first], tree.heads[first]
    subj = tree.child(first, ("nsubj",))
    if role == "amod":
        subj = head
    elif subj is None and tree.pos[head] in ("VERB", "AUX"):
        clause = clauses[head]
        subj = clause.dobj if role == "oprd" and clause.dobj is not None else clause.pivot
    preps = [(prep, noun) for prep, noun in tree.prepositions(adjective) if noun is not None]
    return Clause(adjective, subj, None, None, preps)


def is_descriptive(tree: Tree, adjective: int) -> bool:
    """Whether an adjective before a noun can tell how something was, as in "a rude waiter"."""
    word, noun = tree.words[adjective], tree.lemmas[tree.heads[adjective]]
    is_term = any(not sense.marked for sense in nouns().senses(f"{word}_{noun}"))  # a hard hat
    return word.isalpha() and word not in _LIMITING and not word.endswith("ical") and not is_term


def with_dropped_subjects(
    tree: Tree, predicates: list[Predicate], known: Mapping[int, str]
) -> list[Predicate]:
    """Fill in each dropped subject, with the `NARRATOR` or an `OTHER` just spoken of.

    `known` has the encoder's answer for some predicates, which may also be `IMPERATIVE`.
    """
    dropped = _dropped_subjects(tree, predicates, known)
    filled = list(predicates)
    latest: int | None = None  # the last subject in the third person
    for number, predicate in enumerate(predicates):
        clause = predicate.clause
        objects = [tree.words[word] for word in (clause.dobj, clause.iobj) if word is not None]
        slot = "subj" if not clause.passive else "dobj" if clause.dobj is None else "iobj"
        whose = dropped.get(clause.verb) if getattr(clause, slot) is None else None
        if whose and _is_heading(tree, clause):
            whose = None
        if whose == NARRATOR and _FIRST_PERSON.isdisjoint(objects):
            filled[number] = predicate._replace(narrator=slot)
        elif (
            whose in (NARRATOR, OTHER) and latest is not None and clause.verb - latest < _LOOK_BACK
        ):
            filled[number] = predicate._replace(clause=clause._replace(**{slot: latest}))  # type: ignore[arg-type]
        subject = clause.dobj if clause.passive else clause.subj
        if subject is not None and tree.deps[subject] in ("nsubj", "nsubjpass"):
            latest = None if tree.words[subject] in ("i", "we") else subject
    return filled


def _is_heading(tree: Tree, clause: Clause) -> bool:
    """Whether a clause is like "Payment received" or "Not Recommended", which tell of no doer."""
    verb = clause.verb
    follows_object = not clause.passive and clause.dobj is not None and clause.dobj < verb
    is_titled = tree.texts[verb].istitle() and verb > 0 and tree.texts[verb - 1].istitle()
    return follows_object or is_titled and tree.tags[verb] in ("VBD", "VBN")


def _dropped_subjects(
    tree: Tree, predicates: list[Predicate], known: Mapping[int, str]
) -> dict[int, str]:
    """The main verbs in the past tense that have no subject, and the verbs that share theirs."""
    dropped: dict[int, str] = {}
    is_narrated = not {"i", "we", "my", "our"}.isdisjoint(tree.words)
    for clause, kind, *_ in predicates:
        verb, head = clause.verb, tree.heads[clause.verb]
        if clause.pivot is not None:
            continue
        if kind == VERB and head in dropped and tree.deps[verb] in _SHARING:
            dropped[verb] = dropped[head]
        elif verb in known:
            dropped[verb] = known[verb]
        elif kind == VERB and head == verb and tree.child(verb, ("expl", "csubj", "agent")) is None:
            helper = tree.child(verb, ("aux", "auxpass"))
            tag = tree.tags[verb if helper is None else helper]
            is_about_another = tag == "VBZ" or not is_narrated and _follows_a_person(tree, verb)
            if tag in ("VBD", "VBN", "VBZ", "MD"):
                dropped[verb] = OTHER if is_about_another else NARRATOR
    return dropped


def _follows_a_person(tree: Tree, verb: int) -> bool:
    earlier = range(max(verb - _LOOK_BACK, 0), verb)
    return any(tree.words[word] in ("he", "she", "his", "employee") for word in earlier)


def _is_state(tree: Tree, adjective: int) -> bool:
    first = _first_conjunct(tree, adjective)
    if tree.deps[first] != "amod":
        return tree.deps[first] in ("acomp", "oprd", "ccomp", "conj", "ROOT")
    is_name = (
        not tree.lower[adjective] and tree.sentences[adjective - 1] == tree.sentences[adjective]
    )
    classifies = tree.words[adjective].endswith(_CLASSIFYING) or is_name and adjective > 0
    return is_descriptive(tree, adjective) and not classifies


def _first_conjunct(tree: Tree, adjective: int) -> int:
    for _ in range(_LOOK_BACK):
        if tree.deps[adjective] != "conj" or tree.pos[tree.heads[adjective]] != "ADJ":
            break
        adjective = tree.heads[adjective]
    return adjective
