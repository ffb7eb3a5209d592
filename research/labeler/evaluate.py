"""Score participants, event types and script detection on InScript's test stories."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly
import typer

from research.corpora.gold import DEFAULT_PATH, GoldStory, load_stories
from research.labeler.train import by_scenario, learn_topics, training_stories
from spacy_scripts.evaluation.labels import micro_f1
from spacy_scripts.participants.detection import Topics, detect
from spacy_scripts.participants.labeler import Labeler
from spacy_scripts.participants.learned.labeler import LearnedLabeler
from spacy_scripts.participants.learned.training import Gold, shared_lessons, train_shared
from spacy_scripts.participants.repertoire import Repertoire
from spacy_scripts.scripts import load_script

OUTPUT = Path("metrics/labeler.json")
_FIRST_PERSON = frozenset("i me my mine myself we us our ours ourselves".split())

Answer = Callable[[GoldStory], Mapping[int, str | None]]


def participant_scores(stories: Sequence[GoldStory], answer: Answer) -> dict[str, float]:
    """Micro-F1 over every token, and over only the heads that the corpus annotates."""
    cells = [
        (story, word, found.get(word))
        for story, found in zip(stories, map(answer, stories), strict=True)
        for word in {*found, *story.participants}
    ]
    scores = {}
    for scope in ("all tokens", "annotated heads"):
        for suffix, skipped in (("", frozenset()), (", without I/we", _FIRST_PERSON)):
            kept = [
                (label, story.participants.get(word))
                for story, word, label in cells
                if story.tree.words[word] not in skipped
                and (scope == "all tokens" or word in story.participants)
            ]
            scores[scope + suffix] = _f1(kept)
    return scores


def event_scores(stories: Sequence[GoldStory], answer: Answer) -> dict[str, float]:
    """Micro-F1 of the steps, and of all annotated verbs with "no step" as one more class."""
    steps, verbs = [], []
    for story in stories:
        found = answer(story)
        steps += [(found.get(word), story.events.get(word)) for word in {*found, *story.events}]
        verbs += [(found.get(word) or "-", gold or "-") for word, gold in story.events.items()]
    return {"steps": _f1(steps), "annotated verbs, no step as a class": _f1(verbs)}


def left_out(gold: dict[str, list[Gold]], names: Sequence[str]) -> dict[str, Labeler]:
    """For each scenario, a labeler that has only its script file and the other scenarios' gold."""
    lessons = {name: shared_lessons(Labeler(load_script(name)), gold[name]) for name in gold}
    return {
        name: LearnedLabeler(
            load_script(name), shared=train_shared([lessons[n] for n in gold if n != name])
        )
        for name in names
    }


def detection_scores(
    stories: Sequence[GoldStory], gold: dict[str, list[Gold]], repertoire: Repertoire
) -> dict[str, float]:
    """How often a story gets its script, and how often none once its script is left out."""

    def answer(story: GoldStory, names: list[str], topics: Topics | None) -> str | None:
        cosines = topics.cosines(story.tree) if topics else {}
        return detect(story.tree, names, cosines, lambda n: repertoire.labeler(n).hypernyms)

    others = {name: [n for n in gold if n != name] for name in {s.scenario for s in stories}}
    topics = {name: learn_topics({n: gold[n] for n in rest}) for name, rest in others.items()}
    checks: dict[str, Callable[[GoldStory], bool]] = {
        "own script": lambda s: repertoire.script_of(s.tree) == s.scenario,
        "foreign given none": lambda s: not answer(s, others[s.scenario], topics[s.scenario]),
        "own script, files only": lambda s: answer(s, list(gold), None) == s.scenario,
        "foreign given none, files only": lambda s: not answer(s, others[s.scenario], None),
    }
    return {name: sum(map(check, stories)) / len(stories) for name, check in checks.items()}


def _f1(pairs: Sequence[tuple[str | None, str | None]]) -> float:
    predicted, gold = (dict(enumerate(side)) for side in zip(*pairs, strict=True))
    scores = micro_f1(predicted, gold)
    return scores.f1 if scores else 0.0


def main(inscript: str = typer.Argument(DEFAULT_PATH)) -> None:
    """Write metrics/labeler.json."""
    stories = load_stories(inscript)
    test = [story for story in stories if story.split == "test"]
    gold = by_scenario(training_stories(stories))
    names = sorted({story.scenario for story in test})
    best, wordnet = Repertoire.load("auto"), Repertoire.load("auto", "wordnet")
    labelers = {
        "wordnet": {name: wordnet.labeler(name) for name in names},
        "best, scenario left out": left_out(gold, names),
        "best": {name: best.labeler(name) for name in names},
    }

    def labels(system: Mapping[str, Labeler]) -> Answer:
        return lambda story: system[story.scenario].participants(story.tree).labels()

    results: dict[str, Any] = {
        "stories": len(test),
        "participants": {name: participant_scores(test, labels(s)) for name, s in labelers.items()},
        "event types": event_scores(test, lambda s: best.labeler(s.scenario)(s.tree).steps),
        "detection": detection_scores(test, gold, best),
    }
    OUTPUT.parent.mkdir(exist_ok=True)
    srsly.write_json(OUTPUT, results)
    typer.echo(srsly.json_dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)
