"""The spans that may fill a target's roles: pieces of subtrees, less the very unlikely ones."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import logit
from spacy.strings import get_string_id

from ...arrays import ranges
from ..types import Annotation
from .columns import NONE, Columns, beside, paths
from .hashing import Atoms, extract, score

# These four limits were set by judgement. They keep 0.914 of the test documents' arguments.
_MAX_DISTANCE = 60
_MAX_PATH = 6
_MAX_DEPENDENTS = 6  # A list of a hundred items must not give a span for every run of them.
_MIN_PROBABILITY = 0.02

_DISTANCE_BINS = np.array([1, 2, 3, 4, 6, 9, 14, 21])
_OPENERS = {get_string_id(end): get_string_id(start) for start, end in ("()", "[]", '""', "“”")}

PRUNER_TEMPLATES = (
    "path target_pos", "path cut", "route cut target_pos", "position cut target_pos",
    "position distance target_pos", "descent position length", "path valency", "dep tag cut",
    "position target_lemma", "route target_lemma", "position first_tag before_tag",
    "position last_tag after_tag", "position size target_pos", "position within_left within_right",
    "route top_lemma", "position cut length", "position distance tag target_tag",
)  # fmt: skip

Spans = list[tuple[int, int]]


class Candidates(NamedTuple):
    """Spans of words, sorted by `owner`: the number of the target that they serve."""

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


def _pieces(columns: Columns) -> np.ndarray:
    """Each word with each run of its nearest dependents, in order of the word.

    The arrays are: the word; then the span's edge, the outermost dependent taken and the next one
    left out, for the left; then the same three for the right.
    """
    is_punct, texts = columns["is_punct"].tolist(), columns["word"].tolist()
    subtree_edges = {-1: columns["left"].tolist(), 1: columns["right"].tolist()}
    dependents: list[list[int]] = [[] for _ in texts]
    for word, head in enumerate(columns["head"].tolist()):
        if not is_punct[word]:
            dependents[head].append(word)

    def edges(head: int, outward: int) -> list[tuple[int, int, int]]:
        """The ways to end a span on one side. Punctuation stays only if it closes a bracket."""
        side = [word for word in dependents[head][::outward] if (word - head) * outward > 0]
        found = [(head, NONE, side[0] if side else NONE)]
        for word, following in zip(side, [*side[1:], NONE], strict=False):
            edge = subtree_edges[outward][word]
            while is_punct[edge] and _OPENERS.get(texts[edge]) not in texts[head:edge]:
                edge -= outward
            found.append((edge, word, following))
        return found if len(side) <= _MAX_DEPENDENTS else [*found[:_MAX_DEPENDENTS], found[-1]]

    rows = [
        (head, *left, *right)
        for head in range(len(texts) - 1)
        if dependents[head] or not is_punct[head]
        for left, right in product(edges(head, -1), edges(head, 1))
    ]
    return np.array(rows, int).reshape(-1, 7).T


def all_candidates(columns: Columns, located: np.ndarray) -> Candidates:
    """Every piece that is near a target in the tree, and the target itself."""
    target = located[0]
    owner, near = ranges(
        np.maximum(columns["first"][target], target - _MAX_DISTANCE),
        np.minimum(columns["last"][target], target + _MAX_DISTANCE) + 1,
    )
    ways = paths(columns, target[owner], near, _MAX_PATH)
    pieces = _pieces(columns)
    bounds = np.searchsorted(pieces[0], np.arange(len(columns["head"])))
    # The target's head has one row more than it has pieces, for the target itself.
    is_head = near == target[owner]
    ends = np.where(ways["length"] <= _MAX_PATH, bounds[near + 1] + is_head, bounds[near])
    pair, piece = ranges(bounds[near], ends)
    is_target = piece == bounds[near[pair] + 1]
    owner, head = owner[pair], near[pair]
    target, target_first, target_last = located[:, owner]
    sides = np.c_[pieces, np.zeros(7, int)][1:, piece]
    sides[:, is_target] = NONE
    first, within_left, beyond_left, last, within_right, beyond_right = sides
    is_repeat = (first == target_first) & (last == target_last)
    first, last = np.where(is_target, target_first, first), np.where(is_target, target_last, last)

    def label(dependent: np.ndarray) -> np.ndarray:
        """Its label, marked if the target is in its subtree."""
        holds = (columns["left"][dependent] <= target) & (target <= columns["right"][dependent])
        return columns["dep"][dependent] + holds

    gap = np.maximum(target_first - last, first - target_last)
    atoms = {name: values[pair] for name, values in ways.items()} | {
        "target": target,
        "head": head,
        "first": first,
        "last": last,
        "position": np.select([is_target, last < target_first, first > target_last], [1, 2, 3]),
        "distance": np.searchsorted(_DISTANCE_BINS, gap, "right"),
        "size": np.searchsorted(_DISTANCE_BINS, last - first, "right"),
        "cut": label(beyond_left) * np.uint64(31) + label(beyond_right),
        "within_left": label(within_left),
        "within_right": label(within_right),
    }
    index = columns["index"]
    return Candidates(owner, index[first], index[last] + 1, atoms).where(~is_repeat)


class SpanAtoms(dict[str, np.ndarray]):
    """The candidates' atoms, with any such as "target_lemma" or "tag" (the head's) on demand."""

    def __init__(self, columns: Columns, candidates: Candidates) -> None:
        super().__init__(candidates.atoms)
        self._columns = columns
        self["before"] = beside(columns, self["first"], -1)
        self["after"] = beside(columns, self["last"], 1)
        self["content"] = columns["content"][self["head"]]
        self["marker"] = columns["marker"][self["head"]]
        self["particle"] = columns["particle"][self["target"]]

    def __missing__(self, name: str) -> np.ndarray:
        word, _, column = name.rpartition("_")
        word = word or ("target" if column in ("voice", "valency") else "head")
        return self.setdefault(name, self._columns[column][self[word]])


def likely_candidates(pruner: np.ndarray, columns: Columns, located: np.ndarray) -> Candidates:
    """The candidates that may fill some role, by a logistic model with the weights `pruner`."""
    candidates = all_candidates(columns, located)
    log_odds = score(pruner, extract(PRUNER_TEMPLATES, SpanAtoms(columns, candidates)))[:, 0]
    return candidates.where(log_odds > logit(_MIN_PROBABILITY))
