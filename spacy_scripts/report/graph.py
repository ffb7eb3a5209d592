"""The graph of a script: its steps down a line, with an arrow for each common transition."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from ..steps.usual import Step

ROW, LANE, MARGIN = 56, 24, 14
"""In pixels: the height of a step, the width of a lane for arrows, and the room beside them."""
MOST_LANES = 5
COMMON = 0.2
"""The share of a step's stories that must take an arrow, unless it leads to the next step, or
is the commonest one forward."""


class Edge(NamedTuple):
    """From one step to another, by their places in the order."""

    source: int
    target: int
    stories: int

    @property
    def side(self) -> int:
        """0 down the line to the next step, 1 for a skip on its right, -1 back up on its left."""
        return 0 if self.target == self.source + 1 else 1 if self.target > self.source else -1

    @property
    def rows(self) -> range:
        """The gaps between steps that it passes."""
        return range(min(self.source, self.target), max(self.source, self.target))


class Node(NamedTuple):
    step: Step
    y: int
    radius: int


class Arrow(NamedTuple):
    """An edge as it is drawn, with its label at (x, y). The steps stand at x = 0."""

    source: Step
    target: Step
    stories: int
    path: str
    width: float
    x: int
    y: int


class Graph(NamedTuple):
    nodes: list[Node]
    arrows: list[Arrow]
    left: int
    width: int
    row: int = ROW


def graph_of(steps: Sequence[Step], transitions: Mapping[tuple[str, str], int]) -> Graph:
    """The steps in the order given. The rarest arrows go until the others fit side by side."""
    nodes = [
        Node(step, n * ROW + ROW // 2, round(4 + 9 * sqrt(step.share)))
        for n, step in enumerate(steps)
    ]
    edges = sorted(_common_edges(steps, transitions), key=lambda edge: -edge.stories)
    while True:
        lanes = _lanes(edges)
        left, right = min([0, *lanes.values()]), max([0, *lanes.values()])
        if right - left <= MOST_LANES:
            break
        edges.remove(next(edge for edge in reversed(edges) if edge.side))
    arrows = [_arrow(edge, lanes[edge], nodes, edges[0].stories) for edge in reversed(edges)]
    start, end = _x(left) - MARGIN, _x(right) + MARGIN
    return Graph(nodes, arrows, start, end - start)


def _common_edges(steps: Sequence[Step], transitions: Mapping[tuple[str, str], int]) -> set[Edge]:
    kept: set[Edge] = set()
    for source, step in enumerate(steps):
        counts = (transitions.get((step.name, other.name), 0) for other in steps)
        edges = [Edge(source, target, count) for target, count in enumerate(counts) if count]
        least = max(2, COMMON * step.stories)
        kept.update(edge for edge in edges if edge.stories >= least or not edge.side)
        if forward := [edge for edge in edges if edge.side >= 0]:
            kept.add(max(forward, key=lambda edge: edge.stories))
    return kept


def _lanes(edges: Sequence[Edge]) -> dict[Edge, int]:
    """Each edge takes the nearest free lane on its side, the short ones first."""
    lanes, taken = {}, set[tuple[int, int]]()
    for edge in sorted(edges, key=lambda edge: (len(edge.rows), edge)):
        lane = edge.side
        while any((lane, row) in taken for row in edge.rows):
            lane += edge.side
        lanes[edge] = lane
        taken.update((lane, row) for row in edge.rows)
    return lanes


def _x(lane: int) -> int:
    """The lanes stand clear of the largest node."""
    return lane * LANE + 14 * ((lane > 0) - (lane < 0))


def _arrow(edge: Edge, lane: int, nodes: Sequence[Node], most: int) -> Arrow:
    source, target, side, x = nodes[edge.source], nodes[edge.target], edge.side, _x(lane)
    head, turn = 9, 12 * side
    if side:
        start, end = source.y + 5 * side, target.y - 5 * side
        path = (
            f"M{side * (source.radius + 1)} {start}H{x - turn}q{turn} 0 {turn} {turn}"
            f"V{end - turn}q0 {turn} {-turn} {turn}H{side * (target.radius + head)}"
        )
    else:
        path = f"M0 {source.y + source.radius + 1}V{target.y - target.radius - head}"
    width, y = round(1 + 3 * edge.stories / most, 1), source.y + (ROW // 2 - 3) * (side or 1)
    return Arrow(source.step, target.step, edge.stories, path, width, x, y)
