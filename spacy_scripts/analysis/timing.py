"""When an event took place, beside the others of its story: by tense, and by before and after."""

from ..chains import AFTER, BEFORE, EARLIER, IN_TURN, UNDATED, VERB
from .predicates import Predicate
from .tree import Tree

_MARKERS = {"after": BEFORE, "once": BEFORE, "following": BEFORE, "upon": BEFORE, "since": EARLIER}
_MARKERS |= {"before": AFTER, "until": AFTER, "till": AFTER, "prior": AFTER}
_HELPERS = ("aux", "auxpass")
_FINITE = ("VBD", "VBP", "VBZ", "MD")
_EARLIER_ADVERBS = frozenset({"earlier", "previously", "beforehand", "originally", "ago"})
_MAX_DEPTH = 8  # Set by judgement, to bound the walk up a long sentence.


def timings(tree: Tree, predicates: list[Predicate]) -> dict[int, tuple[str, int]]:
    """For each predicate's word, one of `chains.TIMINGS` and the word that it is timed by."""
    tenses = {p.clause.verb: _tense(tree, p.clause.verb) for p in predicates}
    past = sum(tense == "past" for tense in tenses.values())
    present = sum(tense == "present" for tense in tenses.values())
    narrative_tense = "past" if 2 * past >= present else "present"
    found = {}
    for predicate in predicates:
        word = predicate.clause.verb
        marker, anchor = _marker(tree, word)
        if marker:
            found[word] = _MARKERS[marker], anchor
        elif tenses[word] == "past perfect" or _is_backdated(tree, word):
            found[word] = EARLIER, _main_verb(tree, word)
        elif tenses[word] == narrative_tense and _is_on_main_line(tree, predicate):
            found[word] = IN_TURN, word
        else:
            found[word] = UNDATED, word
    return found


def _tense(tree: Tree, word: int) -> str:
    """That of the nearest finite verb at or above a word, or "" if there is none."""
    for _ in range(_MAX_DEPTH):
        verbs = [*(c for c in tree.children[word] if tree.deps[c] in _HELPERS), word]
        is_perfect = tree.tags[word] == "VBN" and any(tree.lemmas[v] == "have" for v in verbs[:-1])
        if finite := next((tree.tags[v] for v in verbs if tree.tags[v] in _FINITE), None):
            if finite == "VBD":
                return "past perfect" if is_perfect else "past"
            return "past" if finite == "MD" or is_perfect else "present"
        if tree.heads[word] == word:
            break
        word = tree.heads[word]
    return "past" if tree.tags[word] == "VBN" else ""


def _marker(tree: Tree, word: int) -> tuple[str | None, int]:
    """The "after" of "after we ate", "after eating" or "after the delay", and the verb above it."""
    for _ in range(_MAX_DEPTH):
        if tree.deps[word] != "conj":
            break
        word = tree.heads[word]
    head = tree.heads[word]
    if tree.deps[word] in ("pcomp", "pobj"):
        if tree.words[head] == "to" and tree.words[head - 1] == "prior":
            head -= 1
        markers, head = [head], tree.heads[head]
    else:
        is_adverbial = tree.deps[word] == "advcl"
        markers = [c for c in tree.children[word] if c < word and is_adverbial]
    return next((tree.words[m] for m in markers if tree.words[m] in _MARKERS), None), head


def _is_backdated(tree: Tree, word: int) -> bool:
    return any(tree.words[child] in _EARLIER_ADVERBS for child in tree.children[word])


def _main_verb(tree: Tree, word: int) -> int:
    for _ in range(_MAX_DEPTH):
        word = tree.heads[word]
    return word


def _is_on_main_line(tree: Tree, predicate: Predicate) -> bool:
    """Whether telling it moves the story on. "The fish that I ordered" and "my order" do not."""
    word = predicate.clause.verb
    if predicate.kind != VERB:
        return tree.deps[word] in ("nsubj", "nsubjpass", "dobj", "attr", "acomp")
    is_continued = tree.deps[word] == "relcl" and "," in tree.words[tree.heads[word] : word]
    return tree.deps[word] not in ("relcl", "acl", "amod") or is_continued
