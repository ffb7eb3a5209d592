"""Trains the count models and the summaries of steps that come with the bundled scripts."""

from pathlib import Path
from typing import Annotated

import typer

from research.corpora.gold import DEFAULT_PATH
from research.prediction.corpora import bundled_training
from spacy_scripts.prediction.base import SHIPPED
from spacy_scripts.prediction.methods import METHODS, train
from spacy_scripts.scripts import load_script
from spacy_scripts.steps.usual import Steps


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
) -> None:
    """Write the models into the package."""
    for script, chains in bundled_training(inscript).items():
        Steps.learn(chains, list(load_script(script).steps)).save(SHIPPED / f"{script}.steps.npz")
        for method in METHODS:
            if method != "neural":
                train(chains, method).save(SHIPPED / f"{script}.{method}.npz")


if __name__ == "__main__":
    typer.run(main)
