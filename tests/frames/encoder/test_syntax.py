import random

import numpy as np
import pytest

from spacy_scripts.frames.encoder.syntax import PATH_FEATURES, PLACES, SHAPES, WIDTHS, Tree

# The old cook fried an egg
COOK = Tree(np.array([2, 2, 3, 3, 5, 3]), np.array([1, 2, 3, 4, 1, 5]))


def random_tree(seed):
    """Any forest, with crossing arcs too."""
    rng = random.Random(seed)
    order = rng.sample(range(size := rng.randint(1, 14)), size)
    heads = np.zeros(size, int)
    for at, word in enumerate(order):
        heads[word] = rng.choice(order[: at + 1])
    return Tree(heads, np.array([rng.randrange(128) for _ in order]))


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
    row = COOK.spans[COOK.span_index(first, last)]
    assert list(row[:4]) == [first, last, head, 16 * extra_roots + 4 * left + right]


def test_places_tell_apart_every_way_to_stand_beside_a_target():
    spans = [(0, 0), (0, 1), (5, 5), (4, 5), (1, 4), (2, 5), (0, 3), (2, 3), (3, 4)]
    (places,) = COOK.places([(2, 3)])
    assert [places[COOK.span_index(*span)] for span in spans] == list(range(PLACES))


def test_a_path_depends_on_its_labels_and_not_on_its_length_in_words():
    short = Tree(np.array([1, 1, 1]), np.array([3, 4, 5]))  # Cooks fried eggs
    (near,), (far,) = short.paths([(0,)]), COOK.paths([(2,)])
    assert list(near[2, 1:]) == list(far[5, 1:])
    assert near[2, 0] != far[5, 0]
    assert far[5, -1] != far[4, -1]


@pytest.mark.parametrize("seed", range(40))
def test_any_forest_gives_ids_within_the_tables(seed):
    tree = random_tree(seed)
    size = len(tree.heads)
    assert len(tree.spans) == size * (size + 1) // 2
    for index, (first, last, head, shape, width) in enumerate(tree.spans):
        roots = [
            i
            for i in range(first, last + 1)
            if tree.heads[i] == i or not first <= tree.heads[i] <= last
        ]
        assert tree.span_index(first, last) == index
        assert head in roots
        assert shape // 16 == min(len(roots) - 1, 2)
        assert 0 <= shape < SHAPES and 0 <= width < WIDTHS
    paths = tree.paths([(i,) for i in range(size)])
    assert paths.min() >= 0 and paths.max() < PATH_FEATURES
