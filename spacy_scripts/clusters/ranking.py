"""Choosing a mention's entity among candidates, by weighted features and the encoder's links."""

from collections.abc import Callable, Mapping
from math import exp, log

from ..analysis import Tree
from .entities import Entity
from .features import link_features
from .mentions import Mention

Odds = Mapping[Entity | None, float]
"""The encoder's probability for each entity, and under None for a new one."""
Choose = Callable[[Tree, Mention, list[Entity], Odds], Entity | None]

# InScript seldom links a pronoun to anything but a participant, so the weights too readily leave
# an "it" or "they" that is no subject unlinked. Of values from 0 to 3, this is the least with the
# best pronoun accuracy on the development stories: 0.733, against 0.722 at 0, with the same B³.
_OBJECT_LINK_BIAS = 1.2
_SUBJECT_BONUS = 3.0  # The greatest that costs nothing on the development stories.
# With the encoder, chosen on the development parts of InScript and LitBank.
_FEATURE_WEIGHT = 0.3  # What the features' score counts for beside the encoder's log probability.
_LINK_BIAS = 1.0
_FLOOR = 0.002  # Added to each probability, so that the features can overrule the encoder.


def best_candidate(
    weights: Mapping[str, float], tree: Tree, mention: Mention, candidates: list[Entity], odds: Odds
) -> Entity | None:
    """The candidate with the highest score, or None for a new entity. The latest comes first."""
    rows = link_features(tree, mention, candidates)
    scores = [sum(filter(None, map(weights.get, row))) for row in rows]
    if mention.kind in ("it", "they") and mention.role != "nsubj":
        scores[0] -= _OBJECT_LINK_BIAS
    if odds:
        logs = (log(odds.get(entity, 0) + _FLOOR) for entity in (None, *candidates))
        scores = [_FEATURE_WEIGHT * a + b for a, b in zip(scores, logs, strict=True)]
        scores[0] -= _LINK_BIAS
    new, *old = scores
    if _follows_a_subject(tree, mention, candidates[0]):
        old[0] += _SUBJECT_BONUS
    top = max(old)
    # A new entity has to be likelier than all the old ones together.
    linked = top + log(sum(exp(score - top) for score in old))
    return candidates[old.index(top)] if linked > new else None


def _follows_a_subject(tree: Tree, mention: Mention, entity: Entity) -> bool:
    """Whether it is the "he" of "The chef came. He ...", which seldom means an earlier "he"."""
    last = entity.last
    if mention.kind not in ("he", "she") or mention.role != "nsubj" or last is None:
        return False
    is_next = tree.sentences[mention.head] - tree.sentences[last.head] == 1
    return is_next and entity.person and last.role == "nsubj" and last.kind in ("noun", "name")
