"""Files that a release saved must open, whole, in every later one. Never remake these files."""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_scripts import ScriptsError
from spacy_scripts.prediction import methods
from spacy_scripts.prediction.base import PLE
from spacy_scripts.scripts import load_script

SAVED = Path(__file__).parent / "data" / "format-1"
LATER = SAVED.with_name("after-0.1.0")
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


@pytest.mark.parametrize("folder", [SAVED, LATER], ids=lambda folder: folder.name)
def test_trained_components(pipeline, folder):
    nlp = pipeline("participant_labeler", "ple_extractor", "event_predictor")
    for name in ("participant_labeler", "event_predictor"):
        nlp.get_pipe(name).from_disk(folder / name)
    doc = nlp(TEXT)
    assert [str(ple) for ple in doc._.ples] == PLES
    assert doc._.ples[1].event_type == "treat"
    assert doc._.ples[1].surprisal > 0
    assert nlp.get_pipe("event_predictor").typical_order()[-1].name == "pay"


def test_later_script_file():
    script = load_script(LATER / "script.yml")
    assert (script.asides, script.boilerplate) == (("pay attention",), ("Verified visit |",))
    assert script.steps["examine"][-1] == "pet sick"


def test_later_docbin():
    (doc,) = DocBin().from_disk(LATER / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert (doc.user_data["id"], doc.user_data["columns"]) == ("a", {"stars": "2"})
    assert [(str(e), e.kind, e.status, e.event_type) for e in doc._.events] == [
        ("delay(O)", "noun", "happened", "wait"),
        ("weigh(vet, pet, O)", "verb", "happened", "examine"),
        ("sick(pet)", "state", "happened", "examine"),
        ("refuse(vet, O, O)", "verb", "happened", None),
        ("give(vet, medicine, O)", "verb", "failed", "treat"),
        ("pay(owner, O, O)", "verb", "happened", "pay"),
    ]
    assert [span.text for span in doc._.ples[0].conjuncts["dobj"]] == ["my dog", "my cat"]
    delay, give = doc._.events[0].event, doc._.events[4].event
    assert (delay.timing, doc[delay.token + delay.anchor].text) == ("before", "weighed")
    assert [doc[give.token + distance].text for distance in give.governors] == ["refused"]


@pytest.mark.parametrize("path", ["ple_bigram", "multi_argument", "pair_bigram"])
def test_later_count_models(path):
    model = methods.load(LATER / f"{path}.npz")
    ranked = model.rank([PLE("wait", "owner").event], participant="owner", k=2)
    assert model.method == path and "pay" in [candidate.verb for candidate in ranked]
    steps = [(step.name, step.stories) for step in model.usual_steps["vet"].order()]
    assert steps == [("wait", 6), ("examine", 6), ("treat", 6), ("pay", 6)]
    with pytest.raises(ScriptsError, match="bus"):
        model.check_script("bus", load_script("bus").participants)


def test_a_neural_model_of_the_first_release_keeps_its_answers():
    (best,) = methods.load(SAVED / "neural.npz").rank(
        [PLE("wait", "owner")], participant="owner", k=1
    )
    assert (best.verb, best.probability) == ("pay", pytest.approx(0.6951, abs=1e-3))


def test_later_neural_model_answers_with_its_own_pretrained_network():
    model = methods.load(LATER / "neural.npz")
    ranked = model.rank([PLE("wait", "owner")], participant="owner", k=2)
    answers = {candidate.verb: candidate.probability for candidate in ranked}
    assert answers == pytest.approx({"wait": 0.340, "pay": 0.335}, abs=0.004)


def test_later_edited_copy_of_a_bundled_script(pipeline):
    nlp = pipeline("participant_labeler")
    labeler = nlp.get_pipe("participant_labeler").from_disk(LATER / "edited_labeler")
    assert nlp("We ate in the gazebo.")[4]._.participant == "table"
    assert labeler.script_set.weights("restaurant").mentions is not None
