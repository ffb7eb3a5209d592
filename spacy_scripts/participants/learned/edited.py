"""The labeler for an edited copy of a bundled script: its trained weights, under the edits."""

import numpy as np

from ...analysis import Tree
from ...clusters import Mention
from ...scripts import Script
from ..hypernyms import THRESHOLD, Hypernyms, Senses
from ..labeler import Labeling
from .classifier import Classifier
from .labeler import CERTAIN, LearnedLabeler
from .mention_features import MentionInputs


class EditedLabeler(LearnedLabeler):
    """Labels by the `original`'s weights, but by the file alone where an edit touches a mention."""

    def __init__(
        self,
        script: Script,
        original: Script,
        senses: Senses | None,
        own: Classifier,
        shared: Classifier,
    ) -> None:
        super().__init__(script, senses, own, shared)
        self._original = Hypernyms(original, senses)
        self._untrained = LearnedLabeler(script, senses, None, shared)
        self._added = script.participants.keys() - original.participants.keys()
        self._own_columns = [0] + [
            0 if label in self._added else own.columns.index(label) for label in script.participants
        ]

    def _scores(
        self, tree: Tree, described: MentionInputs, draft: Labeling, others: list[int]
    ) -> np.ndarray:
        scores = super()._scores(tree, described, draft, others)
        scores[:, [self.features.numbers[label] for label in self._added]] -= CERTAIN
        rows = [
            row
            for row, (mention, number) in enumerate(described.mentions)
            if _match(self.hypernyms, mention) != _match(self._original, mention)
            or (reason := draft.reasons[number])
            and reason.label in self._added
        ]
        if rows:
            scores[rows] = self._untrained._scores(tree, described, draft, others)[rows]
        return scores


def _match(hypernyms: Hypernyms, mention: Mention) -> tuple[str, bool] | None:
    """The label that a file gives a mention's words, and whether it gives it outright."""
    best = next(iter(hypernyms.of(mention)), None)
    return (best.label, best.score == 1) if best and best.score >= THRESHOLD else None
