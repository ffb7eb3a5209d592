"""A batch of examples as arrays, so that the losses need no Python loop on any device."""

from collections.abc import Sequence

import numpy as np

from ...encoder.windows import Arrays, encoder_inputs, stack
from ..types import Target
from .examples import Example
from .inputs import pooling


def collate(examples: Sequence[Example]) -> Arrays:
    """All that `losses` reads. A row of "frames", and of those after it, is a gold frame."""
    lengths = np.array([len(example.window.words) for example in examples])
    gold = [one for example in examples for one in example.frames]
    targets = [[one.target for one in example.frames] for example in examples]
    marks = [
        candidate in own
        for example, own in zip(examples, targets, strict=True)
        for candidate in example.candidates
    ]
    arrays = {
        **encoder_inputs([example.window.inputs for example in examples]),
        **_pooling("candidate", [example.candidates for example in examples], lengths.max()),
        **_pooling("target", targets, lengths.max()),
        "priors": np.vstack([example.features for example in examples]),
        "marks": np.array(marks, np.float32),
    }
    if not gold:
        return arrays
    owners = np.repeat(np.arange(len(examples)), list(map(len, targets)))
    parses = [one.window.syntax(own) for one, own in zip(examples, targets, strict=True) if own]
    listed = [(row, frame) for row, one in enumerate(gold) for frame in one.priors]
    fillers = [(row, *pair) for row, one in enumerate(gold) for pair in one.roles or ()]
    return arrays | {
        "frames": np.array([one.frame for one in gold]),
        "owners": owners,
        "lengths": lengths[owners, None],
        "is_listed": np.array([one.is_listed for one in gold]),
        "has_roles": np.array([one.roles is not None for one in gold]),
        "paths": stack([row for parse in parses for row in parse["paths"]]),
        "places": stack([row for parse in parses for row in parse["places"]]),
        "spans": stack([parse["spans"] for parse in parses for _ in parse["places"]]),
        # These are lists of cells, each of which starts with its row.
        "listed": np.array(listed, np.int64).reshape(-1, 2),
        "listed_priors": np.array([x for one in gold for x in one.priors.values()], np.float32),
        "fillers": np.array(fillers, np.int64).reshape(-1, 3),
    }


def _pooling(name: str, targets: Sequence[Sequence[Target]], size: int) -> Arrays:
    """A `pooling` matrix for each window, and which of all their rows are not padding."""
    weights = stack([pooling(own, size) for own in targets])
    return {f"{name}_weights": weights, f"{name}_rows": np.flatnonzero(weights.any(axis=2))}
