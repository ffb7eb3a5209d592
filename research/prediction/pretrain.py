"""Pretrains the model of everyday events, in two stages.

The first reads nothing of InScript's ten scenarios or those near them, and its network measures
how well the model carries over. The second reads everything, and its network ships.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer

from research.corpora.gold import DEFAULT_PATH
from research.prediction import corpora
from research.prediction.batches import Data
from research.prediction.examples import Situation, common_predicates, training_arrays
from research.prediction.export import export
from research.prediction.network import Network
from research.prediction.pretraining import losses, passes
from spacy_scripts import storage
from spacy_scripts.prediction.pretrained.network import KIND, PATH

FIRST_STAGE = Path("training/predictor/first-stage.npz")
PASSES = 4, 6
READINGS = {
    "everyday": (1, 0.6),
    "accounts": (1, 1),
    "web and fiction": (0.5, 0.15),
    "near": (0, 1),
    "inscript": (0, 2),
    "written for a script": (0, 1),
}
"""How often each stage reads a story in a pass."""
NEAR = frozenset(
    """bicycle bus flight grocery haircut library train buying_a_tree cutting_your_own_hair
    going_on_a_bike_tour going_on_vacation_or_going_on_a_holiday_trip going_shopping
    going_to_a_shopping_centre growing_vegetables making_a_flight_reservation making_a_shopping_list
    planting_flowers putting_away_groceries taking_a_shower taking_the_underground
    washing_one’s_hair working_in_the_garden""".split()
) | {"package holiday"}


def situations(inscript: Path, folder: Path) -> Iterator[tuple[str, Situation]]:
    """Each situation, after its key in `READINGS`. InScript's development stories are held out."""
    sources = {
        "everyday": corpora.everyday(folder),
        "accounts": corpora.accounts(),
        "web and fiction": corpora.web_and_fiction(folder),
    }
    for source, found in sources.items():
        for name, chains in found.items():
            yield "near" if name in NEAR else source, Situation("", chains)
    training, development = (corpora.inscript(inscript, split) for split in ("train", "dev"))
    for script, chains in training.items():
        yield "inscript", Situation(script, chains, development[script])
    for script, chains in corpora.of_bundled_scripts(folder).items():
        yield "written for a script", Situation(script, chains)


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    folder: Annotated[Path, typer.Argument()] = Path("../shared"),
) -> None:
    """Write the first stage's network under training/, and the second's into the package."""
    sources, found = zip(*situations(inscript, folder), strict=True)
    arrays, features = training_arrays(found, common_predicates(found))
    data = Data(arrays)
    held_out = data.batch(np.flatnonzero(data.is_trained_on == 0))
    torch.manual_seed(0)
    network = Network(len(features))
    for stage, path in enumerate([FIRST_STAGE, PATH]):
        of_situations = np.array([READINGS[source][stage] for source in sources])
        readings = of_situations[data.situation] * data.is_trained_on
        for number, average in enumerate(passes(data, network, readings, PASSES[stage]), 1):
            with torch.no_grad():
                loss = losses(average, held_out)[0]
            print(f"Stage {stage + 1}, pass {number}: development loss {loss:.3f}", flush=True)
        network.load_state_dict(average.state_dict())
        read = [situation for situation, n in zip(found, of_situations, strict=True) if n]
        known = [name if stage or ": " not in name else "" for name in features]
        shipped = export(network, data.batch(np.arange(2)), known, common_predicates(read))
        storage.save(path, KIND, *shipped.state())


if __name__ == "__main__":
    typer.run(main)
