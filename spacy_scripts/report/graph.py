"""The graph of a script: its steps down a line, with an arrow for each common way on."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from ..prediction.steps import Step

ROW = 68
"""The height of a step, in pixels."""
AXIS, WIDTH = 66, 168
LEAST_SHARE = 0.15
"""The share of a step's stories that must take an arrow, unless it is the commonest way on."""


class Node(NamedTuple):
    step: Step
    y: float
    radius: float


class Arrow(NamedTuple):
    """Forward arrows bend right, and backward ones left. The label stands at (x, y)."""

    source: str
    target: str
    stories: int
    path: str
    width: float
    x: float
    y: float
    back: bool


class Graph(NamedTuple):
    nodes: list[Node]
    arrows: list[Arrow]
    row: int = ROW
    axis: int = AXIS
    width: int = WIDTH


def graph_of(steps: Sequence[Step], transitions: Mapping[tuple[str, str], int]) -> Graph:
    """The steps in the order given, each with its two commonest ways on at most."""
    nodes = {
        step.name: Node(step, (n + 0.5) * ROW, round(4 + 10 * sqrt(step.share), 1))
        for n, step in enumerate(steps)
    }
    most = max(transitions.values(), default=1)
    arrows = []
    for source in nodes.values():
        counts = [(transitions.get((source.step.name, name), 0), name) for name in nodes]
        for rank, (count, name) in enumerate(sorted(counts, key=lambda pair: -pair[0])[:2]):
            if count > (max(1, LEAST_SHARE * source.step.stories) if rank else 0):
                arrows.append(_arrow(source, nodes[name], count, 1 + 4 * count / most))
    return Graph(list(nodes.values()), sorted(arrows, key=lambda arrow: arrow.stories))


def _arrow(source: Node, target: Node, stories: int, width: float) -> Arrow:
    rows, middle = round((target.y - source.y) / ROW), (source.y + target.y) / 2
    gap = 9  # Room for the arrowhead.
    if rows == 1:
        path = f"M{AXIS} {source.y + source.radius + 2:.0f}V{target.y - target.radius - gap:.0f}"
        x = AXIS + 16.0
    else:
        side, room = (1, WIDTH - AXIS) if rows > 0 else (-1, AXIS)
        bend = side * (room - 16) * (1 - 0.62 ** (abs(rows) + (rows < 0)))
        start, end = AXIS + side * (source.radius + 2), AXIS + side * (target.radius + gap)
        x = AXIS + bend
        pull = (8 * x - start - end) / 6  # The control points that put the curve's middle at x.
        path = (
            f"M{start:.0f} {source.y + 4 * side:.0f}C{pull:.0f} {source.y + 12 * side:.0f} "
            f"{pull:.0f} {target.y - 16 * side:.0f} {end:.0f} {target.y - 6 * side:.0f}"
        )
    names = source.step.name, target.step.name
    return Arrow(*names, stories, path, round(width, 1), round(x), middle, rows < 0)
