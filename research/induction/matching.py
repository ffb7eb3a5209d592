"""Scores for labels whose names are arbitrary, as those of an induced script are."""

from collections import Counter
from collections.abc import Hashable, Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment

Labels = Mapping[Hashable, str | None]


def match_labels(predicted: Labels, gold: Labels) -> dict[str, str]:
    """The one-to-one renaming of predicted labels to gold ones under which most items agree."""
    shared = Counter(
        (ours, theirs) for item, ours in predicted.items() if ours and (theirs := gold.get(item))
    )
    rows, columns = (sorted({pair[side] for pair in shared}) for side in (0, 1))
    table = np.array([shared[row, column] for row in rows for column in columns])
    best = linear_sum_assignment(table.reshape(len(rows), len(columns)), maximize=True)
    pairs = ((rows[row], columns[column]) for row, column in zip(*best, strict=True))
    return dict(pair for pair in pairs if shared[pair])


def renamed(predicted: Labels, names: Mapping[str, str]) -> dict[Hashable, str]:
    """The labels under their gold names. One that has no partner equals no gold label."""
    return {item: names.get(label, f"\0{label}") for item, label in predicted.items() if label}
