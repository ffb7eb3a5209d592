"""How alike two nouns are by the parts that they play."""

import numpy as np
from scipy.sparse import csr_matrix

from .census import Census

DOUBT = 40
"""Added to a squared length, so that two rare words are not twins for sharing one verb."""


def role_similarity(census: Census, terms: list[str]) -> np.ndarray:
    """For each pair, the cosine of their contexts, of which the common ones count for little."""
    columns: dict[str, int] = {}
    cells = [
        (row, columns.setdefault(context, len(columns)), count)
        for row, term in enumerate(terms)
        for context, count in census.nouns[term].contexts.items()
    ]
    rows, contexts, counts = np.array(cells, int).reshape(-1, 3).T
    rarity = np.log((len(terms) + 1) / np.bincount(contexts))
    weights = np.sqrt(counts) * rarity[contexts]
    weights /= np.sqrt(np.bincount(rows, weights**2) + DOUBT)[rows]
    vectors = csr_matrix((weights, (rows, contexts)), shape=(len(terms), len(columns)))
    return (vectors @ vectors.T).toarray()


def partnership(census: Census, terms: list[str]) -> np.ndarray:
    """For each pair, how much of their use is side by side in a list, or for the same entity."""
    row_of = {term: row for row, term in enumerate(terms)}
    together = np.zeros((len(terms), len(terms)))
    for term, row in row_of.items():
        for partner, count in census.nouns[term].partners.items():
            if partner in row_of:
                together[row, row_of[partner]] = count
    sizes = np.sqrt([census.nouns[term].mentions + 1 for term in terms])
    return np.minimum(together / np.outer(sizes, sizes), 1)
