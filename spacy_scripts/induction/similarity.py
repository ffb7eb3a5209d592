"""How alike two nouns are by their use in a corpus."""

import numpy as np
from scipy.sparse import csr_matrix

from .counts import NounCounts

SHRINKAGE = 2.5
"""For each story, added to a vector's squared length: one shared verb makes no rare words alike."""


def role_similarity(counts: NounCounts, terms: list[str]) -> np.ndarray:
    """For each pair, the cosine of their contexts, weighted by inverse frequency."""
    columns: dict[str, int] = {}
    cells = [
        (row, columns.setdefault(context, len(columns)), count)
        for row, term in enumerate(terms)
        for context, count in counts.nouns[term].contexts.items()
    ]
    rows, contexts, frequencies = np.array(cells, int).reshape(-1, 3).T
    rarity = np.log((len(terms) + 1) / np.bincount(contexts))
    weights = np.sqrt(frequencies) * rarity[contexts]
    weights /= np.sqrt(np.bincount(rows, weights**2) + SHRINKAGE * counts.stories)[rows]
    vectors = csr_matrix((weights, (rows, contexts)), shape=(len(terms), len(columns)))
    return (vectors @ vectors.T).toarray()


def cooccurrence(counts: NounCounts, terms: list[str]) -> np.ndarray:
    """For each pair, how much of their use is side by side in a list, or for the same entity."""
    row_of = {term: row for row, term in enumerate(terms)}
    together = np.zeros((len(terms), len(terms)))
    for term, row in row_of.items():
        for other, count in counts.nouns[term].cooccurring.items():
            if other in row_of:
                together[row, row_of[other]] = count
    sizes = np.sqrt([counts.nouns[term].mentions + 1 for term in terms])
    return np.minimum(together / np.outer(sizes, sizes), 1)
