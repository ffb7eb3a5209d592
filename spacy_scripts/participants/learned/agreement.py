"""From each mention's scores to one label for each entity."""

import numpy as np

from ...clusters import Entity, Mention

# How much likelier, in nats, another label must be to take a mention from its entity.
_MARGIN = 1.5  # Set on InScript's development stories.
_MAX_MENTIONS_BACK = 40  # Set by judgement, to bound the work for each pronoun.


def agree(
    entities: list[Entity], items: list[tuple[Mention, int]], logs: np.ndarray, fixed: list[bool]
) -> list[tuple[Entity, int, float]]:
    """Entities with their labels and the labels' probabilities, in order of first mention.

    An entity takes the label that its mentions favour together. A mention that clearly favours
    another was linked wrongly and leaves, unless it is `fixed` to its entity. A pronoun that is
    left without a noun then joins the latest entity that has its label.
    """
    if not items:
        return []
    numbers, rows = np.array([number for _, number in items]), np.arange(len(items))
    probabilities = np.exp(logs)
    votes = np.zeros((len(entities), logs.shape[1]))
    np.add.at(votes, numbers, probabilities)
    joint, own = votes.argmax(axis=1)[numbers], logs.argmax(axis=1)
    leaves = (logs[rows, own] - logs[rows, joint] > _MARGIN) & ~np.array(fixed)
    labels = np.where(leaves, own, joint)

    groups: dict[tuple[int, int], Entity] = {}
    results: dict[Entity, tuple[int, list[float]]] = {}
    history: list[tuple[Entity, int]] = []
    chosen = zip(items, fixed, labels.tolist(), probabilities[rows, labels].tolist(), strict=True)
    for (mention, number), stays, label, probability in chosen:
        entity = groups.get((number, label))
        if entity is None:
            if label and mention.kind in ("he", "she", "it", "they") and not stays:
                latest = reversed(history[-_MAX_MENTIONS_BACK:])
                earlier = (e for e, other in latest if other == label)
                entity = next((e for e in earlier if mention.kind in e.pronouns), None)
            old = entities[number]
            entity = entity or Entity(narrator=old.narrator, members=old.members)
            groups[number, label] = entity
        entity.add(mention)
        history.append((entity, label))
        results.setdefault(entity, (label, []))[1].append(probability)
    return [(entity, label, sum(p) / len(p)) for entity, (label, p) in results.items()]
