import numpy as np
import pytest
from scipy.special import logit

from research.frames.scoring import calibration
from spacy_scripts.frames.base import Calibration


def test_the_probability_includes_the_chance_that_no_frame_fits():
    assert Calibration().probability(np.zeros(1), logit(0.3)) == pytest.approx(0.3)
    assert Calibration().probability(np.log([3, 1]), logit(0.8)) == pytest.approx(0.6)
    assert Calibration(temperature=2).probability(np.log([9, 1]), np.inf) == pytest.approx(0.75)
    shifted = Calibration(fit_scale=2, fit_bias=-2)
    assert shifted.probability(np.zeros(1), 1) == pytest.approx(0.5)


def test_the_calibration_error_is_small_only_for_true_probabilities():
    random = np.random.default_rng(0)
    chances = random.random(20_000)
    right = random.random(len(chances)) < chances
    assert calibration(np.c_[chances, right])["error"] < 0.02
    assert calibration(np.c_[np.ones_like(chances), right])["error"] == pytest.approx(0.5, abs=0.02)
    assert calibration(np.c_[1 - chances, right])["error"] == pytest.approx(0.5, abs=0.02)
