"""The encoder's probability for each earlier word as a mention's antecedent."""

import numpy as np

from ..analysis import Analysis
from ..analysis.pairs import LINK_REACH
from .mentions import Mention

_NEGLIGIBLE = 0.002
# Chosen on the development parts of InScript and LitBank.
_TEMPERATURE = 2.0
_PRONOUN_PENALTY = 1.0  # A link to a pronoun inherits that pronoun's error, and one to a noun not.

Links = dict[int, list[tuple[int, float]]]
"""For an anaphor's head, words with their probabilities. Its own word stands for no antecedent."""


def find_links(analysis: Analysis, mentions: list[Mention], anaphors: list[Mention]) -> Links:
    """The links of the anaphors: none without the encoder. "Mia and Tom" is known by its "and"."""
    if not analysis.encoding or not anaphors:
        return {}
    tree, heads = analysis.tree, {mention.head for mention in mentions}
    groups = (
        word for word, dep in enumerate(tree.deps) if dep == "cc" and tree.heads[word] in heads
    )
    left, right, scores = analysis.encoding.of_pairs(
        "link",
        np.array([mention.head for mention in anaphors]),
        np.array(sorted(heads.union(groups))),
        before=LINK_REACH,
        after=0,
    )
    pronouns = [mention.head for mention in anaphors if mention.kind != "noun"]
    to_pronoun = np.isin(right, pronouns) & (left != right)
    scores = scores[:, 0] / _TEMPERATURE - _PRONOUN_PENALTY * to_pronoun
    _, starts, sizes = np.unique(left, return_index=True, return_counts=True)
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
    probabilities = odds / np.add.reduceat(odds, starts).repeat(sizes)
    kept = probabilities > _NEGLIGIBLE
    links: Links = {mention.head: [] for mention in anaphors}
    found = left[kept].tolist(), right[kept].tolist(), probabilities[kept].tolist()
    for anaphor, word, probability in zip(*found, strict=True):
        links[anaphor].append((word, probability))
    return links
