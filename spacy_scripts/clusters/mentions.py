"""Finding the phrases that speak of something, and the word or words that each is known by."""

from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from ..analysis.partitives import content
from ..analysis.tree import Tree
from ..wordnet import nouns
from .animacy import Profile, is_given_name, name_profile, noun_profile

_PRONOUNS = {
    word: kind
    for kind, words in {
        "i": "i me my myself",
        "we": "we us our ourselves",
        "you": "you your yourself yourselves",
        "he": "he him his himself",
        "she": "she her herself",
        "it": "it its itself",
        "they": "they them their themselves",
    }.items()
    for word in words.split()
}
_PRO_FORMS = dict.fromkeys(("this", "that", "these", "those"), "this")
_PRO_FORMS |= dict.fromkeys("one ones mine ours yours hers theirs".split(), "one")
_PRO_FORMS |= {"there": "there", "here": "there"}
_EPITHETS = frozenset("boy chap dude fellow gal gentleman girl guy kid lad lady man woman".split())
_WEATHER = frozenset("drizzle hail rain sleet snow storm thunder".split())
_IMPERSONAL = frozenset("appear happen seem transpire turn".split())
_TIMES = frozenset("dark early late midnight noon rainy sunny time windy".split())
_QUESTIONS = frozenset({"who", "whom", "whose", "which", "what"})
_PROFILES = {
    kind: Profile(kind, kind in ("i", "we", "you", "he", "she"), frozenset({kind}))
    for kind in (*_PRONOUNS.values(), *_PRO_FORMS.values())
}
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
_ADVERBIAL = frozenset({"there", "one", "home"})
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "dative", "pobj"})
_PRENOMINAL = frozenset({"det", "predet", "poss", "amod", "compound", "nummod", "nmod"})
_MODIFIERS = frozenset({"amod", "compound", "nmod"})
_IDIOMS = {"course": "of", "order": "in", "fact": "in", "example": "for", "total": "in"}
# A bare capitalised word of these kinds is more likely a name: Bill, Penny, Robin, Rose.
_NAME_LIKE = ("noun.communication", "noun.possession", "noun.animal", "noun.plant", "noun.act")
_LONGEST_TERM = 3  # words
_LONGEST_PHRASE = 12  # words before the head, which bounds what a wrong parse can take in


@dataclass(slots=True)
class Mention:
    """A noun phrase or pronoun. Its numbers are words of the tree."""

    head: int
    start: int
    end: int
    kind: str
    """`noun`, `name`, or a pronoun's plain form: i, we, you, he, she, it, they, this, one, ..."""
    term: str
    """The dictionary form, which may have several words: `hot_dog`."""
    profile: Profile
    plural: bool
    role: str
    """The dependency label or the preposition by which `governor` uses it."""
    governor: int
    determiner: str = ""
    modifiers: tuple[str, ...] = ()
    measure: bool = False
    """Whether it only measures out another mention, as "a glass" of wine does."""


def find_mentions(
    tree: Tree, vocabulary: Container[str] = (), heads: Container[int] = ()
) -> list[Mention]:
    """The mentions in text order.

    `vocabulary` has terms that WordNet may lack, and `heads` words that are known to be mentions.
    """
    words, pos, deps = tree.words, tree.pos, tree.deps
    mentions: list[Mention] = []
    measured: dict[int, Mention] = {}
    for word, tag in enumerate(pos):
        text, dep = words[word], deps[word]
        if tag not in _NOMINAL and dep not in _ARGUMENTS and word not in heads:
            if text not in _ADVERBIAL or dep == "nummod":
                continue
        elif (dep in ("det", "expl") or tag in ("PUNCT", "ADP")) and word not in heads:
            continue
        role, governor = tree.governor(word)
        relative = text == "that" and deps[governor] == "relcl" and word < governor
        if (relative or text in _QUESTIONS) and word not in heads:
            continue  # A clause reads a relative pronoun as its noun.
        if _IDIOMS.get(text) == words[word - 1] and word not in heads:
            continue
        if text == "it" and role == "nsubj" and _is_empty_it(tree, governor):
            continue
        if word in measured:
            role, governor = measured[word].role, measured[word].governor
        kind = _PRONOUNS.get(text) if tag != "PROPN" or text == "i" else None
        kind = kind or (_PRO_FORMS.get(text) if text != "mine" or tag != "NOUN" else None)
        if kind:
            plural = kind in ("we", "they") or text in ("these", "those", "ones")
            mention = Mention(
                word, word, word + 1, kind, text, _PROFILES[kind], plural, role, governor
            )
        else:
            mention, first = _noun_phrase(tree, word, role, governor, vocabulary)
            while mentions and mentions[-1].head >= first and mentions[-1].head not in heads:
                mentions.pop()  # "ice" is no mention in "ice cream"
        if word + 1 < len(words) and words[word + 1] == "of" and word not in measured:
            inner = content(tree, word)
            if inner != word:
                measured[inner], mention.measure = mention, True
        mentions.append(mention)
    return mentions


def is_epithet(mention: Mention) -> bool:
    """Whether a mention is like "the man", which mostly stands for someone who has another noun."""
    return (
        mention.term in _EPITHETS
        and mention.determiner in ("the", "this", "that")
        and not mention.plural
    )


def _is_empty_it(tree: Tree, verb: int) -> bool:
    """Whether the subject is that of "it rained", "it got late" or "it seems that ..."."""
    lemma, complement = tree.lemmas[verb], tree.child(verb, ("acomp", "attr", "advmod", "oprd"))
    if lemma in _IMPERSONAL:
        return (
            tree.child(verb, ("ccomp", "csubj", "advcl")) is not None
            and tree.child(verb, ("acomp", "oprd", "xcomp")) is None
        )
    is_time = (
        complement is not None
        and lemma in ("be", "get", "grow")
        and tree.words[complement] in _TIMES
    )
    return (
        lemma in _WEATHER
        or is_time
        and (lemma != "be" or tree.words[complement or 0] not in ("late", "early"))
    )


def _noun_phrase(
    tree: Tree, head: int, role: str, governor: int, vocabulary: Container[str]
) -> tuple[Mention, int]:
    """The mention that a noun heads, and the first word of its term."""
    words, deps = tree.words, tree.deps
    start, end, determiner, modifiers = head, head + 1, "", []
    earliest = max(head - _LONGEST_PHRASE, tree.sentence_start(head))
    for child in tree.children[head]:
        dep = deps[child]
        if earliest <= child < head and dep in _PRENOMINAL:
            start = min(start, child)
            if dep in _MODIFIERS:
                modifiers.append(words[child])
            elif not determiner:
                determiner = words[child] if dep == "det" or tree.pos[child] == "PRON" else dep
    for _ in range(_LONGEST_TERM):  # a very large steak
        if start != head:
            start = min([start, *(child for child in tree.children[start] if child >= earliest)])

    term = _term(words[head], tree.lemmas[head], tree.pos[head] == "NOUN")
    plural = term != words[head] and words[head].endswith("s") or tree.tags[head] == "NNS"
    first = head
    for word in range(max(start, head - _LONGEST_TERM + 1), head):
        if deps[word] not in ("det", "poss"):
            prefix = "_".join(words[word:head]).replace("_-", "") + "_"
            found = [
                t for t in (prefix + term, prefix + words[head]) if t in vocabulary or _known(t)
            ]
            if found:
                term, first = found[0], word
                break

    kind, profile = "noun", noun_profile(term)
    alone = start == head and role == "nsubj"  # A tagger takes an opening Bill or Rose for a noun.
    if (
        not tree.lower[head]
        and head not in tree.numbers
        and (tree.pos[head] == "PROPN" or alone and is_given_name(words[head]))
    ):
        place = role in ("at", "in", "near")
        first = head
        while first > start and tree.pos[first - 1] == "PROPN" and not tree.lower[first - 1]:
            first -= 1
        # "The Greek Salad" is a salad, and "Mom" a mother, but "Bill" is no bill.
        name = name_profile(words[first:end], place)
        common = first + 1 == end and name.category != "name.person" and _is_common(term, role)
        common = common and role != "appos"  # my beagle, Biscuit
        if place and first < head or not determiner and not common:
            kind, profile, term = "name", name, "_".join(words[first:end])
    mention = Mention(
        head, start, end, kind, term, profile, plural, role, governor, determiner, tuple(modifiers)
    )
    return mention, first


@lru_cache(maxsize=50_000)
def _term(word: str, lemma: str, is_noun: bool) -> str:
    """The lemma if it is a noun's, and otherwise WordNet's idea of it: taggers err."""
    if is_noun and nouns().senses(lemma):
        return lemma
    return nouns().dictionary_form(word) or (lemma if is_noun else word)


@lru_cache(maxsize=50_000)
def _known(term: str) -> bool:
    return bool(nouns().senses(term))


def _is_common(term: str, role: str) -> bool:
    """Whether a bare word with a capital is a common noun: Mom and Merlot are, Bill is not."""
    if not any(not sense.marked for sense in nouns().senses(term)[:1]):
        return False
    actor = role in ("nsubj", "dobj", "dative", "poss", "conj", "appos")
    return not actor or noun_profile(term).category not in _NAME_LIKE
