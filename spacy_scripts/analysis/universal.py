"""Rewriting a Universal Dependencies parse in the scheme of spaCy's English pipelines.

UD attaches function words to content words. In spaCy's scheme a preposition heads its object, a
copula heads its clause, a name's last word heads it, and each conjunct depends on the one before.
"""

from collections.abc import Iterable
from itertools import pairwise

_LABELS = {
    "root": "ROOT",
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "csubj:pass": "csubjpass",
    "aux:pass": "auxpass",
    "compound:prt": "prt",
    "acl:relcl": "relcl",
    "nmod:poss": "poss",
    "nmod:desc": "compound",
    "det:predet": "predet",
    "cc:preconj": "preconj",
    "obl:agent": "agent",
    "discourse": "intj",
}
_ONLY_UNIVERSAL = frozenset({"root", "obj", "iobj", "obl", "cop", "flat", "fixed"})
_OF_THE_CLAUSE = frozenset(
    "nsubj csubj expl aux mark advcl parataxis intj vocative cc preconj neg dislocated".split()
)
_PREDICATES = {"ADJ": "acomp", "ADV": "advmod", "VERB": "ccomp", "AUX": "ccomp"}
_PREPOSITIONS = frozenset(
    "about after at before by for from in into of on upon with without instead besides".split()
)


def is_universal(labels: Iterable[str]) -> bool:
    """Whether a parse with these dependency labels is in Universal Dependencies."""
    return any(label in _ONLY_UNIVERSAL or ":" in label for label in labels)


def to_spacy_scheme(
    words: list[str], pos: list[str], heads: list[int], deps: list[str]
) -> tuple[list[int], list[str]]:
    """The heads and labels in spaCy's scheme. A root is its own head."""
    parse = _Parse(words, pos, heads, deps)
    for rewrite in (parse.names, parse.copulas, parse.prepositions, parse.conjuncts, parse.rename):
        for word in range(len(words)):
            rewrite(word)
    return parse.heads, parse.deps


class _Parse:
    """A parse that is being rewritten. Each public method rewrites one construction at a word."""

    def __init__(self, words: list[str], pos: list[str], heads: list[int], deps: list[str]) -> None:
        self.words, self.pos, self.heads = words, pos, list(heads)
        self.deps = [_LABELS.get(dep) or dep.partition(":")[0] for dep in deps]
        self.children: list[set[int]] = [set() for _ in words]
        for word, head in enumerate(heads):
            if head != word:
                self.children[head].add(word)
            if self.deps[word] == "advmod" and words[word] in ("not", "never"):
                self.deps[word] = "neg"

    def names(self, word: int) -> None:
        if parts := self._under(word, "flat"):
            self._promote(parts[-1], "compound", self._under(word))
            for part in parts[:-1]:
                self.deps[part] = "compound"

    def copulas(self, word: int) -> None:
        for copula in self._under(word, "cop")[-1:]:
            clause = [child for child in self._under(word) if self._is_of_clause(child, copula)]
            label = "obl" if self._markers(word) else _PREDICATES.get(self.pos[word], "attr")
            self._promote(copula, label, clause)

    def prepositions(self, word: int) -> None:
        for marker in self._markers(word):
            is_clause = self.deps[marker] == "mark"
            outer = [child for child in self._under(word, "cc") if child < marker]
            self._promote(marker, "pcomp" if is_clause else "pobj", outer)
            if self.deps[marker] in ("obl", "nmod", "advcl", "acl", "pobj", "pcomp"):
                self.deps[marker] = "prep"
            for inner in self._under(marker, "fixed")[-1:]:  # out of the oven
                self.deps[inner] = "prep"
                self._attach(word, inner)

    def conjuncts(self, word: int) -> None:
        for earlier, later in pairwise([word, *self._under(word, "conj")]):
            self._attach(later, earlier)
            for conjunction in self._under(later, "cc"):
                if conjunction < later:
                    self._attach(conjunction, earlier)

    def rename(self, word: int) -> None:
        dep, pos, head = self.deps[word], self.pos[word], self.heads[word]
        if dep == "mark" and self.words[word] == "to":
            self.deps[word] = "aux"
        elif dep in ("obl", "nmod") and pos == "ADP":
            self.deps[word] = "prep"
        elif dep == "obl" or dep == "nmod" and word > head:
            self.deps[word] = "npadvmod"
        elif dep == "dative" and not self._under(head, "dobj"):
            self.deps[word] = "dobj"
        elif dep == "xcomp" and pos not in ("VERB", "AUX"):
            self.deps[word] = "acomp" if pos == "ADJ" and not self._under(head, "dobj") else "oprd"

    def _under(self, head: int, dep: str | None = None) -> list[int]:
        return sorted(child for child in self.children[head] if dep in (None, self.deps[child]))

    def _markers(self, word: int) -> list[int]:
        """The prepositions of a noun or of a gerund."""
        markers = [] if self.deps[word] == "poss" else self._under(word, "case")
        if self.words[word].endswith("ing") and not self._under(word, "nsubj"):
            markers += [m for m in self._under(word, "mark") if self.words[m] in _PREPOSITIONS]
        return [marker for marker in markers if self.pos[marker] != "PART"]

    def _is_of_clause(self, child: int, copula: int) -> bool:
        """Whether a dependant of a copula's predicate belongs to the whole clause."""
        dep, predicate = self.deps[child], self.heads[child]
        if self.pos[predicate] == "VERB":
            return child < copula
        if dep == "conj":
            is_verb = self.pos[child] in ("VERB", "AUX")
            return is_verb or bool(self._under(child, "nsubj") or self._under(child, "cop"))
        is_outside = child < copula < predicate
        return is_outside or dep in _OF_THE_CLAUSE or self.words[child] in (".", "!", "?")

    def _promote(self, word: int, label: str, dependants: list[int]) -> None:
        """Put a word in its head's place. The head goes under it as `label`, with `dependants`."""
        old = self.heads[word]
        self._attach(word, word if self.heads[old] == old else self.heads[old])
        self.deps[word], self.deps[old] = self.deps[old], label
        for dependant in (old, *dependants):
            if dependant != word:
                self._attach(dependant, word)

    def _attach(self, word: int, head: int) -> None:
        self.children[self.heads[word]].discard(word)
        self.heads[word] = head
        if head != word:
            self.children[head].add(word)
