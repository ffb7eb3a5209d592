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

# On development stories, each of these parts a script's own stories from foreign ones.
COSINE = 0.19
COVERAGE = 0.38
_UNSEEN = 0.02  # No word counts as rarer than one that this share of all stories has.
_CONTENT = frozenset({"NOUN", "VERB", "PROPN"})


class Topics:
    """The typical words of the scripts that have stories: a tf-idf centroid for each."""

    def __init__(self, meta: storage.Meta, arrays: storage.Arrays) -> None:
        self.meta, self.arrays = meta, arrays
        self._rows = {word: row for row, word in enumerate(meta["words"])}

    @classmethod
    def learn(cls, stories: Mapping[str, Sequence[Tree]]) -> "Topics":
        """The topics of each script's stories."""
        bags = {name: [_bag(tree) for tree in trees] for name, trees in stories.items()}
        seen = Counter(word for group in bags.values() for bag in group for word in bag)
        words = sorted(word for word, count in seen.items() if count > 1)
        total = sum(map(len, bags.values()))
        idf = np.log(total / np.array([*(seen[word] for word in words), _UNSEEN * total]))
        idf = idf.clip(max=idf[-1]).astype(np.float32)
        centroids = np.zeros((len(words) + 1, len(bags)), np.float32)
        topics = cls({"words": words, "scripts": list(bags)}, {"idf": idf, "centroids": centroids})
        for column, group in enumerate(bags.values()):
            for bag in group:
                rows, weights = topics._vector(bag)
                centroids[rows, column] += weights
        centroids[-1] = 0
        centroids /= np.linalg.norm(centroids, axis=0)
        return topics

    def cosines(self, tree: Tree) -> dict[str, float]:
        """How alike the text's words are to each script's."""
        rows, weights = self._vector(_bag(tree))
        cosines = weights @ self.arrays["centroids"][rows]
        return dict(zip(self.meta["scripts"], cosines.tolist(), strict=True))

    def _vector(self, bag: Counter[str]) -> tuple[list[int], np.ndarray]:
        rows = [self._rows.get(word, -1) for word in bag]
        weights = np.array(list(bag.values())) * self.arrays["idf"][rows]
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
        fit = coverage(tree, hypernyms(name)) / COVERAGE
        # The cosine counts only so far, or a bundled script would always beat a user's own.
        fits[name] = (fit + min(cosines[name] / COSINE, 2)) / 2 if name in cosines else fit
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= 1 else None


def _bag(tree: Tree) -> Counter[str]:
    return Counter(
        lemma for lemma, pos in zip(tree.lemmas, tree.pos, strict=True) if pos in _CONTENT
    )
