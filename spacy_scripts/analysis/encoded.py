"""A Doc's analysis as the encoder reads it: its own tags, parse, predicates and arguments."""

from copy import copy
from functools import cached_property

import numpy as np
from scipy.special import softmax

from ..chains import HAPPENED, HYPOTHETICAL, NOUN, SLOTS, STATE, VERB
from ..wordnet import nouns
from ..wordnet.verbs import event_nouns, may_name_event, verb_lemma
from .clauses import Clause, Clauses, is_extent
from .document import Analysis
from .event_nouns import false_event_nouns
from .pairs import SLOT_REACH
from .predicates import (
    Predicate,
    is_descriptive,
    noun_clause,
    state_clause,
    with_dropped_subjects,
)
from .status import StatusRules
from .story_encoder import Encoding
from .tree import Tree, children_of

# Chosen on EWT's development part and by reading real reviews. The bonuses are in log odds.
_SLOT_THRESHOLD = 0.3  # The least probability of an argument.
_RULE_BONUS = 4.0  # For a verb or an argument that the rules find in the encoder's parse.
_STATUS_BONUS = {HAPPENED: 1.0, HYPOTHETICAL: -1.0}  # For having happened, by the rules' status.
_CUE_BONUS = -4.0  # The same for any other status, which rests on a cue such as "want".
_PAST_BONUS = 2.5  # The same for a verb in the past that no rule doubts.
_NOUN_BIAS = 1.0  # For an event noun if WordNet has it as one in most uses, and else against.
# Favours a state for an adjective before its noun. Set by reading real reviews.
_ATTRIBUTE_BIAS = 1.0

_ATTRIBUTE = "attribute"
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_CLAUSES = frozenset({"ROOT", "acl", "advcl", "ccomp", "conj", "pcomp", "relcl", "xcomp"})
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj"})


class EncodedAnalysis(Analysis):
    """The pipeline's parse is one of the encoder's inputs, so a slip in it is seldom kept."""

    encoding: Encoding

    def __init__(self, parsed: Tree, encoding: Encoding) -> None:
        self.tree, self.encoding = _corrected(parsed, encoding), encoding

    @cached_property
    def clauses(self) -> Clauses:
        clauses, tree = Clauses(self.tree), self.tree
        read = {VERB: clauses.__getitem__, NOUN: lambda noun: noun_clause(tree, noun)}
        by_rule = {
            word: read[kind](word) if kind in read else state_clause(clauses, word)
            for word, kind in self._kinds.items()
        }
        clauses.replace(self._with_arguments(by_rule))
        return clauses

    @cached_property
    def predicates(self) -> list[Predicate]:
        tree, clauses = self.tree, self.clauses
        rules, odds = StatusRules(clauses), self.encoding.scores["happened"][:, 0]
        found = []
        for word, kind in self._kinds.items():
            if kind != VERB:
                status = rules.of_noun(word) if kind == NOUN else rules.of_state(word)
                found.append(Predicate(clauses[word], kind, status))
            elif not clauses.is_modal(word):
                status = rules.of_verb(word)
                bonus = _STATUS_BONUS.get(status, _CUE_BONUS)
                is_past = tree.tags[word] in ("VBD", "VBN") or tree.words[word].endswith("ed")
                if status == HAPPENED and is_past and tree.words[word] != tree.lemmas[word]:
                    bonus = _PAST_BONUS
                if odds[word] + bonus > 0 and not rules.is_ruled_out(word):
                    status = HAPPENED
                elif status == HAPPENED:
                    status = HYPOTHETICAL
                found.append(Predicate(clauses[word], kind, status))
        subjects = enumerate(self.encoding.labels("subject"))
        dropped = {word: whose for word, whose in subjects if whose}
        return with_dropped_subjects(tree, found, dropped)

    @cached_property
    def _kinds(self) -> dict[int, str]:
        """The kind of each predicate, in text order."""
        tree, kinds, false = self.tree, {}, false_event_nouns(self.tree)
        odds = self.encoding.scores["kind"] + self._kind_biases()
        names = self.encoding.model.classes["kind"]
        for word, kind in enumerate(map(names.__getitem__, odds.argmax(axis=1).tolist())):
            if kind == VERB:
                is_kept = tree.lemmas[word] != "be" and tree.pos[word] == "VERB"
            elif kind == NOUN:
                is_kept = may_name_event(tree.lemmas[word]) and word not in false
            else:
                is_kept = kind == STATE or kind == _ATTRIBUTE and is_descriptive(tree, word)
            if is_kept:
                kinds[word] = STATE if kind == _ATTRIBUTE else kind
        return kinds

    def _kind_biases(self) -> np.ndarray:
        names, usual = self.encoding.model.classes["kind"], event_nouns()
        biases = np.zeros((len(self.tree), len(names)))
        biases[:, names.index(_ATTRIBUTE)] = _ATTRIBUTE_BIAS
        is_usual = np.array([lemma in usual for lemma in self.tree.lemmas])
        biases[:, names.index(NOUN)] = np.where(is_usual, _NOUN_BIAS, -_NOUN_BIAS)
        words = zip(self.tree.pos, self.tree.deps, strict=True)
        is_clause = np.array([pos == "VERB" and dep in _CLAUSES for pos, dep in words])
        biases[:, names.index(VERB)] = _RULE_BONUS * is_clause
        return biases

    def _with_arguments(self, by_rule: dict[int, Clause]) -> dict[int, Clause]:
        """The clauses with the encoder's arguments. An adjective before a noun keeps that noun."""
        tree = self.tree
        asked = [word for word in by_rule if tree.deps[word] != "amod" or self._kinds[word] == VERB]
        words = enumerate(zip(tree.pos, tree.deps, strict=True))
        candidates = [word for word, (pos, dep) in words if pos in _NOMINAL or dep in _ARGUMENTS]
        if not asked or not candidates:
            return by_rule
        left, right, scores = self.encoding.of_pairs(
            "slot", np.array(asked), np.array(candidates), SLOT_REACH, SLOT_REACH
        )
        ruled = np.full((len(tree), len(SLOTS)), -1)
        ruled[asked] = [[-1 if w is None else w for w in by_rule[word][1:4]] for word in asked]
        scores[:, 1:] += _RULE_BONUS * (ruled[left] == right[:, None])
        stretches = self.encoding.stretches
        is_possible = (left != right) & (stretches[left] == stretches[right])
        probabilities = softmax(scores, axis=1)[:, 1:] * is_possible[:, None]
        pairs, slots = np.nonzero(probabilities > _SLOT_THRESHOLD)
        order = np.argsort(-probabilities[pairs, slots], kind="stable")
        filled: dict[int, list[int | None]] = {word: [None] * len(SLOTS) for word in asked}
        chosen = left[pairs[order]].tolist(), right[pairs[order]].tolist(), slots[order].tolist()
        for word, argument, slot in zip(*chosen, strict=True):
            if filled[word][slot] is None and argument not in filled[word]:
                filled[word][slot] = argument
        clauses = dict(by_rule)
        for word, (subj, dobj, iobj) in filled.items():
            dobj = None if dobj is None or is_extent(tree, word, dobj) else dobj
            ruled_subj = by_rule[word].subj
            if _is_adverbial(tree, word) and ruled_subj not in (None, dobj, iobj):
                subj = ruled_subj
            preps = [pair for pair in by_rule[word].preps if pair[1] not in (subj, dobj, iobj)]
            clauses[word] = by_rule[word]._replace(subj=subj, dobj=dobj, iobj=iobj, preps=preps)
        return clauses


def _is_adverbial(tree: Tree, verb: int) -> bool:
    """Whether a verb is like that of "after paying, we left". The treebank gives it no subject."""
    head = tree.heads[verb]
    governor = tree.heads[head] if tree.deps[verb] == "pcomp" else head
    is_attached = tree.deps[verb] in ("advcl", "pcomp") and tree.pos[governor] == "VERB"
    return is_attached and tree.tags[verb] == "VBG" and tree.child(verb, ("nsubj",)) is None


def _corrected(parsed: Tree, encoding: Encoding) -> Tree:
    """The same words with the encoder's tags and parse, and the lemmas that follow from them."""
    tree = copy(parsed)
    tree.pos, tree.tags, tree.deps = map(encoding.labels, ("pos", "tag", "dep"))
    # An auxiliary has no dependants, so a subject or a negation under one is its verb's.
    is_auxiliary = np.array([dep in ("aux", "auxpass") for dep in tree.deps])
    heads = encoding.heads
    tree.heads = np.where(is_auxiliary[heads], heads[heads], heads).tolist()
    for word, head in enumerate(tree.heads):
        # A conjunct does not stand beyond the verb of the noun that it is joined to.
        if tree.deps[word] == "conj" and head < tree.heads[head] < word:
            tree.heads[word], tree.deps[word] = tree.heads[head], parsed.deps[word]
    tree.children = children_of(tree.heads)
    tree.lemmas, tree.lower = list(parsed.lemmas), list(parsed.lower)
    for word, kind in enumerate(encoding.labels("kind")):
        pos = tree.pos[word] = "VERB" if kind == VERB else tree.pos[word]
        if tree.heads[word] == word:
            tree.deps[word] = "ROOT"
        elif tree.deps[word] == "ROOT":
            tree.deps[word] = "dep"
        elif tree.deps[word] == "advmod" and parsed.deps[word] == "prt":
            tree.deps[word] = "prt"  # The treebank takes "away" and "back" for adverbs.
        if pos == "VERB" or pos != parsed.pos[word]:
            tree.lemmas[word] = _lemma(parsed, word, pos, tree.tags[word])
        if pos == "PROPN" or parsed.texts[word].isupper():
            tree.lower[word] = pos != "PROPN"
    return tree


def _lemma(parsed: Tree, word: int, pos: str, tag: str) -> str:
    text = parsed.words[word]
    if pos in ("VERB", "AUX"):
        return verb_lemma(text, tag) if text.isalpha() else parsed.lemmas[word]
    singulars = nouns().singulars(text) if tag == "NNS" else []
    return singulars[0] if singulars else text
