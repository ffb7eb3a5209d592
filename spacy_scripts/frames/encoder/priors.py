"""What the lexicon and the training counts say of a target before the network has seen it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log, log1p
from typing import NamedTuple

import numpy as np
from spacy.lang.lex_attrs import is_punct

from ...analysis import Tree
from ..lexicon import Lexicon, keys_of, part_of_speech
from ..types import NO_FRAME, Annotated, Annotation, Sentence, Target

TARGET_FEATURES = 9
UNLISTED_PRIOR = -8.0
"""In training, the log prior of any frame for a word that the lexicon lacks. Set by judgement."""
# These three were set by judgement.
_MAX_SEPARATION = 7  # Between the two words of a unit such as "call ... up".
_SENSE_SMOOTHING = 0.5
_OTHER_POS_WEIGHT = 0.03  # For a unit whose part of speech is not the target's.
_CACHE_SIZE = 50_000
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
    """Counts from running text: of each "unit frame", and of each word, `seen` and `marked`."""

    def __init__(
        self, lexicon: Lexicon, senses: dict[str, int], seen: dict[str, int], marked: dict[str, int]
    ) -> None:
        self.lexicon, self.senses, self.seen, self.marked = lexicon, senses, seen, marked
        self._entries: dict[tuple[tuple[str, ...], ...], Entry] = {}
        # The lengths of the longer units, by their first word and then their second.
        self._phrases: dict[str, dict[str, set[int]]] = {}
        for words in map(str.split, lexicon.units_of_words):
            if len(words) > 1:
                self._phrases.setdefault(words[0], {}).setdefault(words[1], set()).add(len(words))

    @classmethod
    def count(cls, lexicon: Lexicon, sentences: Sequence[Annotated]) -> "Priors":
        """The priors of fully annotated sentences."""
        seen, marked = Counter[str](), Counter[str]()
        priors = cls(lexicon, {}, seen, marked)
        priors.count_senses(sentences)
        for sentence, frames in sentences:
            gold = {found.target for found in frames}
            for target in priors.candidates(sentence):
                word = priors.entry(sentence.tree, target).word
                seen[word] += 1
                if target in gold:
                    marked[word] += 1
        return priors

    def count_senses(self, sentences: Iterable[Annotated]) -> None:
        """Add the sentences' frames to `senses`."""
        for (tree, _), frames in sentences:
            for sense in (self._sense(tree, one) for one in frames if one.frame != NO_FRAME):
                self.senses[sense] = self.senses.get(sense, 0) + 1

    def candidates(self, sentence: Sentence) -> list[Target]:
        """Every word, so that unseen targets have a chance, and the lexicon's longer units."""
        tree, words = sentence
        keys = {word: self.entry(tree, (word,)).keys for word in words}
        phrases: set[Target] = set()
        for word in words:
            for lengths in filter(None, map(self._phrases.get, keys[word])):
                for other in (*tree.children[word], tree.heads[word]):
                    is_near = word < other <= word + _MAX_SEPARATION and other in words
                    if is_near and not keys[other].isdisjoint(lengths):
                        phrases.add((word, other))
                for second in keys.get(word + 1, ()):
                    ends = (min(word + length, words.stop) for length in lengths.get(second, ()))
                    phrases.update(tuple(range(word, end)) for end in ends)
        single = [(word,) for word in words if not is_punct(tree.texts[word])]
        return sorted([*single, *(one for one in phrases if self.entry(tree, one).units)])

    def of_targets(
        self, tree: Tree, targets: Iterable[Target], gold: set[Target] | None = None
    ) -> np.ndarray:
        """Features of candidates. A training sentence gives its `gold`, to leave itself out."""
        rows = []
        for target in targets:
            word, _, units = self.entry(tree, target)
            seen, marked = self.seen.get(word, 0), self.marked.get(word, 0)
            if gold is not None:
                seen, marked = seen - 1, marked - (target in gold)
            fits = any(units.values())
            # The share that is marked, smoothed towards 0.5 for a listed word and 0.1 for another.
            rate = (marked + 0.1 + 0.4 * fits) / (seen + 1)
            gap = target[-1] - target[0] >= len(target)
            rows.append(
                (log(rate / (1 - rate)), rate, log1p(marked), log1p(seen - marked), seen == 0)
                + (bool(units), fits, len(target) > 1, gap)
            )
        return np.array(rows, np.float32).reshape(-1, TARGET_FEATURES)

    def of_frames(
        self, tree: Tree, target: Target, gold: Annotation | None = None, counted: bool = True
    ) -> dict[str, float]:
        """The log prior of each frame that the lexicon allows, leaving `gold` out of the counts.

        Unless the target's text was `counted`, as an exemplar's is not, the counts are not used.
        """
        own = self._sense(tree, gold) if gold else ""
        weights: dict[str, float] = {}
        for unit, fits in self.entry(tree, target).units.items():
            for frame in self.lexicon.frames_of_unit[unit]:
                sense = f"{unit} {frame}"
                count = self.senses.get(sense, 0) - (sense == own) if counted else 0
                weight = (1 if fits else _OTHER_POS_WEIGHT) * (count + _SENSE_SMOOTHING)
                weights[frame] = weights.get(frame, 0) + weight
        return {frame: log(weight) for frame, weight in weights.items()}

    def is_listed(self, tree: Tree, target: Target) -> bool:
        """Whether the lexicon has the target in its part of speech."""
        return any(self.entry(tree, target).units.values())

    def _sense(self, tree: Tree, found: Annotation) -> str:
        return f"{found.unit or self.entry(tree, found.target).word} {found.frame}"

    def entry(self, tree: Tree, target: Target) -> Entry:
        """What the lexicon has for the target."""
        key = tuple([(tree.texts[i], tree.lemmas[i], tree.tags[i], tree.pos[i]) for i in target])
        if entry := self._entries.get(key):
            return entry
        units, form = self.lexicon.units_for(tree, target), tree.texts[target[0]].lower()
        if len(target) == 1 and (not units or form.endswith(("ing", "ed"))):
            # A wrong tag spoils the lemma, so endings are also taken off by rule.
            stems = (ending.sub(rest, form) for ending, rest in _ENDINGS)
            guesses = (unit for stem in stems for unit in self.lexicon.units_of_words.get(stem, ()))
            units = units + [unit for unit in guesses if not units or unit.endswith(".v")]
        keys, suffix = keys_of(tree, target), f".{part_of_speech(tree, target[0])}"
        fits = {unit: len(target) > 1 or unit.endswith(suffix) for unit in units}
        if len(self._entries) >= _CACHE_SIZE:
            self._entries.clear()
        self._entries[key] = entry = Entry(keys[0] + suffix, frozenset(keys), fits)
        return entry
