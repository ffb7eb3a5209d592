"""Train the resolver, the labeller and the script detector that ship."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy
import srsly
import typer

from .. import storage
from ..clusters import resolver
from ..clusters.training import train_resolver
from ..participants import detection
from ..participants.labeller import Labeller
from ..participants.learned import weights
from ..participants.learned.labeller import LearnedLabeller
from ..participants.learned.training import Gold, shared_lessons, train_own, train_shared
from ..scripts import load_script
from ..syntax.tree import Tree
from .inscript_data import DEFAULT_PATH, PARSER, GoldStory, load_stories

RESTAURANT = Path("assets/restaurant.jsonl")


def by_scenario(stories: Sequence[GoldStory]) -> dict[str, list[Gold]]:
    """The stories as the labeller's training takes them."""
    grouped: dict[str, list[Gold]] = {}
    for story in stories:
        gold = Gold(story.tree, story.participants, story.events)
        grouped.setdefault(story.scenario, []).append(gold)
    return grouped


def topic_stories(stories: Sequence[GoldStory]) -> dict[str, list[Tree]]:
    """The stories that the detector learns from: these, and the embedded restaurant stories."""
    texts = (row["text"] for row in srsly.read_jsonl(RESTAURANT))
    restaurant = [Tree(doc) for doc in spacy.load(PARSER, exclude=["ner"]).pipe(texts)]
    trees = {name: [gold.tree for gold in group] for name, group in by_scenario(stories).items()}
    return trees | {"restaurant": restaurant}


def main(inscript: str = typer.Argument(DEFAULT_PATH)) -> None:
    """Learn from InScript's training and development stories. Nothing here is random."""
    stories = [story for story in load_stories(inscript) if story.split != "test"]
    links = train_resolver((story.tree, story.clusters) for story in stories)
    values = {"weights": np.array(list(links.values()), np.float32)}
    storage.save(resolver.WEIGHTS, resolver.KIND, {"features": list(links)}, values)

    gold = by_scenario(stories)
    shared = train_shared([shared_lessons(Labeller(load_script(n)), gold[n]) for n in gold])
    storage.save(weights.SHARED, weights.KIND, *weights.Weights(shared).state())
    for name, group in gold.items():
        labeller = LearnedLabeller(load_script(name), shared=shared)
        train_own(labeller, group)
        storage.save(weights.FOLDER / f"{name}.npz", weights.KIND, *labeller.own.state())

    topics = detection.Topics.learn(topic_stories(stories))
    storage.save(detection.PATH, detection.KIND, topics.meta, topics.arrays)


if __name__ == "__main__":
    typer.run(main)
