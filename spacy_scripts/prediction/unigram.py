"""The baselines that look at no context."""

from collections.abc import Sequence

import numpy as np

from .base import Gap
from .counting import CountModel
from .scoring import log, normalised


class Unigram(CountModel):
    """The most frequent event, whoever is asked about."""

    method = "unigram"

    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        return np.tile(normalised(log(self.tables["pairs"].frequency)[None]), (len(gaps), 1))

    def ple_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        return np.tile(normalised(log(self.tables["ples"].frequency)[None]), (len(gaps), 1))


class ParticipantUnigram(CountModel):
    """The most frequent event of the participant asked about, or of anyone if it has none."""

    method = "participant_unigram"

    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        gaps, places = _by_participant(gaps)
        frequency = self.tables["ples"].frequency
        scores = np.tile(log(self.tables["pairs"].frequency), (len(gaps), 1))
        for rows, pairs, ples in self.roles_asked(gaps):
            scores[rows] = log(np.bincount(pairs, frequency[ples], len(self.pairs)))
        return normalised(scores)[places]

    def ple_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        gaps, places = _by_participant(gaps)
        scores = np.tile(log(self.tables["ples"].frequency), (len(gaps), 1))
        return self.given_participants(scores, gaps)[places]


def _by_participant(gaps: Sequence[Gap]) -> tuple[list[Gap], list[int]]:
    """An empty gap for each participant that is asked about, and the place of each gap's."""
    numbers: dict[str | None, int] = {}
    places = [numbers.setdefault(gap.participant, len(numbers)) for gap in gaps]
    return [Gap((), participant=label) for label in numbers], places
