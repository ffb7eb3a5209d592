import random

import numpy as np
import pytest

from spacy_scripts.frames.encoder.syntax import (
    PATH_FEATURES,
    PLACES,
    SHAPES,
    WIDTHS,
    span_index,
    syntax_features,
)

# The old cook fried an egg
COOK = (np.array([2, 2, 3, 3, 5, 3]), np.array([1, 2, 3, 4, 1, 5]))


def random_tree(seed):
    """Any forest, with crossing arcs too."""
    rng = random.Random(seed)
    order = rng.sample(range(size := rng.randint(1, 14)), size)
    heads = np.zeros(size, int)
    for at, word in enumerate(order):
        heads[word] = rng.choice(order[: at + 1])
    return heads, np.array([rng.randrange(128) for _ in order])


@pytest.mark.parametrize(
    "first, last, head, left, right, extra_roots",
    [
        (0, 2, 2, 0, 0, 0),  # a whole subtree
        (1, 2, 2, 2, 0, 0),  # less a child
        (3, 5, 3, 1, 0, 0),  # from the head on
        (0, 1, 0, 0, 3, 1),  # two sisters
        (3, 4, 3, 1, 3, 1),  # into a child
    ],
)
def test_span_shapes(first, last, head, left, right, extra_roots):
    row = syntax_features(*COOK, [(0,)])["spans"][span_index(6, first, last)]
    assert list(row[:4]) == [first, last, head, 16 * extra_roots + 4 * left + right]


def test_places_tell_apart_every_way_to_stand_beside_a_target():
    spans = [(0, 0), (0, 1), (5, 5), (4, 5), (1, 4), (2, 5), (0, 3), (2, 3), (3, 4)]
    (places,) = syntax_features(*COOK, [(2, 3)])["places"]
    assert [places[span_index(6, *span)] for span in spans] == list(range(PLACES))


def test_a_path_depends_on_its_labels_and_not_on_its_length_in_words():
    short = (np.array([1, 1, 1]), np.array([3, 4, 5]))  # Cooks fried eggs
    (near,) = syntax_features(*short, [(0,)])["paths"]
    (far,) = syntax_features(*COOK, [(2,)])["paths"]
    assert list(near[2, 1:]) == list(far[5, 1:])
    assert near[2, 0] != far[5, 0]
    assert far[5, -1] != far[4, -1]


@pytest.mark.parametrize("seed", range(40))
def test_any_forest_gives_ids_within_the_tables(seed):
    heads, labels = random_tree(seed)
    size = len(heads)
    features = syntax_features(heads, labels, [(i,) for i in range(size)])
    assert len(features["spans"]) == size * (size + 1) // 2
    for index, (first, last, head, shape, width) in enumerate(features["spans"]):
        roots = [
            i for i in range(first, last + 1) if heads[i] == i or not first <= heads[i] <= last
        ]
        assert span_index(size, first, last) == index
        assert head in roots
        assert shape // 16 == min(len(roots) - 1, 2)
        assert 0 <= shape < SHAPES and 0 <= width < WIDTHS
    paths = features["paths"]
    assert paths.min() >= 0 and paths.max() < PATH_FEATURES
