from dataclasses import dataclass

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from spacy_scripts.linear import Choices, Matrix, fit, fit_online, total_loss


@dataclass
class Indexed:
    """Each candidate names its weights, as with a hashed table."""

    indexes: np.ndarray

    def scores(self, weights):
        return weights[self.indexes].sum(axis=1)

    def gradient(self, errors):
        return [(self.indexes.ravel(), errors.repeat(self.indexes.shape[1]))]


def choices(features, sizes, right, **options):
    return Choices(features, np.array(sizes), np.array(right, bool), **options)


def test_the_loss_is_minus_the_log_probability_of_the_right_candidates():
    weights = np.log([1, 2, 3, 4, 5])
    batch = choices(Matrix(np.eye(5)), [3, 2], [1, 0, 1, 0, 1], importance=np.array([1, 2]))
    assert batch.loss(weights)[0] == pytest.approx(-np.log(4 / 6) - 2 * np.log(5 / 9))
    batch = choices(Matrix(np.eye(5)), [3, 2], [0, 0, 0, 0, 1], optional=True, offsets=np.log(2))
    assert batch.loss(weights)[0] == pytest.approx(-np.log(1 / 13) - np.log(10 / 19))


@pytest.mark.parametrize("optional", [False, True])
@pytest.mark.parametrize("kind", ["dense", "sparse", "indexed"])
def test_the_gradient_is_the_slope_of_the_loss(kind, optional):
    rng = np.random.default_rng(0)
    features = {
        "dense": Matrix(rng.normal(size=(6, 3)), first_weight=1),
        "sparse": Matrix(csr_matrix(rng.random((6, 4)).round())),
        "indexed": Indexed(rng.integers(4, size=(6, 3))),
    }[kind]
    options = {"offsets": rng.normal(size=6), "importance": rng.random(3), "optional": optional}
    batches = [choices(features, [3, 1, 2], [1, 0, 1, not optional, 0, 1], **options)] * 2
    weights = rng.normal(size=4)
    loss, gradient = total_loss(batches, weights)
    slopes = [(total_loss(batches, weights + step)[0] - loss) / 1e-6 for step in np.eye(4) * 1e-6]
    assert gradient == pytest.approx(slopes, abs=1e-4)


def test_extreme_scores_keep_the_loss_finite():
    loss, gradient = total_loss([choices(Matrix(np.eye(2)), [2], [0, 1])], np.array([1e4, -1e4]))
    assert np.isfinite(loss) and gradient == pytest.approx([1, -1])


@pytest.mark.parametrize("features", [Matrix(np.ones((4, 1))), Indexed(np.zeros((4, 1), int))])
def test_both_optimisers_find_the_log_odds(features):
    batch = choices(features, [1, 1, 1, 1], [1, 1, 1, 0], optional=True)
    start = np.zeros(1, np.float32)
    assert fit([batch], start, l2=0, iterations=50) == pytest.approx(np.log(3), abs=1e-3)
    assert fit_online([batch] * 500, start, rate=1) == pytest.approx(np.log(3), abs=0.01)
    assert start == 0


def test_a_warm_start_keeps_the_weights_that_the_data_does_not_touch():
    batch = choices(Matrix(np.eye(2, 3)), [2], [1, 0])
    start = np.array([0, 0, 7.0])
    for weights in fit([batch], start, l2=1, iterations=50), fit_online([batch], start, rate=1):
        assert weights[0] > 0 > weights[1] and weights[2] == 7


def test_each_part_of_a_gradient_can_have_its_own_rate():
    class TwoWeights:
        def scores(self, weights):
            return weights.sum(keepdims=True)

        def gradient(self, errors):
            return [(np.array([0]), errors), (np.array([1]), errors)]

    batch = choices(TwoWeights(), [1], [1], optional=True)
    step = 0.5 / np.sqrt(1 + 0.5**2)
    assert fit_online([batch], np.zeros(2), (3, 1)) == pytest.approx([3 * step, step])
