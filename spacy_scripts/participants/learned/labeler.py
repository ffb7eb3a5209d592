"""The learned labeler, which starts from the heuristic's answer and corrects it."""

import numpy as np

from ...analysis.tree import Tree
from ...clusters import Entity, Given, Mention
from ...scripts import Script
from ..hypernyms import Senses
from ..labeler import Labeler, Labeling
from ..reason import Reason
from .agreement import agree
from .linear import Linear, Problem, log_softmax
from .mention_features import MentionFeatures
from .order import in_context
from .verb_features import verb_problem
from .weights import Weights, shared_model

_CERTAIN = 20.0  # More than any sum of learned weights.
_VIEWPOINT = ("narrator", "main character", "group")
_HUMAN = ("none", "protagonist", "noun.person", "noun.group", "unknown")
_GROUNDS = ("cluster", "hypernym", "listed", "similar 7", "similar 8", "similar 9", "similar 10")
_PRONOUN_GROUNDS = ("cluster", "recent")
_ANAPHORS = ("he", "she", "it", "they", "one")
_RELUCTANCE = 0.6  # F1 is best when "no step" needs more than a bare lead.
_SHARED_TRUST = 0.5  # Beside a script's own weights, the shared ones are only a start.


class LearnedLabeler(Labeler):
    """Labels by the shared weights, plus the script's `own` where it has been trained on gold."""

    def __init__(
        self,
        script: Script,
        senses: Senses | None = None,
        own: Weights | None = None,
        shared: Linear | None = None,
    ) -> None:
        super().__init__(script, senses)
        self.own, self.shared = own or Weights(), shared or shared_model()
        self.features = MentionFeatures(self.hypernyms)
        self.labels = [None, *script.participants]
        self._columns = columns(self.shared, self.features.kinds)
        self._things = [kind not in _HUMAN for kind in self.features.kinds]

    @property
    def event_types(self) -> list[str]:
        return list(self.own.verbs.columns[1:]) if self.own.verbs else super().event_types

    def participants(self, tree: Tree, given: Given | None = None) -> Labeling:
        draft = super().participants(tree, given)
        items, problem = self.features(tree, draft.entities, draft.reasons)
        if self.own.mentions:
            own = self.own.mentions.scores(problem, range(len(self.labels)))
            scores = own + self.prior(problem)
        else:
            scores = self.shared.scores(problem, self._columns)
            self._obey_file(scores, items, problem)
        for item, (mention, _) in enumerate(items):
            named = mention.kind == "name" and mention.profile.person and mention.role == "nsubj"
            if named and not self.hypernyms.of(mention):
                scores[item, self._things] -= _CERTAIN  # Bill is no bill, however he is spelt.
        logs = log_softmax(scores)
        following = self._follow_entities(logs, items, draft)
        chained = given.words(tree) if given else ()
        bound = [item in following or m.head in chained for item, (m, _) in enumerate(items)]
        found = agree(draft.entities, items, logs, bound)
        drafted = {mention.head: draft.reasons[number] for mention, number in items}
        reasons = [self._reason(*result, drafted) for result in found]
        return draft._replace(entities=[entity for entity, _, _ in found], reasons=reasons)

    def steps(self, tree: Tree, labeling: Labeling) -> dict[int, str]:
        model, order = self.own.verbs, self.own.order
        if model is None or order is None:
            return super().steps(tree, labeling)
        verbs, problem = verb_problem(tree, labeling.labels())
        scores = model.scores(problem, range(len(model.columns)))
        odds = in_context(np.exp(log_softmax(scores)) + 1e-9, order)
        odds[:, 0] *= _RELUCTANCE
        best = zip(verbs, odds.argmax(axis=1).tolist(), strict=True)
        return {verb: model.columns[step] for verb, step in best if step}

    def prior(self, problem: Problem) -> np.ndarray:
        """The scores that the script's own weights add to."""
        return _SHARED_TRUST * self.shared.scores(problem, self._columns)

    def _obey_file(
        self, scores: np.ndarray, items: list[tuple[Mention, int]], problem: Problem
    ) -> None:
        """With no gold, a label needs grounds in the script file, whose own words are obeyed.

        The shared weights know that most mentions are some participant, which is not so for a
        script that has only a few.
        """
        grounded = np.zeros(scores.shape, bool)
        grounded[:, 0] = True
        for item, label, clue in problem.clues:
            if clue.startswith(_PRONOUN_GROUNDS if items[item][0].kind in _ANAPHORS else _GROUNDS):
                grounded[item, label] = True
        scores[~grounded] -= _CERTAIN
        for item, (mention, _) in enumerate(items):
            if mention.role != "compound" and not mention.measure:
                for match in self.hypernyms.of(mention)[:1]:
                    if match.score == 1:
                        scores[item, self.features.numbers[match.label]] += _CERTAIN

    def _follow_entities(
        self, logs: np.ndarray, items: list[tuple[Mention, int]], draft: Labeling
    ) -> set[int]:
        """Give the mentions that the weights cannot judge their entity's scores, and name them.

        They are the I and you of dialogue, which InScript hardly has, and, for a script with no
        weights of its own, all names and pronouns of entities that the heuristic has labelled.
        """
        following: dict[int, int] = {}
        leaders: dict[int, int] = {}
        for item, (mention, number) in enumerate(items):
            entity, reason = draft.entities[number], draft.reasons[number]
            spoken = mention.kind in ("i", "we", "you") and not entity.narrator
            settled = reason and (mention.kind != "noun" or reason.rule in _VIEWPOINT)
            if spoken or settled and not self.own.mentions:
                following[item] = number
            elif mention.role != "compound":
                leaders.setdefault(number, item)
        for item, number in following.items():
            if number in leaders:
                logs[item] = logs[leaders[number]]
            else:
                reason = draft.reasons[number]
                logs[item] = -_CERTAIN
                logs[item, self.features.numbers[reason.label] if reason else 0] = 0
        return set(following)

    def _reason(
        self, entity: Entity, number: int, probability: float, drafted: dict[int, Reason | None]
    ) -> Reason | None:
        label = self.labels[number]
        if label is None:
            return None
        first = entity.mentions[0]
        for reason in (drafted[first.head], *self.hypernyms.of(first)):
            if reason and reason.label == label:
                return Reason(label, probability, *reason[2:])
        return Reason(label, probability, first.term, rule="context")


def columns(shared: Linear, kinds: list[str]) -> list[int]:
    """Each kind's column. The last one serves the kinds that training never saw."""
    return [shared.columns.index(kind) if kind in shared.columns else -1 for kind in kinds]
