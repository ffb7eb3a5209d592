"""What the config of a saved pipeline shows is what its labeler does."""

import shutil
from pathlib import Path

import pytest
import spacy
from parses import parse, ples

from spacy_scripts import ScriptsError

SAVED = Path(__file__).parents[1] / "data" / "format-1"
NAME = "participant_labeler"
VISIT = "nurse/NN/nsubj/1 weighed=weigh/VBD/ROOT/1 my/PRP$/poss/3 hamster/NN/dobj/1"


def build(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config=config)
    nlp.add_pipe("ple_extractor")
    return nlp


def load(path, **config):
    return spacy.load(path, config={f"components.{NAME}.{key}": config[key] for key in config})


def results(nlp):
    doc = nlp(parse(VISIT))
    return doc._.script, ples(doc)


@pytest.fixture(params=["0.1.0", "current"])
def saved(request, tmp_path):
    """A pipeline with weights that were trained for a script file, which is gone."""
    script = Path(shutil.copy(SAVED / "script.yml", tmp_path))
    nlp = build(script=str(script))
    nlp.get_pipe(NAME).from_disk(SAVED / NAME)
    nlp.to_disk(tmp_path / "saved")
    if request.param == "0.1.0":
        shutil.copy(SAVED / NAME / "labeller.npz", tmp_path / "saved" / NAME)
    script.unlink()
    return tmp_path / "saved"


TRAINED = ("vet", ["weigh(vet, pet, O)"])


def test_with_no_override_the_saved_script_serves(saved):
    assert results(load(saved)) == results(build().from_disk(saved)) == TRAINED


@pytest.mark.parametrize("script", ["bus", "auto", ["bus", "train"]])
def test_another_script_takes_effect_and_is_saved(saved, script):
    nlp, expected = load(saved, script=script), build(script=script)
    nlp.to_disk(saved)
    for loaded in nlp, load(saved):
        assert loaded.get_pipe(NAME).labels == expected.get_pipe(NAME).labels
        assert results(loaded) == results(expected)


def test_another_method_takes_effect_and_the_weights_stay(saved):
    nlp = load(saved, method="wordnet")
    assert results(nlp) == results(build(script=str(SAVED / "script.yml"), method="wordnet"))
    assert results(nlp) != TRAINED
    nlp.to_disk(saved)
    assert results(load(saved, method="best")) == TRAINED


def test_the_same_script_elsewhere_keeps_its_weights(saved):
    assert results(load(saved, script=str(SAVED / "script.yml"))) == TRAINED


def test_an_override_that_cannot_work_is_refused(saved, tmp_path):
    (tmp_path / "other.yml").write_text("name: vet\nparticipants: {pet: {words: [dog]}}")
    for config, message in (
        ({"script": str(tmp_path / "other.yml")}, "other participants"),
        ({"script": "buss"}, "Did you mean 'bus'"),
        ({"method": "wordnt"}, "Did you mean 'wordnet'"),
    ):
        with pytest.raises(ScriptsError, match=message):
            load(saved, **config)


def test_an_edit_of_the_saved_config_takes_effect(tmp_path):
    build(script="bus").to_disk(tmp_path)
    config = tmp_path / "config.cfg"
    config.write_text(config.read_text().replace('script = "bus"', 'script = "train"'))
    assert results(load(tmp_path))[0] == "train"
