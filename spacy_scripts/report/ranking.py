"""Which stories are extraordinary: something grave happened that is unlike all the rest."""

import base64
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .passages import Passages

# Chosen on the development incidents, planted in airline reviews.
NEIGHBOURS = 3
DISTANCE_WEIGHT = 0.6
PAST_BONUS = 1.0
"""In standard deviations. What is told in the past tense is more often an event than an opinion."""
MOST_COMPARED = 10_000
"""The most sentences among which neighbours are sought, so that the time stays linear."""
_BLOCK = 1024
_SCALE = 254  # No part of a vector is near a half, so this fits a signed byte.


class Sentence(NamedTuple):
    """A sentence in which something happened, as a digest keeps it."""

    start: int
    end: int
    past: bool
    gravity: float
    meaning: str
    """Its vector as bytes, in Base64."""

    @classmethod
    def all_of(cls, passages: Passages) -> list["Sentence"]:
        rows = (passages.meanings * _SCALE).round().clip(-127, 127).astype(np.int8)
        values = zip(passages.spans, passages.past, passages.gravity().tolist(), rows, strict=True)
        return [
            cls(*span, past, round(gravity, 3), base64.b64encode(row.tobytes()).decode())
            for span, past, gravity, row in values
        ]


class Peak(NamedTuple):
    """A story's most extraordinary sentence, with its score in standard deviations."""

    score: float
    start: int
    end: int


def peaks(stories: Sequence[Sequence[Sentence]]) -> list[Peak | None]:
    """Each story's peak, or None if nothing happened in it. Give each text once."""
    sentences = [sentence for story in stories for sentence in story]
    found: list[Peak | None] = [None] * len(stories)
    if not sentences:
        return found
    owners = np.repeat(np.arange(len(stories)), [len(story) for story in stories])
    scores = _standard(np.array([sentence.gravity for sentence in sentences]))
    scores += DISTANCE_WEIGHT * _standard(_distances(sentences, owners))
    scores += PAST_BONUS * np.array([sentence.past for sentence in sentences])
    for n in np.argsort(scores, kind="stable").tolist():
        found[owners[n]] = Peak(round(float(scores[n]), 3), sentences[n].start, sentences[n].end)
    return found


def _distances(sentences: Sequence[Sentence], owners: np.ndarray) -> np.ndarray:
    """How far each sentence is from its nearest neighbours in other stories."""
    sample = np.random.default_rng(0).permutation(len(sentences))[:MOST_COMPARED]
    others, k = _vectors([sentences[n] for n in sample]), min(NEIGHBOURS, len(sample))
    distances = []
    for start in range(0, len(sentences), _BLOCK):
        cosines = _vectors(sentences[start : start + _BLOCK]) @ others.T
        cosines[owners[start : start + _BLOCK, None] == owners[sample]] = 0
        distances.append(1 - np.partition(cosines, -k, axis=1)[:, -k:].mean(axis=1))
    return np.concatenate(distances)


def _vectors(sentences: Sequence[Sentence]) -> np.ndarray:
    data = b"".join(base64.b64decode(sentence.meaning) for sentence in sentences)
    return np.frombuffer(data, np.int8).reshape(len(sentences), -1) / np.float32(_SCALE)


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(values.std(), 1e-6)
