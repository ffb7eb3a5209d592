"""Train the resolver and the labeler that ship."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import typer

from research.coreference.training import train_resolver
from research.corpora.gold import GoldStory, load_stories
from research.corpora.restaurant import real_stories, restaurant_stories, written_reviews
from research.labeler.shared import shared_examples, train_shared
from spacy_scripts import storage
from spacy_scripts.clusters import resolver
from spacy_scripts.participants.labeler import Labeler
from spacy_scripts.participants.learned.classifier import Classifier
from spacy_scripts.participants.learned.labeler import FOLDER, KIND
from spacy_scripts.participants.learned.training import Gold
from spacy_scripts.script_set import Weights
from spacy_scripts.scripts import load_script


def by_scenario(stories: Sequence[GoldStory], method: str) -> dict[str, list[Gold]]:
    """The stories as the labeler's training takes them."""
    grouped: dict[str, list[Gold]] = {}
    for story in stories:
        grouped.setdefault(story.scenario, []).append(
            story.gold._replace(analysis=story.read(method))
        )
    return grouped


def training_stories(stories: Sequence[GoldStory]) -> list[GoldStory]:
    """The training and development ones among the stories, and the model-written ones."""
    written = [*restaurant_stories(), *written_reviews()]
    return [story for story in stories if story.split != "test"] + written


def train(gold: dict[str, list[Gold]]) -> tuple[Classifier, dict[str, Weights]]:
    """The classifier that all scripts share, and each script's own weights."""
    shared = train_shared([shared_examples(Labeler(load_script(n)), gold[n]) for n in gold])
    return shared, {name: Weights.train(load_script(name), gold[name], shared) for name in gold}


def main(inscript: Path, corpora: Path) -> None:
    """Nothing here is random, and nothing sees a test story."""
    stories = training_stories([*load_stories(inscript), *real_stories(corpora)])
    # The few stories with dialogue and third persons must hold their own among InScript's.
    chained = [s for s in stories if s.clusters and not s.id.startswith("review_")]
    repeated = (s for s in chained for _ in range(3 if s.scenario == "restaurant" else 1))
    links = train_resolver((story.analysis, story.clusters) for story in repeated)
    values = {"weights": np.array(list(links.values()), np.float32)}
    storage.save(resolver.WEIGHTS, resolver.KIND, {"features": list(links)}, values)

    for method in ("fast", "best"):
        classifier, weights = train(by_scenario(stories, method))
        for name, own in (weights | {"shared": Weights(classifier)}).items():
            storage.save(FOLDER / method / f"{name}.npz", KIND, *own.state())


if __name__ == "__main__":
    typer.run(main)
