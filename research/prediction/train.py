"""Trains the neural predictors that come with the bundled scripts."""

from pathlib import Path
from typing import Annotated

import typer

from research.corpora.gold import DEFAULT_PATH
from research.prediction.counts_train import training_chains
from spacy_scripts import storage
from spacy_scripts.prediction.neural.predictor import SHIPPED_FILE, SHIPPED_KIND
from spacy_scripts.prediction.neural.training import train_together


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    restaurant: Path = Path("assets/restaurant.jsonl"),
    members: int = 8,
) -> None:
    """One ensemble serves all eleven, so that what a verb means is learned from all of them."""
    ensemble, tables = train_together(training_chains(inscript, restaurant), members=members)
    meta, arrays = ensemble.state()
    meta["scripts"] = {table.script: {"outcomes": table.to_json()} for table in tables}
    storage.save(SHIPPED_FILE, SHIPPED_KIND, meta, arrays)


if __name__ == "__main__":
    typer.run(main)
