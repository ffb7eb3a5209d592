"""Scripts induced from InScript's raw training stories, scored on its test stories."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from tqdm import tqdm

from research.coreference.training import train_resolver
from research.corpora.gold import DEFAULT_PATH, GoldStory, chain, load_stories
from research.induction.matching import label_b_cubed, match_labels, renamed
from spacy_scripts.analysis import Analysis
from spacy_scripts.chains import Chain
from spacy_scripts.clusters import Given, Resolver
from spacy_scripts.evaluation.cloze import Ranks, rank_cases, summarise
from spacy_scripts.evaluation.cloze_cases import cases_of
from spacy_scripts.evaluation.labels import micro_f1
from spacy_scripts.evaluation.tables import SYSTEMS, markdown, with_interval
from spacy_scripts.events import chain_of
from spacy_scripts.events.extraction import extract_events
from spacy_scripts.induction import induce
from spacy_scripts.induction.counts import NounCounts
from spacy_scripts.induction.proposal import ENOUGH_STORIES, propose
from spacy_scripts.participants import views
from spacy_scripts.participants.labeler import Labeler, Labeling
from spacy_scripts.participants.learned.labeler import LearnedLabeler
from spacy_scripts.prediction.methods import train
from spacy_scripts.script_set import ScriptSet
from spacy_scripts.scripts import Participant, Script

TUNED = ("bath", "bus", "cake", "grocery", "library")
FREQUENT_NOUNS = 15
FIRST_PERSON = frozenset("i me my mine myself we us our ours ourselves".split())
PREDICTORS = ("ple_bigram", "neural")
FOR_CLOZE = ("Induced", "Induced, default pipeline", "Bundled, default pipeline")
MEASURES = {"f1": "F1", "f1_no_i": "without I/we", "b3": "B³", "b3_no_i": "without I/we"}

System = Callable[[Analysis], Labeling]
Labels = dict[Hashable, str | None]


def systems(scenario: str, stories: list[GoldStory], resolver: Resolver) -> dict[str, System]:
    """Each way to label a scenario, given its training stories and a resolver that is new to it."""

    def noun_counts(size: int) -> NounCounts:
        counts = NounCounts()
        for story in stories[:size]:
            counts.add(story.tree, resolver(story.analysis))
        return counts

    def without_gold(script: Script) -> System:
        labeler = Labeler(script)

        def label(analysis: Analysis) -> Labeling:
            entities = resolver(analysis, None, labeler.hypernyms.listed)
            chain_of = {m.head: n for n, entity in enumerate(entities) for m in entity.mentions}
            return labeler(analysis, Given(chain_of))

        return label

    whole = noun_counts(len(stories))
    return {
        "Narrator and frequent nouns": without_gold(frequent_nouns(whole)),
        "Induced": without_gold(propose(whole, "induced", {}).script),
        f"Induced from {ENOUGH_STORIES} stories": without_gold(
            propose(noun_counts(ENOUGH_STORIES), "induced", {}).script
        ),
        "Induced, default pipeline": LearnedLabeler(induce(s.doc for s in stories).script),
        "Bundled, default pipeline": ScriptSet.load(scenario),
    }


def frequent_nouns(counts: NounCounts) -> Script:
    """The baseline: the narrator, and one label for each of the nouns in most stories."""
    participants = {term: Participant(words=(term,)) for term in counts.commonest(FREQUENT_NOUNS)}
    return Script("baseline", {"I": Participant()} | participants, "I")


def agreement(system: System, stories: list[GoldStory]) -> dict[str, float]:
    """The scores over one scenario's stories, under one matching of labels for all of them."""
    found: Labels = {}
    gold: Labels = {}
    first_person = set()
    for story in stories:
        tree, labels = story.tree, system(story.analysis).labels()
        found |= {(story.id, tree.tokens[w]): name for w, name in labels.items()}
        gold |= {(story.id, token): name for token, name in story.participants.items()}
        first_person |= {(story.id, t.i) for t in story.doc if t.lower_ in FIRST_PERSON}
    matched, scores = renamed(found, match_labels(found, gold)), {}
    for suffix, skipped in ("", set()), ("_no_i", first_person):
        ours, theirs = ({k: v for k, v in s.items() if k not in skipped} for s in (matched, gold))
        for name, score in ("f1", micro_f1(ours, theirs)), ("b3", label_b_cubed(ours, theirs)):
            scores[name + suffix] = score.f1 if score else 0.0
    return scores


def cloze(system: System, training: list[GoldStory], test: list[GoldStory]) -> dict[str, Ranks]:
    """Each predictor's ranks for the gold cases, when all that it sees is the system's events."""

    def events(story: GoldStory) -> Chain:
        views.store(story.doc, story.analysis, system(story.analysis))
        extract_events(story.doc, story.analysis)
        return chain_of(story.doc, story.id)

    cases = [
        cases_of(events(s), chain(s, "gold", "gold"), {v for v, step in s.events.items() if step})
        for s in test
    ]
    chains = list(map(events, training))
    return {method: rank_cases(train(chains, method), cases) for method in PREDICTORS}


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    output: Path = Path("metrics/induction"),
    split: str = "test",
) -> None:
    """Write the scores as JSON and Markdown."""
    stories: defaultdict[tuple[str, str], list[GoldStory]] = defaultdict(list)
    for story in load_stories(inscript):
        stories[story.scenario, story.split].append(story)
    halves = list(TUNED), sorted({scenario for scenario, _ in stories} - set(TUNED))
    labels: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    ranks: defaultdict[str, defaultdict[str, list[Ranks]]] = defaultdict(lambda: defaultdict(list))
    for half, other in halves, halves[::-1]:
        # The shipped resolver has learned from every scenario's gold chains.
        seen = [story for name in other for story in stories[name, "train"]]
        links = train_resolver((story.analysis, story.clusters) for story in seen)
        for scenario in tqdm(half, "Scenarios"):
            training, test = stories[scenario, "train"], stories[scenario, split]
            for name, system in systems(scenario, training, Resolver.from_weights(links)).items():
                labels[name][scenario] = agreement(system, test)
                if name in FOR_CLOZE:
                    for method, part in cloze(system, training, test).items():
                        ranks[name][method].append(part)
    scores = {
        name: {method: summarise(Ranks.join(parts)) for method, parts in methods.items()}
        for name, methods in ranks.items()
    }
    output.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output / "induction.json", {"participants": labels, "cloze": scores})
    (output / "induction.md").write_text(_report(labels, scores, halves), encoding="utf-8")


def _report(
    labels: Mapping[str, Any], scores: Mapping[str, Any], halves: tuple[list[str], list[str]]
) -> str:
    def means(name: str, scenarios: list[str]) -> list[str]:
        totals = (sum(labels[name][s][measure] for s in scenarios) for measure in MEASURES)
        return [f"{total / len(scenarios):.3f}" for total in totals]

    tuned, unseen = halves
    parts = {"Scenarios not tuned on": unseen, "Tuned on": tuned, "All": tuned + unseen}
    tables = [
        markdown([title, *MEASURES.values()], ([name, *means(name, part)] for name in labels))
        for title, part in parts.items()
    ]
    rows = ([scenario, *means("Induced", [scenario])] for scenario in unseen + tuned)
    tables.append(markdown(["Induced", *MEASURES.values()], rows))
    rows = (
        [f"{name}: {SYSTEMS[method]}", *(with_interval(summary, m) for m in ("r@1", "r@10", "mrr"))]
        for name, methods in scores.items()
        for method, summary in methods.items()
    )
    tables.append(markdown(["Cloze", "R@1", "R@10", "MRR"], rows))
    return "\n".join(["# Induced scripts on InScript\n", *tables])


if __name__ == "__main__":
    typer.run(main)
