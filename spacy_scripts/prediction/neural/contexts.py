"""The context of a gap as numbers: weighted sums of the clauses on each side, and its position."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .features import Clause, Features, describe
from .outcomes import Outcomes

WINDOW = 24
"""The most clauses that are read on each side of a gap. This and the weights and buckets below
were set by judgement, and saved models depend on them."""
NOBODY = -1

_DISTANCE = np.arange(WINDOW)
_BY_DISTANCE = np.array(
    [_DISTANCE == 0, _DISTANCE == 1, 0.5 * 0.75**_DISTANCE, np.full(WINDOW, 0.15)], np.float32
)
VIEWS = 2 * (len(_BY_DISTANCE) + 2)
"""A view is a weighted sum of clauses. On each side: the nearest clause, the second, the near ones,
all of them, the nearest that mentions the participant asked about, and all that do."""
_BUCKET = np.searchsorted([0, 1, 2, 4, 7, 11, 16, 23], np.arange(WINDOW + 1))
_PREPOSITIONAL = 4
_POSITION_SIZES = np.repeat([9, 9, 9, 5, 5, 8], 2)
POSITIONS = int(_POSITION_SIZES.sum())


class EncodedClauses(NamedTuple):
    """Clauses in text order."""

    features: csr_array
    verbs: np.ndarray
    sentences: np.ndarray
    mentions: np.ndarray
    """For each clause and label: 0 if it is not mentioned, or else its slot, counted from 1."""

    @classmethod
    def of(
        cls, clauses: Sequence[Clause], features: Features, outcomes: Outcomes
    ) -> "EncodedClauses":
        labels, verbs = outcomes.labels, outcomes.verbs
        width = len(labels) + 1  # The last is NOBODY's.
        mentions = bytearray(len(clauses) * width)
        for number, clause in enumerate(clauses):
            for _, argument in clause[0].preps:
                if argument.label in labels:
                    mentions[number * width + labels[argument.label]] = _PREPOSITIONAL
            for event in clause:
                for slot, filler in enumerate(event.arguments, 1):
                    if filler and filler.label in labels:
                        mentions[number * width + labels[filler.label]] = slot
        heads = [clause[0] for clause in clauses]
        return cls(
            features.matrix(describe(clause, outcomes.script) for clause in clauses),
            np.array([verbs.get(event.verb, len(verbs)) for event in heads], int),
            # An event that comes from no text counts as a sentence of its own.
            np.array([e.sentence if e.token >= 0 else -1 - n for n, e in enumerate(heads)], int),
            np.frombuffer(mentions, np.uint8).reshape(-1, width),
        )

    def take(self, places: np.ndarray) -> "EncodedClauses":
        """The clauses at these places."""
        return EncodedClauses(*(part[places] for part in self))


class GapBounds(NamedTuple):
    """Gaps among encoded clauses. Each sees the clauses `first:start` and `stop:last`."""

    first: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    last: np.ndarray
    asked: np.ndarray
    """The number of the label that is asked about, or `NOBODY`."""


class Contexts(NamedTuple):
    """What a network reads."""

    features: csr_array
    verbs: np.ndarray
    views: csr_array
    """`VIEWS` rows for each gap, which weigh the clauses."""
    position: np.ndarray
    asked: np.ndarray

    @classmethod
    def of(cls, encoded: EncodedClauses, gaps: GapBounds) -> "Contexts":
        first, start, stop, last, asked = gaps
        sizes = np.minimum(np.stack([start - first, last - stop], axis=1), WINDOW)
        seen = sizes[..., None] > _DISTANCE
        places = np.stack([start[:, None] - 1 - _DISTANCE, stop[:, None] + _DISTANCE], axis=1)
        places *= seen
        slots = encoded.mentions[places, asked[:, None, None]] * seen
        own = slots > 0
        order = own.cumsum(axis=2, dtype=np.float32)
        weights = np.empty((len(asked), 2, VIEWS // 2, WINDOW), np.float32)
        weights[:, :, :-2] = _BY_DISTANCE * seen[:, :, None]
        weights[:, :, -2] = own & (order == 1)
        weights[:, :, -1] = own / np.maximum(order, 1) * 0.5
        found = np.flatnonzero(weights)
        rows = found // WINDOW
        views = csr_array(
            (
                weights.ravel()[found],
                places.reshape(-1, WINDOW)[rows // (VIEWS // 2), found - rows * WINDOW],
                np.searchsorted(rows, np.arange(len(asked) * VIEWS + 1)),
            ),
            shape=(len(asked) * VIEWS, len(encoded.verbs)),
        )
        position = _position_features(sizes, slots, encoded.sentences[places[..., :4]])
        return cls(encoded.features, encoded.verbs, views, position, asked)


def _position_features(sizes: np.ndarray, slots: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """One-hot features of a gap's place in the story, the participant's mentions and sentences.

    Sentences are compared only for equality, since their numbers tell of the hidden event's.
    """
    nearest = (slots > 0).argmax(axis=2)
    slot = np.take_along_axis(slots, nearest[..., None], axis=2)[..., 0]
    alike = (sentences == sentences[..., :1]) & (_DISTANCE[: sentences.shape[2]] < sizes[..., None])
    both = sizes.all(axis=1)
    values = np.column_stack(
        [
            _BUCKET[sizes],
            _BUCKET[(nearest + 1) * (slot > 0)],
            _BUCKET[np.count_nonzero(slots, axis=2)],
            slot,
            alike.sum(axis=2),
            both * (1 + (sentences[:, 0, 0] != sentences[:, 1, 0])),
            both * (1 + 7 * sizes[:, 0] // (sizes.sum(axis=1) + 1)),
        ]
    )
    position = np.zeros((len(sizes), POSITIONS), np.float32)
    np.put_along_axis(position, values + _POSITION_SIZES.cumsum() - _POSITION_SIZES, 1, axis=1)
    return position


def asking_features(outcomes: Outcomes) -> list[list[str]]:
    """The features of a question about each label, and last of one about nobody."""
    script = outcomes.script
    labels = [*outcomes.labels, None]
    return [[f"script={script}", f"asked={label}", f"{script} asked={label}"] for label in labels]
