"""Whether the text presents an event as having happened and, if not, why not."""

from ..chains import FAILED, FUTURE, HAPPENED, HYPOTHETICAL, NEGATED, WANTED
from . import cues
from .clauses import Clauses, is_negation
from .event_nouns import is_rule_or_body

_DEEPEST = 12  # Clauses above an event that are consulted. A bound keeps the time linear.


class StatusRules:
    """The status of each predicate, by the words around it and the clauses above it."""

    def __init__(self, clauses: Clauses) -> None:
        self.clauses, self.tree = clauses, clauses.tree
        self._known: dict[int, str] = {}

    def of_verb(self, verb: int, depth: int = 0) -> str:
        """The status of a verb or a copula."""
        if verb not in self._known:
            own = self._own(verb)
            above = HAPPENED if own or depth > _DEEPEST else self._inherited(verb, depth + 1)
            self._known[verb] = own or above
        return self._known[verb]

    def of_state(self, adjective: int) -> str:
        """The status of an adjective, whether it is a predicate or stands before its noun."""
        tree = self.tree
        word = adjective
        for _ in range(_DEEPEST):
            if any(is_negation(tree, child) for child in tree.children[word]):
                is_contrast = word != adjective and "but" in tree.words[word:adjective]
                if not is_contrast:
                    return NEGATED
            if tree.deps[word] != "conj" or tree.pos[tree.heads[word]] != "ADJ":
                break
            word = tree.heads[word]
        head = tree.heads[word]
        if tree.deps[word] == "amod":
            return self.of_noun(head)
        status = self.of_verb(head) if tree.pos[head] in ("VERB", "AUX") else HAPPENED
        return HAPPENED if status == NEGATED and "but" in tree.words[word:adjective] else status

    def of_noun(self, noun: int) -> str:
        """The status of an event noun. "The delay" takes the event for granted; "a refund" not."""
        tree = self.tree
        is_in_scope = True  # "No" reaches across "or", but not across "and" or a comma.
        for _ in range(_DEEPEST):
            if is_in_scope and self._is_no_one(noun):
                return NEGATED
            if tree.deps[noun] not in ("conj", "compound"):
                break
            is_modifier, noun = tree.deps[noun] == "compound", tree.heads[noun]
            joints = (tree.child(one, ("cc",)) for one in tree.conjuncts(noun))
            is_in_scope &= is_modifier or any(j and tree.words[j] in ("or", "nor") for j in joints)
            if is_modifier and tree.lemmas[noun] in (*cues.OBJECTS, "form", "application"):
                return WANTED  # a refund request
        role, governor = tree.governor(noun)
        lemma = tree.lemmas[governor]
        if role == "without" or role == "of" and tree.words[tree.heads[noun] - 1] == "instead":
            return NEGATED
        if role in ("dobj", "nsubjpass") and (status := self._of_needed(governor)):
            return status
        is_definite = any(tree.words[c] in ("the", "this", "that") for c in tree.children[noun])
        if role in ("dobj", "nsubjpass", "for", "to", "of") and lemma in cues.OBJECTS:
            is_occasion = is_definite and lemma in ("wait", "offer") and role != "for"
            return HAPPENED if is_occasion else cues.OBJECTS[lemma]
        if role not in ("dobj", "attr", "nsubj", "nsubjpass") or governor == noun:
            return HAPPENED
        is_indefinite = not is_definite and tree.child(noun, ("poss",)) is None
        is_supported = lemma in cues.SUPPORTING and (lemma != "be" or role == "attr")
        follows_verb = is_supported or is_indefinite and role != "nsubj"
        return self.of_verb(governor) if follows_verb else HAPPENED

    def _of_needed(self, verb: int) -> str | None:
        """What was not needed did not happen, and what an injury, not a rule, "required" did."""
        tree = self.tree
        if tree.lemmas[verb] not in ("need", "require"):
            return None
        status = self.of_verb(verb)
        subject = self.clauses[verb].subj
        is_cause = subject is not None and not is_rule_or_body(tree.lemmas[subject])
        is_result = is_cause and tree.words[verb] in ("required", "requiring")
        return status if status == NEGATED or is_result else None

    def is_ruled_out(self, verb: int) -> bool:
        """Whether plain words say that a verb did not happen, or ask if it did."""
        is_asked = self.tree.heads[verb] == verb and self._is_question(verb)
        return is_asked or self._is_denied(verb) or self.of_verb(verb) == FAILED

    def _is_denied(self, verb: int) -> bool:
        """Whether a verb's own clause negates it: "was not told", "had no glasses"."""
        clause = self.clauses[verb]
        arguments = (clause.subj, clause.dobj, clause.pivot, self.tree.child(verb, ("attr",)))
        return clause.negated or any(self._is_no_one(w) for w in arguments if w is not None)

    def _own(self, verb: int) -> str | None:
        """The status that a clause's own words give it, if they give any."""
        tree = self.tree
        if self._is_condition(verb):
            return HYPOTHETICAL
        if self._is_denied(verb):
            return NEGATED
        for child in reversed(tree.children[verb]):
            dep, word = tree.deps[child], tree.words[child]
            if dep in ("aux", "auxpass") and self._is_modal(child, verb):
                return cues.AUXILIARIES.get(word, HYPOTHETICAL)
            if dep in ("advmod", "intj") and word in cues.ADVERBS and child < verb:
                return cues.ADVERBS[word]
        is_main = tree.heads[verb] == verb
        return (
            HYPOTHETICAL
            if is_main and (self._is_question(verb) or self._is_imperative(verb))
            else None
        )

    def _is_condition(self, verb: int) -> bool:
        """Whether a clause is like "if we knew", "in case we go" or "had we known"."""
        tree, subject = self.tree, self.clauses[verb].pivot
        for child in tree.children[verb]:
            word = tree.words[child]
            if tree.deps[child] == "mark":
                if word in cues.CONDITIONS or tree.words[child : child + 2] == ["in", "case"]:
                    return True
            elif word == "had" and tree.deps[verb] == "advcl" and subject is not None:
                return child < subject < verb
        return False

    def _is_modal(self, auxiliary: int, verb: int) -> bool:
        """Whether an auxiliary leaves its verb unreal. "We could see" and "we'd eaten" are real."""
        tree, word = self.tree, self.tree.words[auxiliary]
        if word not in cues.AUXILIARIES and tree.tags[auxiliary] != "MD":
            return False
        is_perceived = word == "could" and tree.lemmas[verb] in cues.PERCEIVING
        stands_for_had = word == "'d" and tree.tags[verb] in ("VBN", "VBD")
        return not (is_perceived or stands_for_had) or "have" in tree.words[auxiliary:verb]

    def _inherited(self, verb: int, depth: int) -> str:
        """The status that a clause has from the one above it."""
        tree = self.tree
        role, head = tree.deps[verb], tree.heads[verb]
        if head == verb:
            return HAPPENED
        helpers = [tree.words[c] for c in tree.children[verb] if tree.deps[c] in ("aux", "auxpass")]
        is_infinitive = helpers[:1] == ["to"]
        is_bare = not helpers and tree.tags[verb] in ("VB", "VBG", "VBN")
        if role == "pcomp":
            return self._after_preposition(head, depth)
        if role == "conj" and not is_infinitive:
            return self._conjoined(verb, is_bare, depth)
        if is_infinitive or role in ("xcomp", "ccomp", "oprd") and is_bare and verb > head:
            return self._complement(verb, is_infinitive, depth)
        if tree.pos[head] not in ("VERB", "AUX") or role not in ("ccomp", "advcl"):
            return HAPPENED
        above = self.of_verb(head, depth)
        if role == "ccomp":
            is_doubted = above == NEGATED and tree.lemmas[head] in cues.BELIEVING
            usual = HYPOTHETICAL if is_doubted else HAPPENED
            return (
                cues.FINITE_COMPLEMENTS.get(tree.lemmas[head], usual) if verb > head else HAPPENED
            )
        is_timeless = is_bare or not helpers and tree.tags[verb] in ("VBP", "VBZ")
        is_reason = any(tree.words[c] in ("because", "as", "since") for c in tree.children[verb])
        return (
            above if above in (FUTURE, HYPOTHETICAL) and is_timeless and not is_reason else HAPPENED
        )

    def _conjoined(self, verb: int, is_bare: bool, depth: int) -> str:
        tree = self.tree
        first = tree.heads[verb]
        if tree.pos[first] not in ("VERB", "AUX"):
            return HAPPENED
        if "rather" in tree.words[max(verb - 3, 0) : verb]:
            return NEGATED
        above = self.of_verb(first, depth)
        marker = tree.child(first, ("mark",))
        if marker is not None and tree.words[marker] in cues.CONDITIONS:
            return above
        has_subject = tree.child(verb, ("nsubj", "nsubjpass")) is not None
        is_contrast = any(tree.words[c] == "but" for c in tree.children[first] if c < verb)
        subject = self.clauses[first].pivot
        shares_no_one = subject is not None and self._is_no_one(subject)
        return (
            above
            if (is_bare or shares_no_one) and not has_subject and not is_contrast
            else HAPPENED
        )

    def _after_preposition(self, preposition: int, depth: int) -> str:
        tree = self.tree
        word, governor = tree.words[preposition], tree.heads[preposition]
        if word == "of" and tree.words[preposition - 1] == "instead" or word in ("than", "without"):
            return NEGATED
        if word == "from" and tree.lemmas[governor] in cues.PREVENTING:
            return FAILED
        if tree.lemmas[governor] in ("forward", "plan", "think", "hope", "chance", "intention"):
            return FUTURE if tree.lemmas[governor] in ("forward", "plan") else HYPOTHETICAL
        is_manner = word in ("by", "before", "after") and tree.pos[governor] == "VERB"
        above = self.of_verb(governor, depth) if is_manner else HAPPENED
        return above if above in (FUTURE, HYPOTHETICAL) else HAPPENED

    def _complement(self, verb: int, is_infinitive: bool, depth: int) -> str:
        """An infinitive or a gerund happened if its governor did, unless that implies otherwise."""
        tree = self.tree
        role, head = tree.deps[verb], tree.heads[verb]
        if role == "conj":
            return self.of_verb(head, depth)
        governor = head
        if tree.lemmas[head] == "be" and (adjective := tree.child(head, ("acomp",))) is not None:
            governor = adjective if adjective < verb else head
        lemma = "about" if tree.words[verb - 2 : verb] == ["about", "to"] else tree.lemmas[governor]
        if tree.pos[head] in ("VERB", "AUX"):
            above = self.of_verb(head, depth)
        else:
            above = (
                self.of_state(head) if tree.pos[head] == "ADJ" and depth < _DEEPEST else HAPPENED
            )
        if above == NEGATED and lemma in cues.UNDONE_BY_NEGATION:
            return HAPPENED
        if lemma in cues.PRESUPPOSING and not is_infinitive:
            return HAPPENED
        if (
            lemma == "go"
            and not self.clauses.is_modal(head)
            or lemma == "try"
            and not is_infinitive
        ):
            return above  # went to get it; tried calling
        if lemma in cues.COMPLEMENTS and (
            role != "advcl" or lemma in ("wait", "ask") or governor != head
        ):
            return cues.COMPLEMENTS[lemma]
        if lemma in ("like", "love") and above == HYPOTHETICAL:
            return WANTED
        if any(tree.words[child] == "too" for child in tree.children[governor]):
            return NEGATED
        if role in ("acl", "relcl"):
            is_picked_out = (
                tree.words[head] in cues.PICKED_OUT or tree.words[head - 1] in cues.PICKED_OUT
            )
            return HAPPENED if is_picked_out else HYPOTHETICAL
        return above

    def _is_no_one(self, noun: int) -> bool:
        """Whether a phrase is like "nobody", "no waiter" or "not one server"."""
        words = self.tree.words
        if words[noun] in cues.NO_ONE:
            return words[noun + 1 : noun + 2] != ["but"]
        if words[noun] in cues.NO_IDIOMS:
            return False
        for child in self.tree.children[noun]:
            is_not_one = child > 0 and words[child - 1] == "not" and words[child] in ("one", "a")
            if child < noun and (words[child] in ("no", "neither", "zero", "not") or is_not_one):
                return words[child + 1] not in ("less", "fewer")
        return False

    def _is_question(self, root: int) -> bool:
        """Whether a main clause asks if it is so. One that asks why or how takes it for granted."""
        tree, children = self.tree, self.tree.children[root]
        is_asked = any(child > root and tree.words[child].startswith("?") for child in children)
        opening = tree.words[tree.sentence_start(root) : root]
        return is_asked and cues.ASKING.isdisjoint(opening)

    def _is_imperative(self, root: int) -> bool:
        tree = self.tree
        others = ("nsubj", "nsubjpass", "expl", "aux")
        return tree.tags[root] == "VB" and tree.child(root, others) is None
