"""Who does what to whom: each verb's logical arguments, wherever the sentence puts them."""

from typing import NamedTuple

from . import verbs
from .tree import Tree

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_NO_CLAUSE = frozenset({"aux", "auxpass", "amod", "compound", "case", "prep", "fixed"})
_IN_ANOTHER_CLAUSE = ("aux", "auxpass", "amod", "xcomp")
_RELATIVES = frozenset({"who", "whom", "which", "that"})
_RELATIVE_ADVERBS = frozenset({"where", "when", "why", "whose"})
# Nouns that say when, where or how, and so are no argument of the clause that describes them.
_CIRCUMSTANCES = frozenset(
    """time day date night evening morning moment minute hour week year way reason place room chance
    trouble difficulty fun""".split()
)
_MODAL_FORMS = ("going", "supposed", "used")
_DONE = ("done", "finished")
_LIKE_PARTICIPLES = ("cut", "put", "set", "split", "shut")  # Taggers take these for infinitives.
_PEOPLE = ("i", "we", "you", "he", "she", "they")
_NEGATIONS = frozenset({"not", "never", "neither", "nor"})


class Clause(NamedTuple):
    """A verb and the words that head its arguments. A passive reads as its active."""

    verb: int
    subj: int | None
    dobj: int | None
    iobj: int | None
    preps: list[tuple[str, int]]
    particle: str | None = None
    negated: bool = False
    passive: bool = False
    pivot: int | None = None
    """The grammatical subject, which a clause without one borrows."""
    gap: int | None = None
    """The noun of a relative clause whose place is further down: the steak I wanted to order _."""


def clause_numbers(tree: Tree) -> list[int]:
    """For each word, a number for its clause: that of its nearest verb, or else of its root."""
    tops: dict[int, int] = {}
    for word in range(len(tree)):
        path = [word]
        while word not in tops and tree.heads[word] != word and len(path) <= len(tree):
            if tree.pos[word] in ("VERB", "AUX") and tree.deps[word] not in _IN_ANOTHER_CLAUSE:
                break
            word = tree.heads[word]
            path.append(word)
        tops.update(dict.fromkeys(path, tops.get(word, word)))
    numbers: dict[int, int] = {}
    return [numbers.setdefault(tops[word], len(numbers)) for word in range(len(tree))]


def is_negation(tree: Tree, word: int) -> bool:
    """Whether a word negates its head. Those of "not only" and "why not" do not."""
    words = tree.words
    if words[word] not in _NEGATIONS or words[word] == "nor" and word > tree.heads[word]:
        return False
    is_additive = words[word + 1 : word + 2] == ["only"] or words[word : word + 2] == [
        "not",
        "just",
    ]
    return not is_additive and words[word - 1] != "why"


def is_extent(tree: Tree, verb: int, noun: int) -> bool:
    """Whether what looks like an object says how far or how long: "fell 8 feet"."""
    return tree.lemmas[verb] in verbs.INTRANSITIVE and tree.child(noun, ("nummod",)) is not None


def _follows_nor(tree: Tree, verb: int) -> bool:
    """Whether a verb is the second of "neither ... nor", whose "nor" depends on the first."""
    if tree.deps[verb] != "conj":
        return False
    siblings = tree.children[tree.heads[verb]]
    return any(tree.words[word] == "nor" for word in siblings if word < verb)


class Clauses:
    """The clauses of a tree, each worked out when first asked for."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._known: dict[int, Clause] = {}
        self._above: dict[int, int | None] = {}

    def verbs(self) -> list[int]:
        """The verbs that tell of an event: no copulas and no auxiliaries."""
        tree = self.tree
        return [
            word
            for word, pos in enumerate(tree.pos)
            if (pos == "VERB" or pos == "AUX" and tree.lemmas[word] in ("have", "do", "get"))
            and tree.deps[word] not in _NO_CLAUSE
            and tree.lemmas[word] != "be"
            and tree.lemmas[word][:1].isalpha()
            and not self.is_modal(word)
        ]

    def replace(self, clauses: dict[int, Clause]) -> None:
        """Take these clauses in the place of what the rules find at their words."""
        self._known |= clauses

    def __getitem__(self, verb: int) -> Clause:
        # A clause needs the one above it. A loop gets there however deep the tree is.
        pending: dict[int, int | None] = {}
        word: int | None = verb
        while word is not None and word not in self._known and word not in pending:
            pending[word] = self.matrix(word)
            word = pending[word]
        for word, above in reversed(pending.items()):
            self._known[word] = self._read(word, None if above is None else self._known.get(above))
        return self._known[verb]

    def matrix(self, word: int) -> int | None:
        """The nearest predicate above a word."""
        tree, path = self.tree, [word]
        found: int | None = None
        while tree.heads[word] != word and len(path) <= len(tree):
            if word in self._above:
                found = self._above[word]
                break
            word = tree.heads[word]
            if tree.pos[word] in ("VERB", "AUX") or tree.child(word, _SUBJECTS) is not None:
                found = word
                break
            path.append(word)
        self._above.update(dict.fromkeys(path, found))
        return found

    def is_modal(self, verb: int) -> bool:
        """Whether this is "have to", "going to", "used to" or "supposed to"."""
        tree = self.tree
        return (
            (tree.lemmas[verb] == "have" or tree.words[verb] in _MODAL_FORMS)
            and tree.words[verb + 1 : verb + 2] == ["to"]
            and tree.child(verb, ("xcomp",)) is not None
            and (tree.child(verb, ("auxpass",)) is None or tree.words[verb] == "supposed")
        )

    def _read(self, verb: int, matrix: Clause | None) -> Clause:
        tree = self.tree
        words, deps, lemma = tree.words, tree.deps, tree.lemmas[verb]
        found: dict[str, int] = {}
        objects: list[int] = []
        negated = False
        for child in tree.children[verb]:
            dep = deps[child]
            if dep == "dobj" and is_extent(tree, verb, child):
                continue
            if dep == "dobj" or dep == "dative" and tree.pos[child] != "ADP":
                objects.append(child)
            else:
                found[dep] = child
                negated = negated or is_negation(tree, child)
        preps = list(tree.prepositions(verb))
        role, head = deps[verb], tree.heads[verb]
        pivot = found.get("nsubj", found.get("nsubjpass"))
        borrows = pivot is None and found.keys().isdisjoint(_SUBJECTS)
        # "When I was done" looks like a passive, and "I had my hair cut" does not.
        passive = ("auxpass" in found or "nsubjpass" in found) and words[verb] not in _DONE
        infinitive = role != "conj" and "to" in (words[found.get(d, verb)] for d in ("aux", "mark"))
        if borrows:
            pivot = self._controller(verb, matrix, infinitive)
            marker = head if role == "pcomp" else found.get("mark", verb)
            negated = negated or words[marker] == "without"
        if not passive and "aux" not in found and (borrows or role == "ccomp"):
            passive = self._is_bare_passive(verb, matrix, bool(objects), preps)
            if matrix and role == "conj" and matrix.negated:
                is_finite = tree.tags[verb] in ("VBD", "VBZ")
                negated = negated or not is_finite and words[verb - 1] != "but"
        negated = negated or _follows_nor(tree, verb)

        gap = matrix.gap if matrix and role in ("xcomp", "ccomp") else None
        if role == "relcl" or role == "acl" and not borrows and "mark" not in found:
            gap = None if borrows and not infinitive else head
            if tree.lemmas[head] in _CIRCUMSTANCES or self._has_relative_adverb(verb):
                gap = None
        if gap is not None or role == "relcl":
            noun = head if gap is None else gap
            if pivot is not None and words[pivot] in _RELATIVES:
                pivot, gap = noun, None
            elif any(words[other] in _RELATIVES for other in objects):
                objects, gap = [other for other in objects if words[other] not in _RELATIVES], noun
        for position, (prep, stranded) in enumerate(preps):
            if gap is not None and (stranded is None or words[stranded] in _RELATIVES):
                preps[position], gap = (prep, gap), None
        if gap is not None and "xcomp" not in found and "ccomp" not in found:
            if not objects and lemma not in verbs.INTRANSITIVE or lemma in _DITRANSITIVE:
                objects.append(gap)
            gap = None
        if not objects and not passive:
            objects = self._object_elsewhere(verb, found)

        subj = pivot
        if passive:
            subj = next((noun for prep, noun in preps if prep == "by"), None)
            preps = [(prep, noun) for prep, noun in preps if noun != subj]
            if pivot is not None:
                objects.insert(0, pivot)
        return Clause(
            verb,
            subj,
            objects[:2][-1] if objects else None,
            objects[0] if len(objects) > 1 else None,
            [(prep, noun) for prep, noun in preps if noun is not None],
            words[found["prt"]] if "prt" in found else self._direction(verb, bool(objects)),
            negated,
            passive,
            pivot,
            gap,
        )

    def _direction(self, verb: int, has_object: bool) -> str | None:
        """The particle of "took the plates away", which parsers mostly call an adverb."""
        tree = self.tree
        for child in tree.children[verb] if has_object else ():
            is_bare = tree.deps[child] == "advmod" and tree.child(child, ("npadvmod",)) is None
            if is_bare and child > verb and tree.words[child] in ("away", "back"):
                return tree.words[child]
        return None

    def _controller(self, verb: int, matrix: Clause | None, infinitive: bool) -> int | None:
        """The understood subject of a verb that has none of its own."""
        tree = self.tree
        role = tree.deps[verb]
        describes, noun = role in ("acl", "relcl"), tree.heads[verb]
        if describes and not infinitive and tree.lemmas[noun] not in _CIRCUMSTANCES:
            return noun
        if matrix is None or infinitive and self._is_impersonal(matrix, describes):
            return None
        if not matrix.passive:
            governing = tree.lemmas[matrix.verb]
            if describes:
                chosen = matrix.iobj  # gave us time to decide
            elif role in ("xcomp", "ccomp"):
                chosen = None if governing in verbs.SUBJECT_CONTROL else matrix.dobj
            elif infinitive:
                chosen = matrix.dobj if governing in verbs.OBJECT_CONTROL else None
            else:
                marker = tree.heads[verb] if role == "pcomp" else tree.child(verb, ("mark",))
                judged = marker is not None and tree.words[marker] in ("for", "from", "of", "into")
                chosen = matrix.dobj if judged and governing in verbs.JUDGING else None
            if chosen is not None:
                return chosen
        return matrix.pivot

    def _is_impersonal(self, matrix: Clause, describes: bool) -> bool:
        """Whether a copula's subject does not do what follows: it is best to go; a way to relax."""
        tree = self.tree
        copular = tree.lemmas[matrix.verb] == "be"
        subject = "" if matrix.pivot is None else tree.words[matrix.pivot]
        return copular and (subject == "it" or describes and subject not in _PEOPLE)

    def _is_bare_passive(
        self,
        verb: int,
        matrix: Clause | None,
        has_object: bool,
        preps: list[tuple[str, int | None]],
    ) -> bool:
        """Whether a verb without an auxiliary is a passive: once seated, we ordered."""
        tree = self.tree
        role, tag, word = tree.deps[verb], tree.tags[verb], tree.words[verb]
        if word.endswith("ing") and word != tree.lemmas[verb] or word in _DONE:
            return False
        if tag not in ("VBN", "VBD", "") and not (role == "ccomp" and word in _LIKE_PARTICIPLES):
            return False
        if tree.lemmas[verb] in verbs.INTRANSITIVE:
            return False
        if role == "ccomp":
            causing = matrix is not None and tree.lemmas[matrix.verb] in verbs.CAUSATIVE
            return (
                causing
                and not has_object
                and (tag == "VBN" or tree.lemmas[verb] in verbs.TRANSITIVE)
            )
        if role == "conj":
            if matrix is None or not matrix.passive:
                return False
            if any(prep == "by" for prep, _ in preps):
                return True
            if has_object:
                return tag == "VBN" and tree.lemmas[verb] in _DITRANSITIVE
            return tag != "VBD"
        if tree.child(verb, ("mark",)) is not None and word == tree.lemmas[verb] and tag != "VBN":
            return False
        return not has_object and (role == "acl" or tag == "VBN" and role in ("advcl", "xcomp"))

    def _has_relative_adverb(self, verb: int) -> bool:
        tree = self.tree
        return not _RELATIVE_ADVERBS.isdisjoint(tree.words[tree.heads[verb] : verb][:3])

    def _object_elsewhere(self, verb: int, found: dict[str, int]) -> list[int]:
        """An object that the parse hangs under another verb."""
        tree = self.tree
        lemma, noun = tree.lemmas[verb], None
        if lemma in verbs.OBJECT_CONTROL and (inner := found.get("ccomp")) is not None:
            helpers = [tree.words[c] for c in tree.children[inner] if tree.deps[c] in _HELPERS]
            bare = tree.words[inner] == tree.lemmas[inner] or tree.words[inner].endswith("ing")
            if inner > verb and bare and helpers in ([], ["to"]):
                noun = tree.child(inner, ("nsubj",))
        elif lemma in verbs.TRANSITIVE and found.get("conj") == verb + 2:
            noun = tree.child(verb + 2, ("dobj",))
        return [] if noun is None else [noun]


_DITRANSITIVE = verbs.GIVING | verbs.SENDING
_HELPERS = ("aux", "auxpass", "mark")
