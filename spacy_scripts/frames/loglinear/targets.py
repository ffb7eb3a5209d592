"""Stage one: a rule-based segmenter over the lexicon."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...analysis import Tree
from ..decoding import without_overlaps
from ..lexicon import Lexicon, keys_of, part_of_speech
from ..types import Annotated, Sentence, Target
from .words import RelatedUnits

# These three were set by judgement. A match is a target if training marked more than this share of
# such matches. Each share is smoothed towards that of a more general context.
_MIN_MARKED_SHARE = 0.3
_SMOOTHING = 2
# FrameNet's annotators passed over many plain verbs, such as "open" and "spend". They name the
# events of a text, so it takes more evidence to drop one.
_VERB_SMOOTHING = 20
_CLOSE_RELATIONS = {"synonyms 0", "hypernyms 0"}


class Match(NamedTuple):
    """Words that spell a unit, and their contexts from the most general to the most specific."""

    target: Target
    contexts: tuple[str, ...]
    smoothing: int


class Segmenter:
    """Finds the lexicon's units in a sentence, and drops the kinds of use that evoke no frame.

    `counts` has, for each context, how often training marked it as a target and saw it at all.
    """

    def __init__(self, lexicon: Lexicon, counts: dict[str, Sequence[int]]) -> None:
        self.counts = counts
        self._units = lexicon.units_of_words
        self._related = RelatedUnits(lexicon)
        self._lengths: dict[str, set[int]] = {}
        for first, *rest in filter(None, map(str.split, self._units)):
            self._lengths.setdefault(first, set()).add(1 + len(rest))

    def __call__(self, sentence: Sentence) -> list[Target]:
        """The targets in text order. Where two overlap, the longer stays."""
        matches = self._matches(sentence)
        likely = [m.target for m in matches if self._marked_share(m) > _MIN_MARKED_SHARE]
        likely += [(word,) for word in sentence.words if self._is_near_a_unit(sentence.tree, word)]
        return without_overlaps(sorted(likely, key=len, reverse=True))

    @classmethod
    def train(cls, lexicon: Lexicon, sentences: Iterable[Annotated]) -> "Segmenter":
        """Count the contexts in fully annotated sentences."""
        matcher = cls(lexicon, {})
        marked, seen = Counter[str](), Counter[str]()
        for sentence, frames in sentences:
            gold = {found.target for found in frames}
            parts = {(word,) for target in gold for word in target} - gold
            for target, contexts, _ in matcher._matches(sentence):
                if target not in parts:
                    seen.update(contexts)
                    marked.update(contexts if target in gold else ())
        return cls(lexicon, {context: (marked[context], n) for context, n in seen.items()})

    def counts_of_targets(self) -> dict[str, Sequence[int]]:
        """The counts of only those words that were marked as a target at least once."""
        words = {key for key, (marked, _) in self.counts.items() if marked and "." in key}
        return {key: pair for key, pair in self.counts.items() if key.split("|")[0] in words}

    def _is_near_a_unit(self, tree: Tree, word: int) -> bool:
        """Whether it is a verb that the lexicon lacks, whose first sense is close to a unit's."""
        if tree.pos[word] != "VERB" or tree.deps[word] in ("amod", "compound", "prep"):
            return False
        keys = keys_of(tree, (word,))
        if any(key in self._units for key in keys):
            return False
        return not _CLOSE_RELATIONS.isdisjoint(self._related(f"{keys[0]}.v").values())

    def _marked_share(self, match: Match) -> float:
        share = 0.5
        for context in match.contexts:
            marked, seen = self.counts.get(context, (0, 0))
            share = (marked + match.smoothing * share) / (seen + match.smoothing)
        return share

    def _matches(self, sentence: Sentence) -> Iterator[Match]:
        tree = sentence.tree
        for target in dict.fromkeys(self._candidates(sentence)):
            keys = [key for key in keys_of(tree, target) if key in self._units]
            if keys:
                head = next((word for word in target if tree.heads[word] not in target), target[0])
                suffix, dep = f".{part_of_speech(tree, head)}", tree.deps[head]
                fits = any(unit.endswith(suffix) for key in keys for unit in self._units[key])
                kind, word = f"{tree.pos[head]} {fits} {len(target) > 1}", keys[0] + suffix
                smoothing = _VERB_SMOOTHING if fits and tree.pos[head] == "VERB" else _SMOOTHING
                yield Match(target, (kind, f"{kind}|{dep}", word, f"{word}|{dep}"), smoothing)

    def _candidates(self, sentence: Sentence) -> Iterator[Target]:
        """Runs of words that start like a unit, and verbs with a particle or "there"."""
        tree, words = sentence
        for word in words:
            lengths = {n for key in keys_of(tree, (word,)) for n in self._lengths.get(key, ())}
            for length in sorted(lengths):
                yield tuple(range(word, min(word + length, words.stop)))
            if tree.deps[word] in ("prt", "expl") and tree.heads[word] in words:
                yield tuple(sorted({word, tree.heads[word]}))
