"""The paper's labeler: from an analysis to entities with the participants of one script."""

from collections.abc import Set
from typing import NamedTuple

from ..analysis import Analysis
from ..clusters import Entity, Given, resolve
from ..scripts import Script
from .hypernyms import Hypernyms, Senses
from .protagonist import label_by_viewpoint
from .reason import Reason

UNSAID = -1
"""In place of a word: a narrator who is left unsaid, as in "Ordered the fish"."""


class Labeling(NamedTuple):
    """A text's entities, and the label of each with its reason."""

    script: str | None
    entities: list[Entity]
    reasons: list[Reason | None]
    steps: dict[int, str] = {}
    """The step of each verb that is one. A later stage fills it in."""
    protagonist: str | None = None
    boilerplate: frozenset[int] = frozenset()
    """The words that the script sets aside."""

    def without(self, boilerplate: Set[int]) -> "Labeling":
        """The same with some words set aside. An entity with no other mention loses its label."""
        reasons = [
            None if all(mention.head in boilerplate for mention in entity.mentions) else reason
            for entity, reason in zip(self.entities, self.reasons, strict=True)
        ]
        return self._replace(reasons=reasons, boilerplate=frozenset(boilerplate))

    def narrator(self) -> tuple[str | None, int]:
        """The label and the entity's number of the narrator, who is "I" or else "we"."""
        for kind in ("i", "we"):
            for number, (entity, reason) in enumerate(
                zip(self.entities, self.reasons, strict=True)
            ):
                if entity.narrator and entity.mentions[0].kind == kind and reason:
                    return reason.label, number
        return self.protagonist, -1

    def labels(self) -> dict[int, str]:
        """The label of each mention's head word, and under `UNSAID` the narrator's."""
        narrator = self.narrator()[0]
        return ({UNSAID: narrator} if narrator else {}) | {
            mention.head: reason.label
            for entity, reason in zip(self.entities, self.reasons, strict=True)
            if reason
            for mention in entity.mentions
        }


class Labeler:
    """Labels each entity by the max-hypernym heuristic, or by its place in the story."""

    def __init__(self, script: Script, senses: Senses | None = None) -> None:
        self.script = script
        self.hypernyms = Hypernyms(script, senses)
        kinds = self.hypernyms.kinds.items()
        self._staff = [label for label, kind in kinds if kind in ("noun.person", "noun.group")]

    def __call__(self, analysis: Analysis, given: Given | None = None) -> Labeling:
        return self.heuristic(analysis, given)

    def heuristic(self, analysis: Analysis, given: Given | None = None) -> Labeling:
        """The labels that need no learned weights."""
        entities = resolve(analysis, given, self.hypernyms.listed)
        reasons = [self.hypernyms.max_hypernym(entity) for entity in entities]
        label_by_viewpoint(analysis.tree, entities, reasons, self.script.protagonist, self._staff)
        return Labeling(self.script.name, entities, reasons, {}, self.script.protagonist)
