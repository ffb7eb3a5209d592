"""Files that a release saved must open, whole, in every later one. Never remake these files."""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_scripts.prediction import methods
from spacy_scripts.prediction.base import PLE
from spacy_scripts.scripts import load_script

SAVED = Path(__file__).parent / "data" / "format-1"
TEXT = "I waited. The nurse weighed my hamster. I paid."
PLES = ["wait(owner, O, O)", "weigh(vet, pet, O)", "pay(owner, O, O)"]


def test_script_file():
    script = load_script(SAVED / "script.yml")
    assert (script.name, script.protagonist) == ("vet", "owner")
    assert script.participants["vet"].words == ("vet tech",)
    assert script.steps["treat"] == ("give medicine", "vaccinate")


def test_docbin():
    (doc,) = DocBin().from_disk(SAVED / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert (doc.text, doc._.script, [str(ple) for ple in doc._.ples]) == (TEXT, "vet", PLES)
    ple = doc._.ples[1]
    assert (ple.event_type, str(ple.frame)) == ("treat", "Care(Carer=vet, Patient=pet)")
    assert ple.surprisal > 0 and ple.mentions["dobj"].text == "my hamster"
    assert [mention.text for mention in doc._.clusters[0].mentions] == ["I", "my", "I"]
    assert doc[0]._.participant_reason.rule == "narrator"


@pytest.mark.parametrize("path", ["neural", "ple_bigram", "multi_argument", "pair_bigram"])
def test_predictors(path):
    model = methods.load(SAVED / f"{path}.npz")
    ranked = model.rank([PLE("wait", "owner").event], participant="owner", k=2)
    assert model.method == path and "pay" in [candidate.verb for candidate in ranked]


def test_trained_components(pipeline):
    nlp = pipeline("participant_labeler", "ple_extractor", "event_predictor")
    for name in ("participant_labeler", "event_predictor"):
        nlp.get_pipe(name).from_disk(SAVED / name)
    doc = nlp(TEXT)
    assert [str(ple) for ple in doc._.ples] == PLES
    assert doc._.ples[1].event_type == "treat"
    assert doc._.ples[1].surprisal > 0
    assert nlp.get_pipe("event_predictor").typical_order()[-1].name == "pay"
