"""Cloze results drawn like Figures 1 to 3 of Ahrendt and Demberg (2016). Needs matplotlib."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from spacy_scripts.evaluation.cloze import Ranks
from spacy_scripts.evaluation.tables import HEADINGS, SYSTEMS

COLOURS = ("#999999", "#E69F00", "#56B4E9", "#009E73", "#D55E00", "#0072B2")
"""Okabe and Ito's, which colour-blind readers can tell apart."""


def recall_curves(ranks: Mapping[str, Ranks], title: str) -> Figure:
    """Figures 1 and 2: one line of Recall@N for each system or condition."""
    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.set_prop_cycle(color=COLOURS)
    sizes = np.arange(1, 501)
    for name, found in ranks.items():
        recall = np.searchsorted(np.sort(found.pair), sizes, side="right") / len(found.pair)
        axes.plot(sizes, recall, label=SYSTEMS.get(name, name))
    axes.set(xscale="log", xlim=(1, 500), ylim=(0, 1), xlabel="N", ylabel="Recall@N", title=title)
    ticks = [1, 2, 5, 10, 20, 50, 100, 200, 500]
    axes.set_xticks(ticks, map(str, ticks))
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", fontsize="small")
    return figure


def scenario_bars(results: Mapping[str, Mapping[str, Any]], title: str) -> Figure:
    """Figure 3: R@1 and R@10 with their intervals, from each system's summary of each scenario."""
    figure = Figure(figsize=(10, 6), layout="constrained")
    width = 1 / (len(results) + 1)
    for axes, measure in zip(figure.subplots(2, sharex=True), ("r@1", "r@10"), strict=True):
        axes.set_prop_cycle(color=COLOURS)
        for number, (name, scenarios) in enumerate(results.items()):
            values = np.array([summary[measure] for summary in scenarios.values()])
            bounds = np.array([summary["intervals"][measure] for summary in scenarios.values()])
            places = np.arange(len(values)) + (number - (len(results) - 1) / 2) * width
            errors = {"yerr": abs(bounds.T - values), "error_kw": {"linewidth": 0.7}}
            axes.bar(places, values, width, label=SYSTEMS[name], **errors)
        axes.set_xticks(range(len(scenarios)), scenarios)
        axes.set_ylabel(HEADINGS[measure])
    figure.suptitle(title)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
