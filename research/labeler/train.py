"""Train the resolver, the labeler and the script detector that ship."""

from collections.abc import Sequence

import numpy as np
import typer

from research.coreference.training import train_resolver
from research.corpora.gold import DEFAULT_PATH, GoldStory, load_stories
from research.corpora.restaurant import restaurant_stories
from research.labeler.shared import learn_topics, shared_examples, train_shared
from spacy_scripts import storage
from spacy_scripts.clusters import resolver
from spacy_scripts.participants import detection
from spacy_scripts.participants.labeler import Labeler
from spacy_scripts.participants.learned.labeler import FOLDER, KIND
from spacy_scripts.participants.learned.training import Gold
from spacy_scripts.script_set import Weights
from spacy_scripts.scripts import load_script


def by_scenario(stories: Sequence[GoldStory]) -> dict[str, list[Gold]]:
    """The stories as the labeler's training takes them."""
    grouped: dict[str, list[Gold]] = {}
    for story in stories:
        grouped.setdefault(story.scenario, []).append(story.gold)
    return grouped


def training_stories(inscript: Sequence[GoldStory]) -> list[GoldStory]:
    """InScript's training and development stories, and the embedded ones."""
    return [story for story in inscript if story.split != "test"] + restaurant_stories()


def main(inscript: str = typer.Argument(DEFAULT_PATH)) -> None:
    """Nothing here is random, and nothing sees a test story."""
    stories = training_stories(load_stories(inscript))
    # The few stories with dialogue and third persons must hold their own among InScript's.
    repeated = (s for s in stories for _ in range(3 if s.scenario == "restaurant" else 1))
    links = train_resolver((story.analysis, story.clusters) for story in repeated)
    values = {"weights": np.array(list(links.values()), np.float32)}
    storage.save(resolver.WEIGHTS, resolver.KIND, {"features": list(links)}, values)

    gold = by_scenario(stories)
    shared = train_shared([shared_examples(Labeler(load_script(n)), gold[n]) for n in gold])
    storage.save(FOLDER / "shared.npz", KIND, *Weights(shared).state())
    for name, group in gold.items():
        own = Weights.train(load_script(name), group, shared)
        storage.save(FOLDER / f"{name}.npz", KIND, *own.state())

    topics = learn_topics(gold)
    storage.save(detection.PATH, detection.KIND, topics.meta, topics.arrays)


if __name__ == "__main__":
    typer.run(main)
