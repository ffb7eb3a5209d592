"""What the lexicon and the training counts say of a target before the network has seen it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log, log1p
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from ..lexicon import Lexicon, keys_of, part_of_speech
from ..types import Annotated, Annotation, Target

TARGET_FEATURES = 9
_REACH = 8
"""The two words of a separated unit are fewer than this many tokens apart."""
_CACHED = 50_000
_ENDINGS = [
    (re.compile(f"{ending}$"), rest)
    for ending, rest in (
        ("(ing|ed)", ""), ("(ing|ed)", "e"), (r"(.)\1(ing|ed)", r"\1"), ("ie[ds]", "y"), ("s", ""),
        ("is(e|ation)", r"iz\1"),
    )
]  # fmt: skip


class Entry(NamedTuple):
    """A target's name in the counts, its spellings, and whether each unit fits its tag."""

    word: str
    keys: frozenset[str]
    units: dict[str, bool]


class Priors:
    """Counts from running text: of each "unit frame", and of each word, `met` and `marked`."""

    def __init__(
        self, lexicon: Lexicon, senses: dict[str, int], met: dict[str, int], marked: dict[str, int]
    ) -> None:
        self.lexicon, self.senses, self.met, self.marked = lexicon, senses, met, marked
        self._entries: dict[tuple[tuple[int, ...], ...], Entry] = {}
        self._phrases: dict[str, dict[str, set[int]]] = {}
        for words in map(str.split, lexicon.units_of_words):
            if len(words) > 1:
                self._phrases.setdefault(words[0], {}).setdefault(words[1], set()).add(len(words))

    @classmethod
    def count(cls, lexicon: Lexicon, sentences: Sequence[Annotated]) -> "Priors":
        """The priors of fully annotated sentences."""
        senses, met, marked = Counter[str](), Counter[str](), Counter[str]()
        priors = cls(lexicon, senses, met, marked)
        for sentence, frames in sentences:
            senses.update(priors._sense(sentence, found) for found in frames)
            gold = {found.target for found in frames}
            words = {one: priors.entry(sentence, one).word for one in priors.candidates(sentence)}
            met.update(words.values())
            marked.update(word for target, word in words.items() if target in gold)
        return priors

    def candidates(self, sentence: Span) -> list[Target]:
        """Every word, so that unseen targets have a chance, and the lexicon's longer units."""
        tokens = {i: token for i, token in enumerate(sentence) if not token.is_space}
        keys = {i: self.entry(sentence, (i,)).keys for i in tokens}
        order = list(tokens)
        phrases: set[Target] = set()
        for at, (i, token) in enumerate(tokens.items()):
            for seconds in filter(None, map(self._phrases.get, keys[i])):
                linked = [other.i - sentence.start for other in (*token.rights, token.head)]
                for j in (j for j in linked if i < j < i + _REACH and j in keys):
                    phrases.update((i, j) for key in keys[j] if key in seconds)
                for key in (key for j in order[at + 1 : at + 2] for key in keys[j]):
                    phrases.update(tuple(order[at : at + size]) for size in seconds.get(key, ()))
        words = [(i,) for i, token in tokens.items() if not token.is_punct]
        return sorted([*words, *(one for one in phrases if self.entry(sentence, one).units)])

    def of_targets(
        self, sentence: Span, targets: Iterable[Target], gold: set[Target] | None = None
    ) -> np.ndarray:
        """Features of candidates. A training sentence gives its `gold`, to leave itself out."""
        rows = []
        for target in targets:
            word, _, units = self.entry(sentence, target)
            met, marked = self.met.get(word, 0), self.marked.get(word, 0)
            if gold is not None:
                met, marked = met - 1, marked - (target in gold)
            fits = any(units.values())
            rate = (marked + 0.1 + 0.4 * fits) / (met + 1)
            gap = target[-1] - target[0] >= len(target)
            rows.append(
                (log(rate / (1 - rate)), rate, log1p(marked), log1p(met - marked), met == 0)
                + (bool(units), fits, len(target) > 1, gap)
            )
        return np.array(rows, np.float32).reshape(-1, TARGET_FEATURES)

    def of_frames(
        self, sentence: Span, target: Target, gold: Annotation | None = None, counted: bool = True
    ) -> dict[str, float]:
        """The log prior of each frame that the lexicon allows, less any `gold` of its own."""
        own = self._sense(sentence, gold) if gold else ""
        weights: dict[str, float] = {}
        for unit, fits in self.entry(sentence, target).units.items():
            for frame in self.lexicon.frames_of_unit[unit]:
                sense = f"{unit} {frame}"
                count = self.senses.get(sense, 0) - (sense == own) if counted else 0
                weights[frame] = weights.get(frame, 0) + (1 if fits else 0.03) * (count + 0.5)
        return {frame: log(weight) for frame, weight in weights.items()}

    def is_listed(self, sentence: Span, target: Target) -> bool:
        """Whether the lexicon has the target in its part of speech."""
        return any(self.entry(sentence, target).units.values())

    def _sense(self, sentence: Span, found: Annotation) -> str:
        return f"{found.unit or self.entry(sentence, found.target).word} {found.frame}"

    def entry(self, sentence: Span, target: Target) -> Entry:
        """What the lexicon has for the target."""
        tokens = [sentence[i] for i in target]
        key = tuple([(token.lower, token.lemma, token.tag, token.pos) for token in tokens])
        if entry := self._entries.get(key):
            return entry
        units, form = self.lexicon.units_for(sentence, target), tokens[0].lower_
        if len(target) == 1 and (not units or form.endswith(("ing", "ed"))):
            # A wrong tag spoils the lemma, so endings are also taken off by rule.
            stems = (ending.sub(rest, form) for ending, rest in _ENDINGS)
            guesses = (unit for stem in stems for unit in self.lexicon.units_of_words.get(stem, ()))
            units = units + [unit for unit in guesses if not units or unit.endswith(".v")]
        keys, suffix = keys_of(tokens), f".{part_of_speech(tokens[0])}"
        fits = {unit: len(target) > 1 or unit.endswith(suffix) for unit in units}
        if len(self._entries) >= _CACHED:
            self._entries.clear()
        self._entries[key] = entry = Entry(keys[0] + suffix, frozenset(keys), fits)
        return entry
