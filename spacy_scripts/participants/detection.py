"""Which script a text belongs to, if any."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from math import sqrt

import numpy as np

from .. import storage
from ..analysis.tree import Tree
from ..wordnet import nouns
from .hypernyms import THRESHOLD, Hypernyms
from .learned.classifier import log_softmax
from .learned.vectors import WIDTH, bag_vectors

PATH = storage.DATA / "labeler" / "detector.npz"
KIND = "script detector"

MIN_PROBABILITY = 0.5
# It best separates a script's own development stories from those of other scripts.
_COVERAGE_THRESHOLD = 0.38
_FEW_WORDS = 3  # The mean vector of so few words counts for half. Set by judgement.
_CONTENT = frozenset({"NOUN", "VERB", "PROPN", "ADJ"})
_HYPERNYM_DEPTHS = range(4, 8)  # Set by judgement: from "food" and "vehicle" to a little below.


class Detector:
    """A linear classifier of texts among the bundled scripts. No script scores 0.

    `weights` has a row for each of `terms`, then for each dimension of the words' vectors, then the
    bias, and a column for each script.
    """

    def __init__(self, scripts: Sequence[str], terms: Sequence[str], weights: np.ndarray) -> None:
        self.scripts, self.terms, self.weights = list(scripts), list(terms), weights
        self._rows = {term: row for row, term in enumerate(terms)}

    def probabilities(self, tree: Tree) -> dict[str, float]:
        """How likely each script is for a text."""
        rows, values = self.features(content_words(tree.lemmas, tree.pos))
        logs = log_softmax(np.append(values @ self.weights[rows], 0)[None])[0]
        return dict(zip(self.scripts, np.exp(logs).tolist(), strict=False))

    def features(self, words: Sequence[tuple[str, str]]) -> tuple[list[int], np.ndarray]:
        """The rows of the weights that a text's content words call on, and a value for each."""
        scale = 1 / sqrt(len(words) + 1)
        rows = [self._rows[t] for word in words for t in terms_of(*word) if t in self._rows]
        vector = bag_vectors([[lemma for lemma, _ in words]])[0]
        vector *= len(words) / (len(words) + _FEW_WORDS) / (np.linalg.norm(vector) or 1)
        dense = range(len(self.terms), len(self.terms) + WIDTH + 1)
        return [*rows, *dense], np.concatenate([np.full(len(rows), scale), vector, [1]])

    def save(self) -> None:
        meta = {"scripts": self.scripts, "terms": self.terms}
        storage.save(PATH, KIND, meta, {"weights": self.weights.astype(np.float16)})


@cache
def shipped_detector() -> Detector:
    """The detector that comes with the package."""
    meta, arrays = storage.load(PATH, KIND)
    return Detector(meta["scripts"], meta["terms"], arrays["weights"].astype(np.float32))


def content_words(lemmas: Iterable[str], pos: Iterable[str]) -> list[tuple[str, str]]:
    """A text's distinct nouns, names, verbs and adjectives, each with its part of speech."""
    return list(
        dict.fromkeys(pair for pair in zip(lemmas, pos, strict=True) if pair[1] in _CONTENT)
    )


@lru_cache(maxsize=50_000)
def terms_of(lemma: str, pos: str) -> tuple[str, ...]:
    """A word and, for a noun, a hypernym, by which a dish that training never saw is still food."""
    table = nouns()
    senses = table.senses(lemma)[:1] if pos == "NOUN" else ()
    above = [s for sense in senses for s in table.ancestors(sense.synset)]
    general = [synset for synset in above if table.depth(synset) in _HYPERNYM_DEPTHS]
    return lemma, *(table.name(synset) for synset in sorted(general, key=table.depth)[:2])


def coverage(tree: Tree, hypernyms: Hypernyms) -> float:
    """The share of a text's nouns that are participants of a script. One alone says little."""
    found = [lemma for lemma, pos in zip(tree.lemmas, tree.pos, strict=True) if pos == "NOUN"]
    best = [match for lemma in found for match in hypernyms.matches(lemma, "")[:1]]
    matches = [match for match in best if match.score >= THRESHOLD]
    share = sum(match.score for match in matches) / (len(found) + 1)
    return share if len({match.label for match in matches}) > 1 else share / 2


def detect(
    tree: Tree,
    names: Sequence[str],
    probabilities: Mapping[str, float],
    hypernyms: Callable[[str], Hypernyms],
) -> str | None:
    """The script that fits best, if any. One that has no probability is known by its file."""
    fits = {}
    for name in names:
        if probabilities.get(name, 1) >= MIN_PROBABILITY:
            fit = coverage(tree, hypernyms(name)) / _COVERAGE_THRESHOLD
            if name in probabilities and fit:  # A text with no participant has no script.
                # Coverage counts here too, or a bundled script would always beat a user's own.
                fit = max(1, (fit + probabilities[name] / MIN_PROBABILITY) / 2)
            fits[name] = fit
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] >= 1 else None
