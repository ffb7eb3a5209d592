"""Train the models of induction and of paraphrases that ship.

The encoder has learned what steps and participants are from InScript's ten scenarios. These models
learn how far to trust it on a new scenario, so their gold is MCScript's ten, which it has not seen.
InScript's development stories add a little to the model of participants.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from scipy.optimize import linear_sum_assignment
from scipy.special import expit
from spacy.tokens import Doc

from research.corpora.gold import GoldStory, load_stories
from research.corpora.mcscript import everyday_stories, labeled_stories
from research.induction.fitting import Examples, fit
from research.induction.paraphrases import paraphrase_examples
from spacy_scripts import storage
from spacy_scripts.analysis import Analysis
from spacy_scripts.chains import VERB
from spacy_scripts.clusters import Resolver
from spacy_scripts.induction.counts import is_noun
from spacy_scripts.induction.events import PhraseTable
from spacy_scripts.induction.groups import NounTable, prominence
from spacy_scripts.induction.model import MIN_ITEM, Clustering, Model
from spacy_scripts.induction.proposal import (
    MAX_PARTICIPANTS,
    count_nouns,
    induce_participants,
    labeled,
    script_of,
)
from spacy_scripts.induction.steps import group_phrases, verb_of
from spacy_scripts.scripts import Script
from spacy_scripts.steps import paraphrases
from spacy_scripts.steps.phrases import occurrences
from spacy_scripts.steps.similarity import Features, weighted_sum

THRESHOLDS = (0.12, 0.16, 0.2)
"""The candidates for `min_pair`."""
# Set by judgement.
_MIN_STORIES, _MIN_AGREEMENT = 4, 0.7  # For two verbs to have an order in everyday stories.
_INSCRIPT_WEIGHT = 0.3  # Set by judgement. The encoder is better there than on a new scenario.
_PAIRS_WEIGHT = 1000  # What each scenario's pairs weigh together, beside the penalty on weights.

Precedence = dict[str, dict[str, float]]


class Task(NamedTuple):
    """One scenario's nouns or phrases, with their gold labels."""

    items: Examples
    pairs: Examples
    counts: np.ndarray
    """For each item, its uses with each gold label, and last those with none."""
    groups: Callable[[Clustering], Sequence[Sequence[int]]]

    @classmethod
    def of(
        cls,
        item_features: Features,
        pair_features: Features,
        gold: Sequence[Counter[str | None]],
        groups: Callable[[Clustering], Sequence[Sequence[int]]],
    ) -> "Task":
        labels = sorted({label for own in gold for label in own if label})
        counts = np.array([[own[label] for label in (*labels, None)] for own in gold], float)
        uses, inside = counts.sum(axis=1), counts[:, :-1].sum(axis=1)
        shares = counts[:, :-1] / inside.clip(1)[:, None]
        weights = np.triu(np.sqrt(np.outer(inside, inside)), 1)
        weights *= _PAIRS_WEIGHT / weights.sum()
        items = Examples.of_shares(item_features, inside / uses.clip(1), np.sqrt(uses))
        return cls(
            items, Examples.of_shares(pair_features, shares @ shares.T, weights), counts, groups
        )

    def f1(self, model: Clustering) -> float:
        """That of the groups over the items' uses, after a one-to-one matching."""
        table = np.array([self.counts[list(group)].sum(axis=0) for group in self.groups(model)])
        right = table[linear_sum_assignment(table[:, :-1], maximize=True)].sum()
        return 2 * right / (table.sum() + self.counts[:, :-1].sum())


class Others(NamedTuple):
    """What comes from InScript and from MCScript's unlabeled stories."""

    tasks: list[Task]
    background: dict[str, float]
    precedence: Precedence


class Scenario:
    """The stories of one labeled scenario, with what training takes from them."""

    def __init__(self, stories: list[GoldStory], background: Mapping[str, float]) -> None:
        self.stories, self.background = stories, background
        self.analyses = [story.read("best") for story in stories]
        self.nouns = NounTable(count_nouns(self.analyses), background)

    @cached_property
    def participants(self) -> Task:
        gold: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        for story, analysis in zip(self.stories, self.analyses, strict=True):
            for mention in (m for e in Resolver.shipped()(analysis) for m in e.mentions):
                if is_noun(analysis.tree, mention):
                    gold[mention.term][story.participants.get(story.tree.tokens[mention.head])] += 1
        table, row_of = self.nouns, {term: row for row, term in enumerate(self.nouns.terms)}

        def groups(model: Clustering) -> list[list[int]]:
            found = sorted(table.groups(model)[1], key=prominence, reverse=True)[:MAX_PARTICIPANTS]
            return [[row_of[word.term] for word in group] for group in found]

        rows = [gold[term] for term in table.terms]
        return Task.of(table.item_features, table.pair_features, rows, groups)

    @cached_property
    def script(self) -> Script:
        """Participants for training the models of steps, which owe nothing to other scenarios."""
        model = fit_clustering([self.participants])
        return script_of("induced", induce_participants(self.nouns, model, {})[0])

    @cached_property
    def paraphrases(self) -> dict[str, Examples]:
        return {m: paraphrase_examples(self.script, self.stories, m) for m in ("best", "fast")}

    @cached_property
    def steps(self) -> Task:
        table = PhraseTable(self.script, labeled(self.script, self.analyses))
        gold: list[Counter[str | None]] = [Counter() for _ in table.phrases]
        for own, members in zip(gold, table.members, strict=True):
            for use in map(table.uses.__getitem__, members):
                story = self.stories[use.story]
                if (token := story.tree.tokens[use.occurrence.word]) in story.events:
                    own[story.events[token]] += 1
        items, pairs = table.item_features(self.background), table.pair_features()

        def groups(model: Clustering) -> list:
            is_step = expit(weighted_sum(items, model.item_weights)) >= MIN_ITEM
            similarity = expit(weighted_sum(pairs, model.pair_weights))
            return group_phrases(table, is_step, similarity, model.min_pair)

        return Task.of(items, pairs, gold, groups)


def fit_clustering(tasks: Sequence[Task], inscript: Sequence[Task] = ()) -> Clustering:
    """The weights and the threshold that suit some scenarios best."""
    weighted = [(task, 1.0) for task in tasks] + [(task, _INSCRIPT_WEIGHT) for task in inscript]
    weights = (
        fit([task.items.weighted(weight) for task, weight in weighted]),
        fit([task.pairs.weighted(weight) for task, weight in weighted]),
    )
    candidates = [Clustering(*weights, threshold) for threshold in THRESHOLDS]
    return max(candidates, key=lambda model: sum(task.f1(model) for task in tasks))


def train(scenarios: Sequence[Scenario], others: Others) -> tuple[Model, paraphrases.Weights]:
    """All the weights and thresholds, from no labeled MCScript scenario but these."""
    participants = fit_clustering([scenario.participants for scenario in scenarios], others.tasks)
    steps = fit_clustering([scenario.steps for scenario in scenarios])
    weights = {m: fit([one.paraphrases[m] for one in scenarios]) for m in scenarios[0].paraphrases}
    return Model(participants, steps, others.background, others.precedence), weights


def everyday_order(docs: Iterable[Doc]) -> Precedence:
    """The pairs of verbs that some stories mostly tell in one order."""
    counts: Counter[tuple[str, str]] = Counter()
    for doc in docs:
        events = (e for e in occurrences(Analysis(doc), {}) if e.kind == VERB and e.happened)
        counts.update(combinations(dict.fromkeys(map(verb_of, events)), 2))
    precedence: Precedence = defaultdict(dict)
    for (first, second), count in sorted(counts.items()):
        total = count + counts[second, first]
        if count >= max(_MIN_STORIES, _MIN_AGREEMENT * total):
            precedence[first][second] = round((2 * count - total) / (total + _MIN_STORIES), 2)
    return dict(precedence)


def load(inscript: Path, corpora: Path) -> tuple[dict[str, Scenario], Others]:
    """MCScript's labeled scenarios, and what training takes from elsewhere."""
    docs, stories = [doc for _, doc in everyday_stories(corpora)], load_stories(inscript)
    counts = Counter(lemma for doc in docs for lemma in {t.lemma_.lower() for t in doc})
    background = {w: round(n / len(docs), 4) for w, n in sorted(counts.items()) if n > 1}

    def scenarios(labeled: Iterable[GoldStory]) -> dict[str, Scenario]:
        grouped = defaultdict(list)
        for story in labeled:
            grouped[story.scenario].append(story)
        return {name: Scenario(own, background) for name, own in grouped.items()}

    tasks = [one.participants for one in scenarios(s for s in stories if s.split == "dev").values()]
    precedence = everyday_order(docs + [story.doc for story in stories if story.split != "test"])
    return scenarios(labeled_stories(corpora)), Others(tasks, background, precedence)


def main(inscript: Path, corpora: Path) -> None:
    """Write both models."""
    scenarios, others = load(inscript, corpora)
    model, weights = train(list(scenarios.values()), others)
    model.save()
    storage.save(paraphrases.PATH, paraphrases.KIND, weights, {})


if __name__ == "__main__":
    typer.run(main)
