"""Training a linear ranker: a softmax over each choice's candidates."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix


def fit_ranker(
    choices: Sequence[Sequence[Sequence[str]]], right: np.ndarray, l2: float
) -> dict[str, float]:
    """The weight of each feature that occurs twice or more.

    A choice is its candidates' features. `right` marks, over all choices in turn, the candidates
    that are right; a choice may have several.
    """
    rows = [row for choice in choices for row in choice]
    counts = Counter(feature for row in rows for feature in row)
    column = {f: n for n, f in enumerate(f for f, count in counts.items() if count > 1)}
    cells = [(n, column[f]) for n, row in enumerate(rows) for f in row if f in column]
    matrix = csr_matrix((np.ones(len(cells)), np.transpose(cells)), (len(rows), len(column)))
    choice_of = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(matrix @ weights, -50, 50))
        total, good = np.bincount(choice_of, odds), np.bincount(choice_of, odds * right)
        error = odds / total[choice_of] - odds * right / good[choice_of]
        value = np.log(total / good).sum() + l2 / 2 * weights @ weights
        return value, matrix.T @ error + l2 * weights

    fitted = minimize(loss, np.zeros(len(column)), jac=True, method="L-BFGS-B")
    return dict(zip(column, fitted.x.tolist(), strict=True))
