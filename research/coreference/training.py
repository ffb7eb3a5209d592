"""Learning the resolver's weights from gold chains."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_matrix

from spacy_scripts.analysis import Analysis, Tree
from spacy_scripts.clusters.entities import Entity
from spacy_scripts.clusters.features import link_features
from spacy_scripts.clusters.given import Given
from spacy_scripts.clusters.mentions import Mention
from spacy_scripts.clusters.ranking import Odds
from spacy_scripts.clusters.resolver import Resolver
from spacy_scripts.linear import Choices, Matrix, fit

_L2 = 5.0  # Set by judgement.
_ITERATIONS = 1000  # More than it takes to converge.


def train_resolver(texts: Iterable[tuple[Analysis, list[list[int]]]]) -> dict[str, float]:
    """Feature weights from texts and their gold chains (head tokens, singletons included)."""
    oracle = _Oracle()
    for analysis, chains in texts:
        oracle.chain_of = Given.of_tokens(analysis.tree, chains).chain_of
        Resolver(oracle)(analysis)
    # Every choice is learned a second time without the nouns themselves, so that the other features
    # are strong enough for the words of a domain that was never seen.
    rows = oracle.rows + [[f for f in row if "word " not in f] for row in oracle.rows]
    counts = Counter(feature for row in rows for feature in row)
    column = {f: n for n, f in enumerate(f for f, count in counts.items() if count > 1)}
    cells = [(n, column[f]) for n, row in enumerate(rows) for f in row if f in column]
    matrix = csr_matrix((np.ones(len(cells)), np.transpose(cells)), (len(rows), len(column)))
    choices = Choices(Matrix(matrix), np.array(oracle.sizes * 2), np.array(oracle.right * 2))
    weights = fit([choices], np.zeros(len(column)), _L2, _ITERATIONS)
    return dict(zip(column, weights.tolist(), strict=True))


class _Oracle:
    """Makes the right choice at each step, and records the candidates as training data."""

    def __init__(self) -> None:
        self.chain_of: dict[int, int] = {}
        self.rows: list[list[str]] = []
        self.right: list[bool] = []
        self.sizes: list[int] = []

    def __call__(
        self, tree: Tree, mention: Mention, candidates: list[Entity], _: Odds
    ) -> Entity | None:
        chain = self.chain_of.get(mention.head)
        if chain is None:
            return None
        right = [
            any(self.chain_of.get(m.head) == chain for m in entity.mentions)
            for entity in candidates
        ]
        if not any(right):
            # Gold chains leave out conjoined phrases, which is what "they" means then.
            right = [not entity.mentions for entity in candidates]
        self.rows += link_features(tree, mention, candidates)
        self.right += [not any(right), *right]
        self.sizes.append(1 + len(candidates))
        return candidates[right.index(True)] if any(right) else None
