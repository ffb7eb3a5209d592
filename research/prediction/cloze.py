"""The paper's experiment: leave-one-out narrative cloze in each of InScript's scenarios."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import srsly
import typer
from tqdm import tqdm

from research.corpora.gold import DEFAULT_PATH, GoldStory, chain, load_stories
from research.prediction.plots import recall_curves, scenario_bars
from spacy_scripts.chains import Chain
from spacy_scripts.evaluation.cloze import Ranks, leave_one_out, summarise
from spacy_scripts.evaluation.cloze_cases import Case, cases_of
from spacy_scripts.evaluation.tables import HEADINGS, SYSTEMS, cloze_table, markdown
from spacy_scripts.prediction.counting import CountModel
from spacy_scripts.prediction.methods import train

PLOTTED = ("unigram", "participant_unigram", "pair_bigram", "multi_argument", "ple_bigram")
VARIANTS: dict[str, dict[str, Any]] = {
    "ordered_pmi": {"method": "pair_bigram", "scoring": "ordered_pmi"},
    "unordered_pmi": {"method": "pair_bigram", "scoring": "unordered_pmi"},
    "backoff": {"method": "ple_bigram", "backoff": True},
}


class Condition(NamedTuple):
    clusters: str
    participants: str

    def __str__(self) -> str:
        return f"{self.clusters} chains, {self.participants} participants"

    @property
    def systems(self) -> list[str]:
        if self == GOLD:
            return [name for name in SYSTEMS if name in (*PLOTTED, *VARIANTS)]
        if self == AUTOMATIC:
            return list(PLOTTED)
        return ["participant_unigram", "ple_bigram"]


GOLD, AUTOMATIC = Condition("gold", "gold"), Condition("automatic", "wordnet")
CONDITIONS = [Condition(c, p) for p in ("gold", "wordnet", "best") for c in ("gold", "automatic")]


class Scenario(NamedTuple):
    """The stories of one scenario under one condition."""

    chains: list[Chain]
    cases: list[list[Case]]

    def ranks(self, system: str) -> Ranks:
        model = train(self.chains, **VARIANTS.get(system, {"method": system}))
        assert isinstance(model, CountModel)
        return leave_one_out(model, self.chains, self.cases)


def scenarios(
    stories: list[GoldStory], gold: list[Chain], condition: Condition, split: str | None = None
) -> dict[str, Scenario]:
    """The chains under a condition, with the gold cases of all stories or of those in `split`."""
    found: dict[str, Scenario] = {}
    for story, reference in zip(stories, gold, strict=True):
        own = reference if condition == GOLD else chain(story, *condition)
        verbs = {token for token, step in story.events.items() if step}
        scenario = found.setdefault(story.scenario, Scenario([], []))
        scenario.chains.append(own)
        asked = split in (None, story.split)
        scenario.cases.append(cases_of(own, reference, verbs) if asked else [])
    return found


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    output: Path = Path("metrics/inscript-cloze"),
) -> None:
    """Write the scores as JSON and Markdown, and three plots."""
    stories = load_stories(inscript)
    gold = [chain(story, *GOLD) for story in stories]
    results: dict[str, dict[str, Any]] = {}
    ranks: dict[Condition, dict[str, Ranks]] = {}
    for condition in tqdm(CONDITIONS, "Conditions"):
        # The learned labeler has seen the labels of all but the test stories.
        split = "test" if condition.participants == "best" else None
        data = scenarios(stories, gold, condition, split)
        results[str(condition)], ranks[condition] = {}, {}
        for system in condition.systems:
            parts = {name: scenario.ranks(system) for name, scenario in data.items()}
            ranks[condition][system] = Ranks.join(parts.values())
            results[str(condition)][system] = summarise(ranks[condition][system]) | {
                "scenarios": {name: summarise(part) for name, part in parts.items()}
            }
    output.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output / "cloze.json", results)
    (output / "cloze.md").write_text(_report(results), encoding="utf-8")
    _plot(ranks, results, output)


def _report(results: Mapping[str, Mapping[str, Any]]) -> str:
    sections = []
    for condition, systems in results.items():
        size = "{cases:,} cases in {stories} stories".format(**systems["ple_bigram"])
        sections.append(f"## {condition.capitalize()}\n\n{size}.\n\n{cloze_table(systems)}")
        scores = [summary["scenarios"] for summary in systems.values()]
        for measure in "r@1", "r@10":
            rows = [[name, *(f"{s[name][measure]:.3f}" for s in scores)] for name in scores[0]]
            sections.append(markdown([HEADINGS[measure], *map(SYSTEMS.__getitem__, systems)], rows))
    return "\n".join(["# Narrative cloze on InScript\n", *sections])


def _plot(
    ranks: Mapping[Condition, Mapping[str, Ranks]], results: Mapping[str, Any], output: Path
) -> None:
    title = "InScript, automatic chains and WordNet participants"
    recall_curves({s: ranks[AUTOMATIC][s] for s in PLOTTED}, title).savefig(output / "systems.png")
    recall_curves(
        {str(c): ranks[c]["ple_bigram"] for c in CONDITIONS if c.participants != "best"},
        "The PLE bigram with gold and automatic annotation",
    ).savefig(output / "conditions.png")
    by_scenario = {system: results[str(AUTOMATIC)][system]["scenarios"] for system in PLOTTED}
    scenario_bars(by_scenario, title).savefig(output / "scenarios.png")


if __name__ == "__main__":
    typer.run(main)
