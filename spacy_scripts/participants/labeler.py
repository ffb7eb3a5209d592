"""From a parse to labelled entities and steps, for one script."""

from typing import NamedTuple

from ..analysis.tree import Tree
from ..clusters import Entity, Given, Resolver
from ..scripts import Script
from .hypernyms import Hypernyms, Senses
from .protagonist import label_by_viewpoint
from .reason import Reason
from .steps import ListedSteps


class Labeling(NamedTuple):
    """A text's entities, the label of each with its reason, and the step of each verb."""

    script: str | None
    entities: list[Entity]
    reasons: list[Reason | None]
    steps: dict[int, str]

    def labels(self) -> dict[int, str]:
        """The label of each mention's head."""
        return {
            mention.head: reason.label
            for entity, reason in zip(self.entities, self.reasons, strict=True)
            if reason
            for mention in entity.mentions
        }


class Labeler:
    """The paper's labeler."""

    def __init__(self, script: Script, senses: Senses | None = None) -> None:
        self.script = script
        self.hypernyms = Hypernyms(script, senses)
        self.listed_steps = ListedSteps(script)

    @property
    def event_types(self) -> list[str]:
        """The steps that it can mark."""
        return list(self.script.steps)

    def __call__(self, tree: Tree, given: Given | None = None) -> Labeling:
        labeling = self.participants(tree, given)
        return labeling._replace(steps=self.steps(tree, labeling))

    def participants(self, tree: Tree, given: Given | None = None) -> Labeling:
        """The entities and their labels, with no steps yet."""
        entities = Resolver.shipped()(tree, given, self.hypernyms.listed)
        reasons = [self.hypernyms.max_hypernym(entity) for entity in entities]
        label_by_viewpoint(entities, reasons, self.script.protagonist)
        return Labeling(self.script.name, entities, reasons, {})

    def steps(self, tree: Tree, labeling: Labeling) -> dict[int, str]:
        """The step of each verb that is one."""
        return self.listed_steps(tree, labeling.labels())
