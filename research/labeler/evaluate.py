"""Score participants, event types and script detection on InScript's test stories."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly
import typer

from research.corpora.gold import FIRST_PERSON, GoldStory, load_stories
from research.labeler.shared import shared_examples, train_shared
from research.labeler.train import by_scenario, training_stories
from spacy_scripts.evaluation.labels import micro_f1
from spacy_scripts.participants.detection import detect
from spacy_scripts.participants.labeler import UNSAID, Labeler
from spacy_scripts.participants.learned.labeler import LearnedLabeler
from spacy_scripts.participants.learned.training import Gold
from spacy_scripts.script_set import METHODS, ScriptSet
from spacy_scripts.scripts import load_script

OUTPUT = Path("metrics/labeler.json")

Answer = Callable[[GoldStory], Mapping[int, str | None]]
"""Gives the labels of a story's words."""


def participant_scores(stories: Sequence[GoldStory], answer: Answer) -> dict[str, float]:
    """Micro-F1 over every token, and over only the heads that the corpus annotates."""
    pairs: defaultdict[str, list[tuple[str | None, str | None]]] = defaultdict(list)
    for story in stories:
        found, gold = dict(answer(story)), story.gold.participants or {}
        found.pop(UNSAID, None)
        for scope, words in ("all tokens", {*found, *gold}), ("annotated heads", set(gold)):
            others = [word for word in words if story.tree.words[word] not in FIRST_PERSON]
            pairs[scope] += [(found.get(word), gold.get(word)) for word in words]
            pairs[f"{scope}, without I/we"] += [(found.get(w), gold.get(w)) for w in others]
    return {scope: _f1(found) for scope, found in pairs.items()}


def event_scores(stories: Sequence[GoldStory], answer: Answer) -> dict[str, float]:
    """Micro-F1 of the steps, and of all annotated verbs with "no step" as one more class."""
    steps, verbs = [], []
    for story in stories:
        found, gold = answer(story), story.gold.steps or {}
        steps += [(found.get(word), gold.get(word)) for word in {*found, *gold}]
        verbs += [(found.get(word) or "-", step or "-") for word, step in gold.items()]
    return {"steps": _f1(steps), "annotated verbs, no step as a class": _f1(verbs)}


def left_out(gold: dict[str, list[Gold]], names: Sequence[str]) -> dict[str, Labeler]:
    """For each scenario, a labeler that has only its script file and the other scenarios' gold."""
    examples = {name: shared_examples(Labeler(load_script(name)), gold[name]) for name in gold}
    return {
        name: LearnedLabeler(
            load_script(name), shared=train_shared([examples[n] for n in gold if n != name])
        )
        for name in names
    }


def detection_scores(
    stories: Sequence[GoldStory], gold: dict[str, list[Gold]], script_set: ScriptSet
) -> dict[str, float]:
    """With only the scripts' files: how often a story gets its own, and none without that one."""

    def answer(story: GoldStory, names: list[str]) -> str | None:
        return detect(story.tree, names, {}, lambda name: script_set.labeler(name).hypernyms)

    own = sum(answer(s, list(gold)) == s.scenario for s in stories)
    none = sum(not answer(s, [name for name in gold if name != s.scenario]) for s in stories)
    return {"own script": own / len(stories), "foreign given none": none / len(stories)}


def _f1(pairs: Sequence[tuple[str | None, str | None]]) -> float:
    predicted, gold = (dict(enumerate(side)) for side in zip(*pairs, strict=True))
    scores = micro_f1(predicted, gold)
    return scores.f1 if scores else 0.0


def scores(script_set: ScriptSet, stories: Sequence[GoldStory]) -> dict[str, float]:
    """The participants' and the steps' scores, given each story's scenario."""
    found = {s.id: script_set.label(s.scenario, s.read(script_set.method)) for s in stories}
    participants = participant_scores(stories, lambda story: found[story.id].labels())
    return participants | event_scores(stories, lambda story: found[story.id].steps)


def main(inscript: Path) -> None:
    """Write metrics/labeler.json."""
    stories = load_stories(inscript)
    test = [story for story in stories if story.split == "test"]
    sets = {method: ScriptSet.load("auto", method) for method in METHODS}
    gold = by_scenario(training_stories(stories), "fast")
    # The encoder has seen every scenario, so only the method without it can leave one out.
    others = left_out(gold, sorted({story.scenario for story in test}))
    results: dict[str, Any] = {
        "stories": len(test),
        **{method: scores(script_set, test) for method, script_set in sets.items()},
        "fast, scenario left out": participant_scores(
            test, lambda story: others[story.scenario](story.analysis).labels()
        ),
        "detection, files only": detection_scores(test, gold, sets["fast"]),
    }
    OUTPUT.parent.mkdir(exist_ok=True)
    srsly.write_json(OUTPUT, results)
    typer.echo(srsly.json_dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)
