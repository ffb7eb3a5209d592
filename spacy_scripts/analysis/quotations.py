"""Direct speech: where it is, and the verb that reports it."""

from typing import NamedTuple

from ..wordnet import nouns
from . import verbs
from .tree import Tree

_REACH = 6  # How many words from a quotation its reporting verb may stand.
_LONGEST_UNMARKED = 40  # words
_SPEECH_OPENINGS = frozenset("i we you my our your sorry no yes oh well".split())
_DIRECT = frozenset("answer reply respond say shout whisper yell".split())


class Quotation(NamedTuple):
    """The words from one quotation mark to its partner, or those of speech with no marks."""

    start: int
    end: int
    verb: int | None


def find_quotations(tree: Tree) -> list[Quotation]:
    """The outermost quotations in text order. A mark with no partner quotes nothing."""
    pairs: list[tuple[int, int]] = []
    for start, end in sorted(_pairs(tree, '"') + _pairs(tree, "'") + _unmarked(tree)):
        if not pairs or start > pairs[-1][1]:
            pairs.append((start, end))
    limits = [-1, *(mark for pair in pairs for mark in pair), len(tree)]
    return [
        Quotation(start, end, _reporting_verb(tree, limits[2 * n], start, end, limits[2 * n + 3]))
        for n, (start, end) in enumerate(pairs)
    ]


def _pairs(tree: Tree, mark: str) -> list[tuple[int, int]]:
    if mark not in tree.words:
        return []
    pairs, opened = [], None
    for word, text in enumerate(tree.words):
        if text != mark:
            continue
        before = tree.starts[word] - tree.ends[word - 1] if word else 1
        after = tree.starts[word + 1] - tree.ends[word] if word + 1 < len(tree) else 1
        if before and not after or opened is None and before and mark == '"':
            # Speech that runs on opens each of its paragraphs, and closes only the last.
            if opened is not None and tree.tokens[word] - tree.tokens[word - 1] > 1 and before > 1:
                pairs.append((opened, word - 1))
            opened = word
        elif opened is not None and (mark == '"' or tree.deps[word] != "case"):
            pairs.append((opened, word))
            opened = None
    return pairs


def _unmarked(tree: Tree) -> list[tuple[int, int]]:
    """Speech with no marks, to its sentence's end: "He said, I forgot" and "Waiter: I forgot"."""
    words, pairs = tree.words, []
    for word in range(1, len(tree) - 1):
        if words[word] in (",", ":") and words[word + 1] in _SPEECH_OPENINGS:
            is_reported = (
                tree.lemmas[word - 1] in _DIRECT and "as" not in words[max(word - 3, 0) : word]
            )
            opens_line = word == 1 or tree.sentences[word - 2] != tree.sentences[word - 1]
            is_named = words[word] == ":" and opens_line and is_person(tree.lemmas[word - 1])
            if is_reported and words[word - 2] not in ("that", "being") or is_named:
                ends = (
                    w
                    for w in range(word + 1, min(word + _LONGEST_UNMARKED, len(tree)))
                    if words[w] in ".!?"
                )
                pairs.append((word, next(ends, min(word + _LONGEST_UNMARKED, len(tree) - 1))))
    return pairs


def is_person(lemma: str) -> bool:
    """Whether a noun's commonest sense is a person."""
    table = nouns()
    return any(table.category(sense.synset) == "noun.person" for sense in table.senses(lemma)[:1])


def _reporting_verb(tree: Tree, previous: int, start: int, end: int, following: int) -> int | None:
    after = range(end + 1, min(end + 1 + _REACH, following))
    before = range(start - 1, max(start - 1 - _REACH, previous), -1)
    sides = [before] if tree.words[end - 1] == "." else [after, before]
    if tree.words[start] in (",", ":"):
        return start - 1 if tree.lemmas[start - 1] in _DIRECT else None
    if start and tree.words[start - 1] in (",", ":"):
        sides.reverse()
    for side in sides:
        for word in side:
            if tree.words[word] in (".", "!", "?"):
                break
            if tree.lemmas[word] in verbs.SPEAKING and tree.pos[word] == "VERB":
                return word
    if start and tree.words[start - 1] == ":":
        return None
    heads = (tree.heads[word] for word in range(start + 1, end))
    outside = (head for head in heads if previous < head < start or end < head < following)
    return next((head for head in outside if tree.pos[head] == "VERB"), None)
