import numpy as np
from matplotlib.image import imread

from research.prediction.plots import recall_curves, scenario_bars
from spacy_scripts.evaluation.cloze import Ranks, summarise


def ranks(*values):
    return Ranks(np.arange(len(values)), np.array(values), np.array(values))


def test_plots_show_the_results(tmp_path):
    for name, found in ("good", ranks(1, 2, np.inf)), ("poor", ranks(1, 40, np.inf)):
        recall_curves({"unigram": found}, "Title", tmp_path / f"curves-{name}.png")
        scenario_bars(
            {"unigram": {"bus": summarise(found)}}, "Title", tmp_path / f"bars-{name}.png"
        )
    for plot in "curves", "bars":
        good, poor = (imread(tmp_path / f"{plot}-{name}.png") for name in ("good", "poor"))
        assert (good != poor).any()
