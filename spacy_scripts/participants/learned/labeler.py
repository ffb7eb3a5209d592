"""The learned labeler, which starts from the heuristic's answer and corrects it."""

from functools import cache, lru_cache

import numpy as np

from ... import storage
from ...analysis import Analysis, Tree
from ...clusters import Entity, Given, Mention
from ...scripts import Script
from ...wordnet import nouns
from ..hypernyms import Senses
from ..labeler import Labeler, Labeling
from ..protagonist import STATED
from ..reason import Reason
from .agreement import agree
from .classifier import Classifier, Inputs, log_softmax
from .mention_features import MentionFeatures, MentionInputs
from .vectors import bag_vectors, directions

FOLDER = storage.DATA / "labeler"
KIND = "labeller"

CERTAIN = 20.0  # More than any sum of learned weights.
# What the shared scores count for beside a script's own weights. Set on development stories.
_SHARED_WEIGHT = 0.5
_NARRATOR_BIAS = 1.5  # For "I" as the protagonist. Set by reading real reviews.
_PLAUSIBLE_COSINE = 0.25  # Set by reading the words of accident reports and reviews.
_NO_ONE = ("nobody", "noone", "nothing")
_VIEWPOINT_RULES = ("narrator", "main character", "group")
_HUMAN_KINDS = ("none", "protagonist", "noun.person", "noun.group", "unknown")


@cache
def shipped_shared(method: str) -> Classifier:
    """The classifier for any script, whose columns are kinds of label such as `noun.food`."""
    return Classifier.from_state("mentions", *storage.load(FOLDER / method / "shared.npz", KIND))


def columns_of(shared: Classifier, kinds: list[str]) -> list[int]:
    """Each kind's column. The last one serves the kinds that training never saw."""
    return [shared.columns.index(kind) if kind in shared.columns else -1 for kind in kinds]


def _is_no_one(tree: Tree, mention: Mention) -> bool:
    return mention.term in _NO_ONE or mention.term == "one" and tree.words[mention.head - 1] == "no"


@lru_cache(maxsize=50_000)
def _is_far_fetched(term: str, sense: str | None) -> bool:
    """Whether one of a word's senses is unattested, and the word is used unlike its hypernyms.

    In WordNet tar is a sailor and a stringer a worker, but hardly in any text.
    """
    table = nouns()
    synset = table.synset(sense) if sense else None
    senses = table.senses(term)
    if synset is None or len(senses) < 2 or any(s.tagged for s in senses if s.synset == synset):
        return False
    names = {table.name(above).rpartition(".n.")[0] for above in table.ancestors(synset)}
    bags = [word.split("_") for word in (term, *(names - {term}))]
    word, *others = directions(bag_vectors(bags))
    return word.any() and max((word @ other for other in others), default=1) < _PLAUSIBLE_COSINE


class LearnedLabeler(Labeler):
    """Labels by the shared classifier, plus the script's `own` if it has been trained on gold."""

    def __init__(
        self,
        script: Script,
        senses: Senses | None = None,
        own: Classifier | None = None,
        shared: Classifier | None = None,
    ) -> None:
        super().__init__(script, senses)
        self.own, self.shared = own, shared or shipped_shared("fast")
        self.features = MentionFeatures(self.hypernyms)
        self.labels = [None, *script.participants]
        self._columns = columns_of(self.shared, self.features.kinds)
        self._own_columns = list(range(len(self.labels)))
        self._things = [kind not in _HUMAN_KINDS for kind in self.features.kinds]

    def __call__(self, analysis: Analysis, given: Given | None = None) -> Labeling:
        draft = self.heuristic(analysis, given)
        named = (self.hypernyms.of(m) for entity in draft.entities for m in entity.mentions)
        labels = {reasons[0].label for reasons in named if reasons} - {self.script.protagonist}
        others = [number for label, number in self.features.numbers.items() if label in labels]
        mentions, scores = [], []
        for described in self.features(analysis, draft):
            mentions += described.mentions
            scores.append(log_softmax(self._scores(analysis.tree, described, draft, others)))
        logs = np.concatenate(scores)
        copied = self._copy_entity_scores(logs, mentions, draft)
        chained = given.chain_of if given else {}
        fixed = [row in copied or m.head in chained for row, (m, _) in enumerate(mentions)]
        found = agree(draft.entities, mentions, logs, fixed)
        drafted = {mention.head: draft.reasons[number] for mention, number in mentions}
        reasons = [self._reason(*result, drafted) for result in found]
        return draft._replace(entities=[entity for entity, _, _ in found], reasons=reasons)

    def offsets(self, inputs: Inputs) -> np.ndarray:
        """The scores that the script's own classifier adds to."""
        return _SHARED_WEIGHT * self.shared.scores(inputs, self._columns)

    def _scores(
        self, tree: Tree, described: MentionInputs, draft: Labeling, others: list[int]
    ) -> np.ndarray:
        """`others` are the labels that the text names, but for the protagonist."""
        if self.own:
            scores = self.own.scores(described.inputs, self._own_columns)
            scores = scores + self.offsets(described.inputs)
        else:
            scores = self.shared.scores(described.inputs, self._columns)
            self._constrain_to_script_file(scores, described)
        numbers, protagonist = self.features.numbers, self.script.protagonist
        is_narrated = any(entity.narrator for entity in draft.entities)
        for row, (mention, number) in enumerate(described.mentions):
            named = mention.kind == "name" and mention.profile.person and mention.role == "nsubj"
            if named and not self.hypernyms.of(mention):
                scores[row, self._things] -= CERTAIN  # Bill is no bill, however he is spelt.
            elif _is_no_one(tree, mention):
                scores[row, 1:] -= CERTAIN
            elif mention.kind in ("i", "we") and protagonist:
                # Who tells of "the waiter" is not the waiter, unless they say so.
                scores[row, others] -= CERTAIN
                scores[row, numbers[protagonist]] += _NARRATOR_BIAS
            elif mention.kind == "they" and is_narrated and protagonist and not self.own:
                reason = draft.reasons[number]
                if not reason or reason.label != protagonist:  # The narrator's party is "we".
                    scores[row, numbers[protagonist]] -= CERTAIN
        return scores

    def _constrain_to_script_file(self, scores: np.ndarray, described: MentionInputs) -> None:
        """Rule out the labels that the file does not support, and force its plain matches.

        The shared classifier has learned that most mentions are some participant, which is not so
        for a script that has only a few.
        """
        allowed = np.zeros(scores.shape, bool)
        allowed[:, 0] = True
        for row, label in described.supported:
            allowed[row, label] = True
        for row, (mention, _) in enumerate(described.mentions):
            if matches := self.hypernyms.of(mention):
                best, is_whole = matches[0], mention.role != "compound" and not mention.measure
                if best.score == 1:
                    scores[row, self.features.numbers[best.label]] += CERTAIN * is_whole
                elif _is_far_fetched(mention.term, best.sense):
                    allowed[row, self.features.numbers[best.label]] = False
                elif is_whole and self.hypernyms.is_unambiguous(mention.term):
                    scores[row, 0] -= CERTAIN
        scores[~allowed] -= CERTAIN

    def _copy_entity_scores(
        self, logs: np.ndarray, mentions: list[tuple[Mention, int]], draft: Labeling
    ) -> set[int]:
        """Give the mentions that the classifier cannot judge their entity's scores.

        They are the I and you of dialogue, which InScript hardly has, and, for a script with no
        classifier of its own, all names and pronouns of entities that the heuristic has labelled.
        Returns their rows.
        """
        copied: dict[int, int] = {}
        first_judged: dict[int, int] = {}
        for row, (mention, number) in enumerate(mentions):
            entity, reason = draft.entities[number], draft.reasons[number]
            spoken = mention.kind in ("i", "we", "you") and not entity.narrator
            settled = reason and (mention.kind != "noun" or reason.rule in _VIEWPOINT_RULES)
            if spoken or (settled and not self.own) or (reason and reason.rule == STATED):
                copied[row] = number
            elif mention.role != "compound":
                first_judged.setdefault(number, row)
        for row, number in copied.items():
            if number in first_judged:
                logs[row] = logs[first_judged[number]]
            else:
                reason = draft.reasons[number]
                logs[row] = -CERTAIN
                logs[row, self.features.numbers[reason.label] if reason else 0] = 0
        return set(copied)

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
