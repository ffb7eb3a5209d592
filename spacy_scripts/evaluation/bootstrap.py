"""Confidence intervals by resampling stories, since the cases of one story are not independent."""

import numpy as np

BATCHES, BATCH = 10, 100
"""A thousand resamples, drawn in batches to bound memory."""


def interval(values: np.ndarray, stories: np.ndarray) -> list[float]:
    """The 95% interval of the mean of `values`, each of which belongs to one of `stories`."""
    _, story = np.unique(stories, return_inverse=True)
    sums, sizes = np.bincount(story, values), np.bincount(story)
    random = np.random.default_rng(0)
    samples = (random.integers(len(sums), size=(BATCH, len(sums))) for _ in range(BATCHES))
    means = [sums[sample].sum(axis=1) / sizes[sample].sum(axis=1) for sample in samples]
    return [float(bound) for bound in np.percentile(means, [2.5, 97.5])]
