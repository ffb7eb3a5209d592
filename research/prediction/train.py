"""Trains the neural predictors that come with the bundled scripts."""

from pathlib import Path
from typing import Annotated

import typer

from research.corpora.gold import DEFAULT_PATH
from research.prediction import corpora
from spacy_scripts import storage
from spacy_scripts.prediction.neural.predictor import SHIPPED_FILE, SHIPPED_KIND
from spacy_scripts.prediction.neural.training import train_together
from spacy_scripts.prediction.pretrained.model import PretrainedModel
from spacy_scripts.prediction.pretrained.network import shipped_network


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    folder: Annotated[Path, typer.Argument()] = Path("../shared"),
    members: int = 4,
) -> None:
    """One ensemble reweighs the counts of all eleven, beside the one pretrained network."""
    plain, others = corpora.bundled_training(inscript), corpora.of_bundled_scripts(folder)
    stories = {script: chains + others[script] for script, chains in plain.items()}
    ensemble, tables = train_together(stories, members=members, epochs=10)
    meta, arrays = ensemble.state()
    meta["scripts"], network = {}, shipped_network()
    for table in tables:
        script, ples = table.script, list(table.ples)
        model = PretrainedModel.adapted(
            network, script, stories[script], ples, was_pretrained_on=True
        )
        own, adaptation = model.state()
        meta["scripts"][table.script] = {"outcomes": table.to_json(), "pretrained": own}
        arrays |= {f"{table.script}.{name}": array for name, array in adaptation.items()}
    storage.save(SHIPPED_FILE, SHIPPED_KIND, meta, arrays)


if __name__ == "__main__":
    typer.run(main)
