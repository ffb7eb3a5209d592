"""Stage one: a rule-based segmenter over the lexicon."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..lexicon import Lexicon, keys_of, part_of_speech
from ..types import Annotated, Target
from .words import Relatives

_LEAST_RATE = 0.3
_SMOOTHING = 2
# FrameNet's annotators passed over many plain verbs, such as "open" and "spend". They name the
# events of a text, so it takes more evidence to drop one.
_VERB_SMOOTHING = 20
_CLOSE = {"synonyms 0", "hypernyms 0"}


class Match(NamedTuple):
    """Tokens that spell a unit, with descriptions of the case from the vaguest to the exactest."""

    target: Target
    cases: tuple[str, ...]
    smoothing: int


class Segmenter:
    """Finds the lexicon's units in a sentence, and drops the kinds of use that evoke no frame.

    `counts` has, for each case, how often training marked it as a target and how often it arose.
    """

    def __init__(self, lexicon: Lexicon, counts: dict[str, Sequence[int]]) -> None:
        self.counts = counts
        self._units = lexicon.units_of_words
        self._relatives = Relatives(lexicon)
        self._lengths: dict[str, set[int]] = {}
        for first, *rest in filter(None, map(str.split, self._units)):
            self._lengths.setdefault(first, set()).add(1 + len(rest))

    def __call__(self, sentence: Span) -> list[Target]:
        """The targets in text order. Where two overlap, the longer stays."""
        likely = [m.target for m in self._matches(sentence) if self._rate(m) > _LEAST_RATE]
        likely += [(i,) for i, token in enumerate(sentence) if self._is_like_a_unit(token)]
        targets: list[Target] = []
        taken: set[int] = set()
        for target in sorted(likely, key=len, reverse=True):
            if taken.isdisjoint(target):
                taken.update(target)
                targets.append(target)
        return sorted(targets)

    @classmethod
    def train(cls, lexicon: Lexicon, sentences: Iterable[Annotated]) -> "Segmenter":
        """Count the cases in fully annotated sentences."""
        matcher = cls(lexicon, {})
        marked: Counter[str] = Counter()
        arisen: Counter[str] = Counter()
        for sentence, frames in sentences:
            gold = {found.target for found in frames}
            parts = {(i,) for target in gold for i in target} - gold
            for target, cases, _ in matcher._matches(sentence):
                if target not in parts:
                    arisen.update(cases)
                    marked.update(cases if target in gold else ())
        return cls(lexicon, {case: (marked[case], total) for case, total in arisen.items()})

    def counts_of_targets(self) -> dict[str, Sequence[int]]:
        """The counts for words that were ever marked, which hold even if others went unmarked."""
        words = {case for case, (marked, _) in self.counts.items() if marked and "." in case}
        return {case: pair for case, pair in self.counts.items() if case.split("|")[0] in words}

    def _is_like_a_unit(self, token: Token) -> bool:
        """Whether it is a verb that the lexicon lacks, whose first sense is close to a unit's."""
        if token.pos_ != "VERB" or token.dep_ in ("amod", "compound", "prep"):
            return False
        keys = keys_of([token])
        return self._units.keys().isdisjoint(keys) and not _CLOSE.isdisjoint(
            self._relatives(f"{keys[0]}.v").values()
        )

    def _rate(self, match: Match) -> float:
        rate = 0.5
        for case in match.cases:
            marked, arisen = self.counts.get(case, (0, 0))
            rate = (marked + match.smoothing * rate) / (arisen + match.smoothing)
        return rate

    def _matches(self, sentence: Span) -> Iterator[Match]:
        tokens = list(sentence)
        for target in dict.fromkeys(self._groups(tokens)):
            group = [tokens[i] for i in target]
            keys = [key for key in keys_of(group) if key in self._units]
            if keys:
                head = next((token for token in group if token.head not in group), group[0])
                pos, dep = part_of_speech(head), head.dep_
                fits = any(unit.endswith(f".{pos}") for key in keys for unit in self._units[key])
                kind = f"{head.pos_} {fits} {len(group) > 1}"
                word = f"{keys[0]}.{pos}"
                smoothing = _VERB_SMOOTHING if fits and head.pos_ == "VERB" else _SMOOTHING
                yield Match(target, (kind, f"{kind}|{dep}", word, f"{word}|{dep}"), smoothing)

    def _groups(self, tokens: list[Token]) -> Iterator[Target]:
        """Runs of words that start like a unit, and verbs with a particle or "there"."""
        offset = tokens[0].i if tokens else 0
        words = [i for i, token in enumerate(tokens) if not token.is_space]
        for at, i in enumerate(words):
            token = tokens[i]
            for length in sorted({n for k in keys_of([token]) for n in self._lengths.get(k, ())}):
                yield tuple(words[at : at + length])
            if token.dep_ in ("prt", "expl") and 0 <= token.head.i - offset < len(tokens):
                yield tuple(sorted({i, token.head.i - offset}))
