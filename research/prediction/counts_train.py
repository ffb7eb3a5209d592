"""Trains the count models and the summaries of steps that come with the bundled scripts."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer

from research.corpora.gold import DEFAULT_PATH, PARSER, chain, load_stories
from spacy_scripts.chains import Chain
from spacy_scripts.events import chain_of
from spacy_scripts.prediction.base import SHIPPED
from spacy_scripts.prediction.methods import METHODS, train
from spacy_scripts.scripts import load_script
from spacy_scripts.steps.usual import Steps


def training_chains(inscript: Path, restaurant: Path) -> dict[str, list[Chain]]:
    """Each bundled script's stories but the test ones, annotated automatically, as in use."""
    corpora = defaultdict(list)
    for story in load_stories(inscript):
        if story.split != "test":
            corpora[story.scenario].append(chain(story))
    nlp = spacy.load(PARSER, exclude=["ner"])
    nlp.add_pipe("participant_labeler", config={"script": "restaurant"})
    nlp.add_pipe("ple_extractor")
    texts = (row["text"] for row in srsly.read_jsonl(restaurant))
    corpora["restaurant"] = [chain_of(doc) for doc in nlp.pipe(texts)]
    return dict(corpora)


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    restaurant: Path = Path("assets/restaurant.jsonl"),
) -> None:
    """Write the models into the package."""
    for script, chains in training_chains(inscript, restaurant).items():
        Steps.learn(chains, list(load_script(script).steps)).save(SHIPPED / f"{script}.steps.npz")
        for method in METHODS:
            if method != "neural":
                train(chains, method).save(SHIPPED / f"{script}.{method}.npz")


if __name__ == "__main__":
    typer.run(main)
