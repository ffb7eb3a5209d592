"""How well the pretrained predictor carries over to scripts that it has not met."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from research.corpora.gold import DEFAULT_PATH, chain, load_stories
from research.prediction.cloze import GOLD, scenarios
from research.prediction.evaluate import cloze, divide
from research.prediction.pretrain import FIRST_STAGE
from spacy_scripts import api, storage
from spacy_scripts.chains import Chain
from spacy_scripts.evaluation.tables import cloze_table
from spacy_scripts.prediction.base import Predictor
from spacy_scripts.prediction.methods import train
from spacy_scripts.prediction.neural import NeuralPredictor
from spacy_scripts.prediction.pretrained.model import PretrainedModel
from spacy_scripts.prediction.pretrained.network import KIND, Network
from spacy_scripts.prediction.pretrained.terms import Meanings
from spacy_scripts.scripts import load_script

STORIES = 10
BASELINES = ("participant_unigram", "ple_bigram")


def systems(name: str, chains: Sequence[Chain], network: Network) -> dict[str, Predictor]:
    """The models of a few stories, and that of the script's file alone."""
    counts = NeuralPredictor.train(chains).counts
    assert counts is not None
    of_file = PretrainedModel.of_script(network, Meanings.in_file(load_script(name)))
    return {
        **{method: train(chains, method) for method in BASELINES},
        "Reweighed counts alone": NeuralPredictor(None, counts),
        "neural": NeuralPredictor.adapted(counts, chains, network),
        "Neural, from the script file and no story": NeuralPredictor(of_file, None),
    }


def left_out(inscript: Path) -> dict[str, Any]:
    """InScript's test stories with gold participants, for the first stage of pretraining."""
    network = Network.from_state(*storage.load(FIRST_STAGE, KIND))
    stories = load_stories(inscript)
    data = scenarios(stories, [chain(story, *GOLD) for story in stories], GOLD, "test")
    models: dict[str, dict[str, Predictor]] = {}
    for name, scenario in divide(data, stories, "train").items():
        for system, model in systems(name, scenario.chains[:STORIES], network).items():
            models.setdefault(system, {})[name] = model
    test = divide(data, stories, "test")
    return {system: cloze(own, test) for system, own in models.items()}


def accounts(path: Path, script: str | None) -> dict[str, Any]:
    """What `evaluate` gives for real accounts, with a bundled script or with an induced one."""
    with TemporaryDirectory() as folder:
        if script is None:
            api.induce(path, script := str(Path(folder) / "induced.yml"))
        return api.evaluate(path, script=script, methods=[*BASELINES, "neural"])["cloze"]


def main(
    inscript: Annotated[Path, typer.Argument()] = Path(DEFAULT_PATH),
    corpora: Annotated[Path, typer.Argument()] = Path("../shared"),
    output: Path = Path("metrics/predictor/transfer.md"),
) -> None:
    """Write the cloze scores."""
    airline, osha = corpora / "accounts/airline.csv", corpora / "accounts/osha.csv"
    tables = {
        f"{STORIES} stories of a scenario that was left out": left_out(inscript),
        "Airline reviews, induced script": accounts(airline, None),
        "Airline reviews, bundled script": accounts(airline, "flight"),
        "Accident reports, induced script": accounts(osha, None),
    }
    sections = (f"## {title}\n\n{cloze_table(table)}" for title, table in tables.items())
    storage.write(output, "\n".join(sections))


if __name__ == "__main__":
    typer.run(main)
