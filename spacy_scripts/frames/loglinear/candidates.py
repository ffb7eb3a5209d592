"""The spans that may fill a target's roles: pieces of subtrees, less the very unlikely ones."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ..types import Annotation
from .hashing import NO_KEY, Atoms, Weights, extract
from .trees import NONE, Batch, Trees

_WINDOW = 60
_LONGEST_PATH = 6
# A list of a hundred items must not give a span for every run of them.
_MOST_DEPENDENTS = 6
_LEAST_PROBABILITY = 0.02
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 14, 21])
_CLOSERS = {")": "(", "]": "[", '"': '"', "”": "“"}

TEMPLATES = (
    "path target_pos", "path cut", "route cut target_pos", "position cut target_pos",
    "position distance target_pos", "descent position length", "path valency", "dep tag cut",
    "position target_lemma", "route target_lemma", "position first_tag before_tag",
    "position last_tag after_tag", "position size target_pos", "position within_left within_right",
    "route top_lemma", "position cut length", "position distance tag target_tag",
)  # fmt: skip


Spans = list[tuple[int, int]]


class Candidates(NamedTuple):
    """Spans within sentences, sorted by `owner`: the number of the target that they serve."""

    owner: np.ndarray
    start: np.ndarray
    end: np.ndarray
    atoms: Atoms

    def where(self, keep: np.ndarray) -> "Candidates":
        """Those that the mask picks."""
        rows = np.flatnonzero(keep)
        atoms = {name: values[rows] for name, values in self.atoms.items()}
        return Candidates(self.owner[rows], self.start[rows], self.end[rows], atoms)

    def by_target(self, targets: int) -> list[tuple[slice, Spans]]:
        """Each target's rows, and their spans."""
        spans = list(zip(self.start.tolist(), self.end.tolist(), strict=True))
        bounds = np.searchsorted(self.owner, np.arange(targets + 1)).tolist()
        return [(rows, spans[rows]) for rows in map(slice, bounds, bounds[1:])]


def fillers(spans: Spans, gold: Annotation) -> list[tuple[int, str]]:
    """The place among the spans of each gold role that is there, with the role's name."""
    return [
        (spans.index((role.start, role.end)), role.name)
        for role in gold.roles
        if (role.start, role.end) in spans
    ]


def _pieces(trees: Trees) -> np.ndarray:
    """Each token with each run of its nearest dependents, in order of the token.

    The rows are: the token; then the span's edge, the outermost dependent taken and the next one
    left out, for the left; then the same three for the right.
    """
    blank, left, right = trees.is_blank.tolist(), trees.left.tolist(), trees.right.tolist()
    dependents: list[list[int]] = [[] for _ in blank]
    for token, head in enumerate(trees.head.tolist()):
        if not blank[token]:
            dependents[head].append(token)

    def edges(head: int, side: list[int], edge: list[int], inward: int) -> list[tuple[int, ...]]:
        found: list[tuple[int, ...]] = [(head, NONE, side[0] if side else NONE)]
        for token, following in zip(side, [*side[1:], NONE], strict=False):
            end = edge[token]
            while blank[end] and not (inward < 0 and closes(head, end)):
                end += inward
            found.append((end, token, following))
        return found if len(side) <= _MOST_DEPENDENTS else [*found[:_MOST_DEPENDENTS], found[-1]]

    def closes(head: int, end: int) -> bool:
        opener = _CLOSERS.get(trees.tokens[end].text)
        return opener is not None and any(t.text == opener for t in trees.tokens[head:end])

    rows = [
        (head, *start, *end)
        for head, below in enumerate(dependents[:-1])
        if not blank[head] or below
        for ends in [edges(head, [token for token in below if token > head], right, -1)]
        for start in edges(head, [token for token in reversed(below) if token < head], left, 1)
        for end in ends
    ]
    return np.array(rows, int).reshape(-1, 7).T


def _ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The members of all the ranges end to end, after the number of the range that each is in."""
    counts = ends - starts
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts - starts)[owners]


def all_candidates(trees: Trees, located: np.ndarray) -> Candidates:
    """Every piece that is near a target in the tree, and the target itself."""
    target = located[0]
    owner, near = _ranges(
        np.maximum(trees.first[target], target - _WINDOW),
        np.minimum(trees.last[target], target + _WINDOW) + 1,
    )
    ways = trees.paths(target[owner], near, _LONGEST_PATH)
    pieces = _pieces(trees)
    bounds = np.searchsorted(pieces[0], np.arange(len(trees.head)))
    # The target's head has one row more than it has pieces, for the target itself.
    is_head = near == target[owner]
    ends = np.where(ways["length"] <= _LONGEST_PATH, bounds[near + 1] + is_head, bounds[near])
    pair, piece = _ranges(bounds[near], ends)
    is_target = piece == bounds[near[pair] + 1]
    owner, head = owner[pair], near[pair]
    target, target_first, target_last = located[:, owner]
    columns = np.c_[pieces, np.zeros(7, int)][1:, piece]
    columns[:, is_target] = NONE
    first, within_left, beyond_left, last, within_right, beyond_right = columns
    is_repeat = (first == target_first) & (last == target_last)
    first, last = np.where(is_target, target_first, first), np.where(is_target, target_last, last)

    def label(dependent: np.ndarray) -> np.ndarray:
        """Its label, marked if the target is in its subtree."""
        holds = (trees.left[dependent] <= target) & (target <= trees.right[dependent])
        return trees.dep[dependent] + holds

    gap = np.maximum(target_first - last, first - target_last)
    atoms = {name: values[pair] for name, values in ways.items()} | {
        "target": target,
        "head": head,
        "first": first,
        "last": last,
        "position": np.select([is_target, last < target_first, first > target_last], [1, 2, 3]),
        "distance": np.searchsorted(_DISTANCES, gap, "right"),
        "size": np.searchsorted(_DISTANCES, last - first, "right"),
        "cut": label(beyond_left) * np.uint64(31) + label(beyond_right),
        "within_left": label(within_left),
        "within_right": label(within_right),
    }
    offset = trees.first[target]
    return Candidates(owner, first - offset, last + 1 - offset, atoms).where(~is_repeat)


class Description(dict[str, np.ndarray]):
    """The candidates' atoms, with any such as "target_lemma" or "tag" (the head's) on demand."""

    def __init__(self, trees: Trees, candidates: Candidates) -> None:
        super().__init__(candidates.atoms)
        self._trees = trees
        self["before"] = trees.beside(self["first"], -1)
        self["after"] = trees.beside(self["last"], 1)
        self["content"] = trees.content[self["head"]]
        self["marker"] = trees.child["marker"][self["head"]]
        self["governor"] = trees.head[self["target"]]
        self["particle"] = trees.child["particle"][self["target"]]

    def __missing__(self, name: str) -> np.ndarray:
        token, _, column = name.rpartition("_")
        token = token or ("target" if column in ("voice", "valency") else "head")
        return self.setdefault(name, getattr(self._trees, column)[self[token]])


class Pruner:
    """A logistic model of whether a span fills any role at all, which knows nothing of frames."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def __call__(self, trees: Trees, located: np.ndarray) -> Candidates:
        """The candidates that are worth scoring for each role."""
        candidates = all_candidates(trees, located)
        features = extract(TEMPLATES, Description(trees, candidates))
        odds = self.weights.score(features, NO_KEY)[:, 0]
        return candidates.where(odds > logit(_LEAST_PROBABILITY))

    @classmethod
    def train(cls, gold: Iterable[Batch]) -> "Pruner":
        """Learn from sentences and their gold frames."""
        rows, labels = [], []
        for trees, targets, frames in gold:
            candidates = all_candidates(trees, trees.locate(targets))
            fills = np.zeros((len(candidates.owner), 1))
            for found, (own, spans) in zip(frames, candidates.by_target(len(frames)), strict=True):
                fills[own][[row for row, _ in fillers(spans, found)]] = 1
            rows.append(extract(TEMPLATES, Description(trees, candidates)))
            labels.append(fills)
        features, wanted = np.concatenate(rows), np.concatenate(labels)
        weights, random = Weights.zeros(19), np.random.default_rng(0)
        for _ in range(2):
            for some in np.array_split(random.permutation(len(wanted)), len(wanted) // 256 + 1):
                gradient = expit(weights.score(features[some], NO_KEY)) - wanted[some]
                weights.update(features[some], NO_KEY, gradient, 0.15)
        return cls(weights)
