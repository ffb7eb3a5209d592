"""The stories of a large corpus that a script is induced from."""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

MAX_STORIES = 300
"""Set by judgement: a step that one story in twenty tells is then seen about fifteen times."""

Item = TypeVar("Item")


def sample(items: Iterable[Item], size: int = MAX_STORIES) -> tuple[list[Item], int]:
    """A seeded random sample in the items' order, taken in one pass, and the number of items."""
    random, total = Random(0), 0
    kept: list[tuple[int, Item]] = []
    for total, item in enumerate(items, 1):
        if total <= size:
            kept.append((total, item))
        elif (place := random.randrange(total)) < size:
            kept[place] = total, item
    return [item for _, item in sorted(kept, key=lambda pair: pair[0])], total
