"""Do frames help to tell a verb's event type? A choice, so it is measured on development."""

from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import typer

from research.corpora.gold import DEFAULT_PATH, GoldStory, load_stories
from spacy_scripts.evaluation.labels import micro_f1
from spacy_scripts.events.frames import frames_by_target
from spacy_scripts.participants.labeler import Labeler
from spacy_scripts.participants.learned.fitting import Batch, Lesson, fit
from spacy_scripts.participants.learned.linear import Linear
from spacy_scripts.participants.learned.training import L2_OWN, Gold, verb_lessons
from spacy_scripts.participants.learned.verb_features import verb_problem
from spacy_scripts.scripts import load_script

OUTPUT = Path("metrics/labeler-frames.json")
SCENARIOS = ("bath", "bus", "flight", "haircut", "train")  # Every second one, to halve the time.
SIZES = {"10 stories": 10, "all stories": None}


def with_frames(lesson: Lesson, story: GoldStory) -> Lesson:
    """The lesson with each verb's frame and the frame's roles among its features."""
    frames = frames_by_target(story.doc._.frames)
    rows = []
    for verb, row in zip(verb_problem(story.tree, {})[0], lesson.problem.features, strict=True):
        frame = frames.get(verb)
        names = [frame.name, *(f"{frame.name} {role}" for role in frame.roles)] if frame else []
        rows.append(row + [f"FrameNet {name}" for name in names])
    return lesson._replace(problem=lesson.problem._replace(features=rows))


def answers(steps: list[str], seen: list[Lesson], unseen: list[Lesson]) -> list[tuple[str, str]]:
    """The predicted and the right step of each unseen verb, by the linear model alone."""
    model = Linear.blank(steps, ([lesson.problem] for lesson in seen), 2)
    fit(model, [Batch(model, seen, range(len(steps)))], L2_OWN)
    best = np.concatenate([model.scores(x.problem, range(len(steps))) for x in unseen]).argmax(1)
    right = [step for lesson in unseen for step in lesson.gold]
    return [(steps[ours], steps[theirs]) for ours, theirs in zip(best, right, strict=True)]


def main(inscript: str = typer.Argument(DEFAULT_PATH)) -> None:
    """Write metrics/labeler-frames.json."""
    stories = [s for s in load_stories(inscript) if s.scenario in SCENARIOS and s.split != "test"]
    parser: Any = spacy.blank("en").add_pipe("frame_parser", config={"method": "loglinear"})
    list(parser.pipe(story.doc for story in stories))
    found: dict[str, list[tuple[str, str]]] = {}
    for scenario in SCENARIOS:
        own = [story for story in stories if story.scenario == scenario]
        steps = ["", *sorted({step for story in own for step in story.events.values() if step})]
        gold = [Gold(story.tree, None, story.events) for story in own]
        plain = verb_lessons(Labeler(load_script(scenario)), gold, steps)
        for name, lessons in (("without", plain), ("with", list(map(with_frames, plain, own)))):
            seen, unseen = (
                [lesson for lesson, story in zip(lessons, own, strict=True) if story.split == split]
                for split in ("train", "dev")
            )
            for title, size in SIZES.items():
                found.setdefault(f"{title}, {name} frames", []).extend(
                    answers(steps, seen[:size], unseen)
                )
    results = {}
    for name, pairs in sorted(found.items()):
        ours, theirs = ({n: pair[side] or None for n, pair in enumerate(pairs)} for side in (0, 1))
        results[name] = (scores := micro_f1(ours, theirs)) and scores.f1
    OUTPUT.parent.mkdir(exist_ok=True)
    srsly.write_json(OUTPUT, results)
    typer.echo(srsly.json_dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)
