"""Scripts induced from the raw stories of MCScript's labeled scenarios, scored on their labels.

Each scenario is induced and labeled with weights and thresholds from the other nine.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import srsly
import typer
from tqdm import tqdm

from research.corpora.gold import GoldStory
from research.induction.matching import match_labels, renamed
from research.induction.paraphrases import participant_labels, written_steps
from research.induction.train import Scenario, load, train
from spacy_scripts.evaluation.labels import micro_f1
from spacy_scripts.induction import Proposal, induce
from spacy_scripts.induction.model import Model
from spacy_scripts.scripts import Participant, Script
from spacy_scripts.steps.listed import ListedSteps
from spacy_scripts.steps.paraphrases import ParaphrasedSteps, Weights

FREQUENT_NOUNS = 15
FREQUENT_VERBS = 20
WRITTEN_PHRASES = 3
COMMON_STEP = 1 / 3
"""The share of the stories that tell a common step."""
FIRST_PERSON = frozenset("i me my mine myself we us our ours ourselves".split())

Labels = dict[Hashable, str | None]
Found = Sequence[Mapping[int, str]]
"""For each story, the labels of its words."""
Scores = dict[str, dict[str, float]]
"""By system and then by measure."""


def by_token(stories: Sequence[GoldStory], found: Found) -> Labels:
    """The labels by story and token."""
    pairs = zip(stories, found, strict=True)
    return {(s.id, s.tree.tokens[w]): name for s, own in pairs for w, name in own.items() if w >= 0}


def participant_scores(stories: Sequence[GoldStory], found: Found) -> dict[str, float]:
    """F1 over all tokens, under one matching of labels for all of a scenario's stories."""
    gold: Labels = {(s.id, token): name for s in stories for token, name in s.participants.items()}
    ours = by_token(stories, found)
    matched = renamed(ours, match_labels(ours, gold))
    skipped = {(s.id, token.i) for s in stories for token in s.doc if token.lower_ in FIRST_PERSON}
    rest = ({k: v for k, v in side.items() if k not in skipped} for side in (matched, gold))
    return {"participants": _scores(matched, gold)[2], "without I/we": _scores(*rest)[2]}


def verb_labels(stories: Sequence[GoldStory], found: Found) -> tuple[Labels, Labels]:
    """The steps found for the verbs, and the gold ones. The corpus leaves event nouns unlabeled."""
    gold: Labels = {(s.id, token): name for s in stories for token, name in s.events.items()}
    verbs = {(s.id, t.i) for s in stories for t in s.doc if t.pos_ in ("VERB", "AUX")} | set(gold)
    return {item: step for item, step in by_token(stories, found).items() if item in verbs}, gold


def step_scores(
    stories: Sequence[GoldStory], found: Found, order: Sequence[str], claimed: Iterable[tuple] = ()
) -> dict[str, float]:
    """F1 after a one-to-one matching, and how many pairs of common steps are in the right order.

    The pairs are all those of `order`, and apart from them those that are `claimed`.
    """
    ours, gold = verb_labels(stories, found)
    names, gold_pairs = match_labels(ours, gold), gold_order(stories)
    scores = {"steps": _scores(renamed(ours, names), gold)[2], "gold pairs": len(gold_pairs)}
    in_order = list(combinations(order, 2))
    kinds = {"pairs": in_order, "clear pairs": in_order, "claimed pairs": claimed}
    for kind, pairs in kinds.items():
        right = {p for p, is_clear in gold_pairs.items() if is_clear or kind != "clear pairs"}
        matched = [tuple(map(names.get, pair)) for pair in pairs]
        judged = [pair in right for pair in matched if pair in right or pair[::-1] in right]
        scores |= {kind: len(judged), f"right {kind}": sum(judged)}
    return scores


def gold_order(stories: Sequence[GoldStory]) -> dict[tuple, bool]:
    """The pairs of common steps, in the order in which most stories first tell them.

    Each comes with whether that is clear: three stories or more agree, and three in four.
    """
    told = [dict.fromkeys(step for _, step in sorted(s.events.items()) if step) for s in stories]
    counts = Counter(step for story in told for step in story)
    # "evoking" marks any mention of the whole scenario, which has no place among its steps.
    common = {step for step, n in counts.items() if n >= COMMON_STEP * len(told)} - {"evoking"}
    pairs = Counter(p for story in told for p in combinations(story, 2) if common.issuperset(p))
    against = {pair: pairs[pair[1], pair[0]] for pair in pairs}
    return {p: n >= 3 * max(1, against[p]) for p, n in pairs.items() if n > against[p]}


def baseline(scenario: Scenario) -> dict[str, float]:
    """The narrator and the commonest nouns; the commonest verbs, in their mean order of telling."""
    stories, terms = scenario.stories, scenario.nouns.counts.commonest(FREQUENT_NOUNS)
    script = Script(
        "baseline", {"I": Participant()} | {t: Participant((), (t,)) for t in terms}, "I"
    )
    verbs = [{w: s.tree.lemmas[w] for w in s.analysis.clauses.verbs()} for s in stories]
    counts = Counter(verb for story in verbs for verb in dict.fromkeys(story.values()))
    places: dict[str, list[float]] = {verb: [] for verb, _ in counts.most_common(FREQUENT_VERBS)}
    for story, own in zip(stories, verbs, strict=True):
        for word, verb in own.items():
            places.get(verb, []).append(word / len(story.tree))
    found = [{word: verb for word, verb in own.items() if verb in places} for own in verbs]
    order = sorted(places, key=lambda verb: np.mean(places[verb]))
    labels = participant_labels(script, stories, "fast")
    return participant_scores(stories, labels) | step_scores(stories, found, order)


def induced(stories: list[GoldStory], proposal: Proposal, weights: Weights, method: str) -> dict:
    """The scores of an induced file, as a pipeline with that method reads it."""
    script = proposal.script
    labels, tagger = participant_labels(script, stories, method), ParaphrasedSteps(script, weights)
    found = [tagger(s.read(method), own) for s, own in zip(stories, labels, strict=True)]
    steps = step_scores(stories, found, list(script.steps), proposal.supported)
    return participant_scores(stories, labels) | steps


def written(stories: list[GoldStory], script: Script, weights: Weights) -> Scores:
    """Steps that list a few phrases from half of the stories, scored on the other half."""
    scores = {}
    for method in ("best", "fast"):
        labels = participant_labels(script, stories, method)
        steps = written_steps(script, stories[::2], labels[::2], method, WRITTEN_PHRASES)
        file, test = replace(script, steps=steps, asides=()), stories[1::2]
        taggers = {"listed": ListedSteps(file), "with paraphrases": ParaphrasedSteps(file, weights)}
        for name, tagger in taggers.items():
            found = [tagger(s.read(method), own) for s, own in zip(test, labels[1::2], strict=True)]  # type: ignore[operator]
            values = _scores(*verb_labels(test, found))
            scores[f"Written, {name}, {method}"] = dict(
                zip(("P", "R", "steps"), values, strict=True)
            )
    return scores


def scenario_scores(scenario: Scenario, model: Model, weights: Weights) -> Scores:
    """Every system's scores on one scenario."""
    stories = scenario.stories
    proposal = induce((story.doc for story in stories), model=model)
    scores = {f"Induced, {m}": induced(stories, proposal, weights, m) for m in ("best", "fast")}
    return {"Baseline": baseline(scenario)} | scores | written(stories, proposal.script, weights)


def summary(scores: Mapping[str, Scores]) -> Scores:
    """The means over scenarios, but the totals of the counts of pairs."""
    totals: defaultdict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for systems in scores.values():
        for system, measures in systems.items():
            for measure, value in measures.items():
                totals[system][measure] += value if "pairs" in measure else value / len(scores)
    return {name: {m: round(value, 3) for m, value in own.items()} for name, own in totals.items()}


def _scores(found: Mapping, gold: Mapping) -> tuple[float, float, float]:
    return micro_f1(found, gold) or (0.0, 0.0, 0.0)


def main(inscript: Path, corpora: Path, output: Path = Path("metrics/induction.json")) -> None:
    """Write the scores of each scenario and their summary."""
    scenarios, others = load(inscript, corpora)
    scores = {}
    for name, scenario in tqdm(scenarios.items(), "Scenarios"):
        rest = [other for other in scenarios.values() if other is not scenario]
        scores[name] = scenario_scores(scenario, *train(rest, others))
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, {"summary": summary(scores), "scenarios": scores})
    typer.echo(srsly.json_dumps(summary(scores), indent=2))


if __name__ == "__main__":
    typer.run(main)
