"""Which script a text belongs to, if any."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from .. import storage
from ..analysis.tree import Tree
from .hypernyms import THRESHOLD, Hypernyms

PATH = storage.DATA / "labeler" / "topics.npz"
KIND = "topic model"

# Each best separates a script's own development stories from those of other scripts.
_COSINE_THRESHOLD = 0.19
_COVERAGE_THRESHOLD = 0.38
_CONTENT = frozenset({"NOUN", "VERB", "PROPN"})


class Topics:
    """The typical words of the scripts that have stories: a tf-idf centroid for each.

    The last row of each array is for unknown words.
    """

    def __init__(self, meta: storage.Meta, arrays: storage.Arrays) -> None:
        self.meta, self.arrays = meta, arrays
        self._rows = {word: row for row, word in enumerate(meta["words"])}

    def cosines(self, tree: Tree) -> dict[str, float]:
        """How alike the text's words are to each script's."""
        rows, weights = self.tf_idf(content_words(tree))
        cosines = weights @ self.arrays["centroids"][rows]
        return dict(zip(self.meta["scripts"], cosines.tolist(), strict=True))

    def tf_idf(self, counts: Counter[str]) -> tuple[list[int], np.ndarray]:
        """A sparse unit vector: each word's row, and its weight."""
        rows = [self._rows.get(word, -1) for word in counts]
        weights = np.array(list(counts.values())) * self.arrays["idf"][rows]
        return rows, weights / (np.linalg.norm(weights) or 1)


@cache
def shipped_topics() -> Topics:
    """The topics of the bundled scripts."""
    return Topics(*storage.load(PATH, KIND))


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
    cosines: Mapping[str, float],
    hypernyms: Callable[[str], Hypernyms],
) -> str | None:
    """The script that fits best, if any fits. One that is not in `cosines` is known by its file."""
    likeliest = sorted((name for name in names if name in cosines), key=lambda n: -cosines[n])[:2]
    fits = {}
    for name in (*likeliest, *(name for name in names if name not in cosines)):
        fit = coverage(tree, hypernyms(name)) / _COVERAGE_THRESHOLD
        if name in cosines:
            # The cosine is capped, or a bundled script would always beat a user's own.
            fit = (fit + min(cosines[name] / _COSINE_THRESHOLD, 2)) / 2
        fits[name] = fit
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= 1 else None


def content_words(tree: Tree) -> Counter[str]:
    """How often the text has each noun, name and verb."""
    return Counter(
        lemma for lemma, pos in zip(tree.lemmas, tree.pos, strict=True) if pos in _CONTENT
    )
