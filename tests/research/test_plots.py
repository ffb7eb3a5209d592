import numpy as np
import pytest

from research.prediction.plots import recall_curves, scenario_bars
from spacy_scripts.evaluation.cloze import Ranks, summarise


def ranks(*values):
    return Ranks(np.arange(len(values)), np.array(values), np.array(values))


def test_a_curve_is_the_recall_at_each_n():
    figure = recall_curves({"unigram": ranks(1, 2.5, 40, np.inf), "neural": ranks(1)}, "Title")
    unigram, neural = figure.axes[0].lines
    recall = dict(unigram.get_xydata())
    assert [recall[n] for n in (1, 2, 3, 39, 40, 500)] == [0.25, 0.25, 0.5, 0.5, 0.75, 0.75]
    assert (unigram.get_label(), neural.get_label()) == ("Most frequent event", "Neural")


def test_bars_stand_over_their_scenario_at_the_height_of_its_recall():
    scenarios = {"bus": summarise(ranks(1, 2, 40, np.inf)), "cake": summarise(ranks(5, 5))}
    at_1, at_10 = scenario_bars({"unigram": scenarios}, "Title").axes
    assert [bar.get_height() for bar in at_1.patches] == [0.25, 0]
    assert [bar.get_height() for bar in at_10.patches] == [0.5, 1]
    assert [label.get_text() for label in at_10.get_xticklabels()] == ["bus", "cake"]
    assert [bar.get_center()[0] for bar in at_10.patches] == pytest.approx(at_10.get_xticks())
