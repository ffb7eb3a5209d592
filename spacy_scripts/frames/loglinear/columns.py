"""Features of each word in a batch of sentences, as arrays that serve all its targets at once."""

from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np
from spacy.lang.lex_attrs import is_punct, word_shape
from spacy.strings import get_string_id

from ..lexicon import head_of, lemma_of
from ..types import Sentence, Target
from .hashing import mix
from .words import noun_classes, word_table

Columns = dict[str, np.ndarray]
"""Integers by name, with a row for each word of the sentences, end to end, and one row more."""

NONE = -1
"""The last row, which stands for no word."""

_WORD_COLUMNS = "word lemma pos shape is_punct category types coarse medium fine".split()
_DEPENDENTS = {
    "subject": "nsubj csubj nsubjpass csubjpass expl",
    "object": "dobj pobj pcomp",
    "attribute": "attr acomp oprd",
    "clause": "ccomp xcomp acl",
    "preposition": "prep agent dative",
    "particle": "prt",
    "marker": "mark aux",
    "determiner": "det poss nummod",
    "modifier": "amod compound advmod",
    "passive": "auxpass",
}


def columns_of(sentences: Sequence[Sentence]) -> Columns:
    """Each word's own features, its place in the tree, and the features of its clause.

    `index` is the word in its tree, and `first` and `last` are the rows that bound its sentence.
    """
    features, places = [], []
    for (tree, words), shift in zip(sentences, _shifts(sentences), strict=True):
        first, last = words[0] + shift, words[-1] + shift
        for word in words:
            own = _word_features(tree.texts[word], lemma_of(tree, word), tree.pos[word])
            features.append((*own, get_string_id(tree.tags[word]), get_string_id(tree.deps[word])))
            head = tree.heads[word]
            # A sentence may have been cut from its tree by hand.
            is_root = head == word or head not in words
            places.append((word, first, last, NONE if is_root else head + shift))
    names = [*_WORD_COLUMNS, "tag", "dep"]
    feature_table = np.array([*features, [0] * len(names)], np.uint64)
    place_table = np.array([*places, (0, 0, NONE, NONE)])
    columns = dict(zip(names, feature_table.T.copy(), strict=True))
    columns |= zip(("index", "first", "last", "head"), place_table.T.copy(), strict=True)
    columns |= _subtrees(columns["head"])
    columns |= _nearest_dependents(columns)
    return columns | _clause_features(columns)


def _shifts(sentences: Sequence[Sentence]) -> list[int]:
    """For each sentence, what to add to one of its words to get the word's row."""
    shifts, row = [], 0
    for _, words in sentences:
        shifts.append(row - words.start)
        row += len(words)
    return shifts


@lru_cache(maxsize=50_000)
def _word_features(text: str, lemma: str, pos: str) -> tuple[int, ...]:
    category, types = noun_classes(lemma) if pos in ("NOUN", "PROPN", "PRON") else (pos, 0)
    ids = map(get_string_id, (text.lower(), lemma, pos, word_shape(text)))
    clusters = word_table().clusters(text.lower())
    return (*ids, is_punct(text), get_string_id(category), types, *clusters)


def _subtrees(heads: np.ndarray) -> Columns:
    """Each word's `depth`, and the `left` and `right` edges of its subtree."""
    below, above = np.arange(len(heads)), heads
    depth, left, right = np.zeros_like(below), below.copy(), below.copy()
    while (has_head := above != NONE).any():
        below, above = below[has_head], above[has_head]
        depth[below] += 1
        np.minimum.at(left, above, below)
        np.maximum.at(right, above, below)
        above = heads[above]
    return {"depth": depth, "left": left, "right": right}


def _nearest_dependents(columns: Columns) -> Columns:
    """For each kind of dependent, such as `subject`, the row of every word's nearest one."""
    heads = columns["head"]
    nearest_first = np.abs(heads - np.arange(len(heads))).argsort(kind="stable")
    dependents = {}
    for kind, labels in _DEPENDENTS.items():
        found = nearest_first[(_has_label(columns, labels) & (heads != NONE))[nearest_first]]
        owners, firsts = np.unique(heads[found], return_index=True)
        dependents[kind] = np.full_like(heads, NONE)
        dependents[kind][owners] = found[firsts]
    return dependents


def _clause_features(columns: Columns) -> Columns:
    """`content`: the word, or its object if it is a preposition.

    `voice`: 1 for a passive verb, 2 for any other past participle with no auxiliary, else 0.
    `valency`: a hash of the voice, and of the labels of the subject and the complements.
    """
    objects = columns["object"]
    is_preposition = _has_label(columns, _DEPENDENTS["preposition"]) & (objects != NONE)
    is_bare = (columns["tag"] == get_string_id("VBN")) & (columns["marker"] == NONE)
    voice = np.where(columns["passive"] != NONE, 1, 2 * is_bare)
    kinds = ("subject", "object", "attribute", "clause")
    return {
        "content": np.where(is_preposition, objects, np.arange(len(objects))),
        "voice": voice,
        "valency": reduce(mix, (columns["dep"][columns[k]] for k in kinds), voice.astype("u8")),
    }


def _has_label(columns: Columns, labels: str) -> np.ndarray:
    return np.isin(columns["dep"], np.array(list(map(get_string_id, labels.split())), np.uint64))


def beside(columns: Columns, rows: np.ndarray, offset: int) -> np.ndarray:
    """The rows at an offset from these, within their sentences."""
    moved = rows + offset
    inside = (columns["first"][rows] <= moved) & (moved <= columns["last"][rows])
    return np.where(inside, moved, NONE)


def locate(sentences: Sequence[Sentence], targets: Sequence[Sequence[Target]]) -> np.ndarray:
    """Three arrays with the rows of each target's head, first word and last word."""
    rows = [
        (head_of(tree, target) + shift, target[0] + shift, target[-1] + shift)
        for (tree, _), shift, own in zip(sentences, _shifts(sentences), targets, strict=True)
        for target in own
    ]
    return np.array(rows, int).reshape(-1, 3).T


def paths(columns: Columns, origins: np.ndarray, ends: np.ndarray, limit: int) -> Columns:
    """The dependency path between pairs of rows. Its `length` stops at `limit` + 1.

    `path` hashes the labels and directions, and `route` the labels but those between conjuncts.
    `top` is the row at which the path turns down, and `descent` is the route from there.
    """
    heads, depth, dep = columns["head"], columns["depth"], columns["dep"]
    here = np.stack([origins, ends])
    path, route = np.zeros((2, *here.shape), np.uint64)
    length = np.zeros_like(origins)
    arc = mix(dep, heads > np.arange(len(heads)))
    is_conjunct = _has_label(columns, "conj appos")
    apart = np.flatnonzero(origins != ends)
    for _ in range(limit + 1):
        # The deeper end of each path climbs one step.
        length[apart] += 1
        side = (depth[here[0, apart]] < depth[here[1, apart]]).astype(int)
        row, before = here[side, apart], route[side, apart]
        path[side, apart] = mix(path[side, apart], arc[row])
        route[side, apart] = np.where(is_conjunct[row], before, mix(before, dep[row]))
        here[side, apart] = heads[row]
        apart = apart[here[0, apart] != here[1, apart]]
    return {
        "path": mix(mix(path[0], length), path[1]),
        "route": mix(mix(route[0], np.ones(1, int)), route[1]),
        "descent": route[1],
        "top": here[0],
        "length": length,
    }
