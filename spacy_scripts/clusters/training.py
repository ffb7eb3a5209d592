"""Learning the resolver's weights from gold chains."""

from collections.abc import Iterable

import numpy as np

from ..analysis.tree import Tree
from ..ranking import fit_ranker
from .entities import Entity
from .features import link_features
from .mentions import Mention
from .resolver import Resolver


def train_resolver(
    texts: Iterable[tuple[Tree, list[list[int]]]], l2: float = 5.0
) -> dict[str, float]:
    """Feature weights from trees and their gold chains (head tokens, singletons included)."""
    choices: list[list[list[str]]] = []
    answers: list[list[bool]] = []
    for tree, chains in texts:
        chain_of = {token: number for number, chain in enumerate(chains) for token in chain}
        Resolver(_Oracle(chain_of, choices, answers))(tree)
    # Every choice is learned a second time without the nouns themselves, so that the other features
    # are strong enough for the words of a domain that was never seen.
    blind = [[[f for f in row if "word " not in f] for row in choice] for choice in choices]
    return fit_ranker(choices + blind, np.concatenate(answers * 2), l2)


class _Oracle:
    """Makes the right choice at each step, and notes what there was to choose from."""

    def __init__(
        self, chain_of: dict[int, int], choices: list[list[list[str]]], answers: list[list[bool]]
    ) -> None:
        self.chain_of, self.choices, self.answers = chain_of, choices, answers

    def __call__(self, tree: Tree, mention: Mention, candidates: list[Entity]) -> Entity | None:
        chain = self.chain_of.get(tree.tokens[mention.head])
        if chain is None:
            return None
        right = [
            any(self.chain_of.get(tree.tokens[m.head]) == chain for m in entity.mentions)
            for entity in candidates
        ]
        if not any(
            right
        ):  # Gold chains leave out conjoined phrases, which is what "they" means then.
            right = [not entity.mentions for entity in candidates]
        self.choices.append(link_features(tree, mention, candidates))
        self.answers.append([not any(right), *right])
        return candidates[right.index(True)] if any(right) else None
