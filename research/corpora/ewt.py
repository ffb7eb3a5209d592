"""The English Web Treebank, PropBank's roles and It Happened's votes, as the encoder's labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import srsly

from research.corpora.labeled import LabeledText
from spacy_scripts.analysis.universal import to_spacy_scheme

Sentence = dict[str, Any]

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_NO_CLAUSE = ("amod", "compound", "case", "fixed", "mark")
_RELATIVES = ("who", "whom", "which", "that")
_PREDICATIVE_SHARE = 0.12
"""An adjective before a noun tells a state if this share of its uses are predicative. Set by
reading the list: it admits *rude*, *old* and *small*, and not *other*, *new* or *Indian*."""


def read_ewt(folder: Path, split: str) -> list[dict[str, Any]]:
    """The documents of one part of the treebank."""
    return list(srsly.read_gzip_jsonl(folder / f"{split}.jsonl.gz"))


class Labeler:
    """Labels documents. From the training part it learns which slot each PropBank role fills."""

    def __init__(self, training: Sequence[dict[str, Any]]) -> None:
        sentences = [sentence for document in training for sentence in document["sentences"]]
        slots: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.predicative: dict[str, list[bool]] = defaultdict(list)
        for sentence in sentences:
            for word, pos in enumerate(sentence["pos"]):
                if pos == "ADJ":
                    self.predicative[sentence["lemmas"][word]].append(_has_subject(sentence, word))
            for predicate in sentence["predicates"] or ():
                found = _arguments(sentence, predicate["token"])
                for role, head in _roles(sentence, predicate):
                    if head in found:
                        slots[predicate["roleset"], role][found[head]] += 1
        self.slots = {role: counts.most_common(1)[0][0] for role, counts in slots.items()}

    def __call__(self, document: dict[str, Any]) -> LabeledText:
        sentences, text = document["sentences"], document["text"]
        words = [word for sentence in sentences for word in sentence["words"]]
        starts = [start for sentence in sentences for start in sentence["starts"]]
        labeled = LabeledText.at(text, starts, words)
        first = 0
        for sentence in sentences:
            self._label(labeled, sentence, first)
            first += len(sentence["words"])
        return labeled

    def _label(self, labeled: LabeledText, sentence: Sentence, first: int) -> None:
        own_heads = [word if head < 0 else head for word, head in enumerate(sentence["heads"])]
        words = [word.lower().replace("n't", "not") for word in sentence["words"]]
        heads, deps = to_spacy_scheme(words, sentence["pos"], own_heads, sentence["deps"])
        predicates = {one["token"]: one for one in sentence["predicates"] or ()}
        labels = labeled.labels
        for word, place in enumerate(range(first, first + len(words))):
            labeled.heads[place] = first + heads[word]
            labels["dep"][place] = deps[word]
            labels["pos"][place], labels["tag"][place] = (
                sentence["pos"][word],
                sentence["tags"][word],
            )
            if (kind := self._kind(sentence, word, word in predicates)) is not None:
                labels["kind"][place] = kind
            if kind in ("verb", "noun", "state"):
                found = self._slots(sentence, word, predicates.get(word))
                labeled.slots[place] = {first + head: slot for head, slot in found.items()}
                labels["subject"][place] = _dropped_subject(sentence, word)
        for entry in sentence["happened"]:
            weights = [(yes, sure + 1) for yes, sure in entry["votes"]]
            share = sum(yes * weight for yes, weight in weights) / sum(w for _, w in weights)
            labeled.happened[first + entry["token"]] = share

    def _kind(self, sentence: Sentence, word: int, in_propbank: bool) -> str | None:
        """What sort of event a word tells: "" for none, and None if that is not known."""
        pos, dep, lemma = (sentence[key][word] for key in ("pos", "deps", "lemmas"))
        if pos == "VERB" and lemma != "be" and dep not in _NO_CLAUSE:
            return "verb"
        if pos == "ADJ" and dep == "amod":
            uses = self.predicative.get(lemma, [])
            if len(uses) < 3:
                return None
            return "attribute" if sum(uses) >= _PREDICATIVE_SHARE * len(uses) else ""
        if pos == "ADJ" and (in_propbank or _has_subject(sentence, word)):
            return "state"
        if pos == "NOUN" and sentence["predicates"] is None:
            return None
        return "noun" if pos == "NOUN" and in_propbank else ""

    def _slots(self, sentence: Sentence, word: int, predicate: dict | None) -> dict[int, str]:
        """The enhanced dependencies' arguments, and PropBank's for the slots that they leave."""
        is_noun = sentence["pos"][word] == "NOUN"
        found = {} if is_noun else _arguments(sentence, word)
        if predicate is None:
            return found
        for role, head in _roles(sentence, predicate):
            usual = {"ARG0": "subj", "ARG1": "dobj"}.get(role, "")
            slot = self.slots.get((predicate["roleset"], role), usual)
            cases = {sentence["words"][c].lower() for c in _under(sentence, head, "case")}
            is_direct = cases <= {"of", "by", "'s", "'", "from"} if is_noun else not cases
            is_free = head not in found and head != word and slot not in found.values()
            # The noun that a relative clause describes may have a preposition of its own.
            is_described = sentence["heads"][word] == head and "acl" in sentence["deps"][word]
            if slot and is_free and (is_direct or is_described):
                found[head] = slot
        return found


def _arguments(sentence: Sentence, predicate: int) -> dict[int, str]:
    """The slot of each argument's head. A passive reads as its active."""
    is_passive = "Voice=Pass" in sentence["feats"][predicate]
    subjects, objects, found = [], [], {}
    for word, edges in enumerate(sentence["enhanced"]):
        deps = [dep for head, dep in edges if head == predicate]
        if not deps or sentence["pos"][word] not in (*_NOMINAL, "DET"):
            continue
        first = sentence["heads"][word]
        if sentence["deps"][word] == "conj" and any(
            h == predicate for h, _ in sentence["enhanced"][first]
        ):
            continue
        if any(dep.startswith("nsubj") for dep in deps):
            subjects.append(word)
        elif "obj" in deps or "iobj" in deps:
            objects.append(("obj" in deps, word))
        elif "obl:agent" in deps:
            found[word] = "subj"
    if is_passive:
        objects += [(False, word) for word in subjects]
    else:
        found |= dict.fromkeys(subjects, "subj")
    has_direct = any(is_direct for is_direct, _ in objects)
    return found | {
        word: "iobj" if has_direct and not direct else "dobj" for direct, word in objects
    }


def _roles(sentence: Sentence, predicate: dict) -> Iterator[tuple[str, int]]:
    """Each numbered role that a noun phrase fills, with its head."""
    for role, start, end in predicate["roles"]:
        roots = [word for word in range(start, end) if not start <= sentence["heads"][word] < end]
        heads = [word for word in roots if sentence["pos"][word] in _NOMINAL]
        is_clause = (
            heads
            and _under(sentence, heads[-1], "cop")
            and heads[-1] != sentence["heads"][predicate["token"]]
        )
        is_relative = heads and sentence["words"][heads[-1]].lower() in _RELATIVES
        if role[:-1] == "ARG" and heads and not is_clause and not is_relative:
            yield role, heads[-1]


def _under(sentence: Sentence, head: int, dep: str) -> list[int]:
    arcs = enumerate(zip(sentence["heads"], sentence["deps"], strict=True))
    return [word for word, arc in arcs if arc == (head, dep)]


def _has_subject(sentence: Sentence, word: int) -> bool:
    edges = (dep for own in sentence["enhanced"] for head, dep in own if head == word)
    return any("subj" in dep or dep == "expl" for dep in edges)


def _dropped_subject(sentence: Sentence, word: int) -> str:
    """Whom a finite clause with no subject is about: "" for any other clause."""
    helpers = [h for dep in ("aux", "aux:pass", "cop") for h in _under(sentence, word, dep)]
    feats = "|".join(sentence["feats"][verb] for verb in (word, *helpers))
    if _has_subject(sentence, word):
        return ""
    if "VerbForm=Fin" not in feats:
        is_shared = sentence["deps"][word] in ("xcomp", "conj")
        return _dropped_subject(sentence, sentence["heads"][word]) if is_shared else ""
    return "imperative" if "Mood=Imp" in feats else "other" if "Person=3" in feats else "narrator"
