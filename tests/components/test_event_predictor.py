import math
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_scripts import api
from spacy_scripts.components import event_predictor
from spacy_scripts.errors import ScriptsError
from spacy_scripts.events import chain_of
from spacy_scripts.prediction import methods
from spacy_scripts.prediction.base import PLE
from spacy_scripts.scripts import bundled_scripts, load_script
from spacy_scripts.steps.usual import Steps

CONFIG = Path(event_predictor.__file__).with_suffix(".cfg")
DINNER = "We sat down. The waiter brought us menus. I ordered the soup. We paid the bill."
BUS = (
    "I walked to the bus stop and waited for the bus. When the bus arrived, I got on and paid the "
    "driver my fare. I found a seat. At my stop I pulled the cord and got off the bus."
)
KENNEL = """
name: kennel
protagonist: owner
participants:
  owner: {synsets: [owner.n.01]}
  dog: {synsets: [dog.n.01]}
"""
WALKS = [
    f"I called the {dog}. I walked the {dog}. I fed the {dog}. I brushed the {dog}."
    for dog in ("dog", "poodle", "terrier", "puppy", "spaniel", "beagle") * 2
]


@pytest.fixture(scope="module")
def build(pipeline):
    """Sets up one pipeline again and again, which is far quicker than making new ones."""
    nlp = pipeline(("participant_labeler", {"script": "bus"}), "ple_extractor", "event_predictor")

    def configured(script, **config):
        nlp.replace_pipe("participant_labeler", "participant_labeler", config={"script": script})
        nlp.replace_pipe("event_predictor", "event_predictor", config=config)
        return nlp

    return configured


@pytest.fixture(scope="module")
def kennel(tmp_path_factory):
    path = tmp_path_factory.mktemp("script") / "kennel.yml"
    path.write_text(KENNEL)
    return str(path)


@pytest.fixture
def trained(build, kennel):
    nlp = build(kennel, method="ple_bigram")
    examples = [Example.from_dict(nlp.make_doc(text), {}) for text in WALKS]
    nlp.get_pipe("event_predictor").initialize(lambda: examples, nlp=nlp, options={"skip": 1})
    return nlp


def bits(doc):
    return [ple.surprisal for ple in doc._.ples]


@pytest.mark.parametrize("method", methods.METHODS)
def test_every_method_is_served_with_no_training(build, method):
    nlp = build("restaurant", method=method)
    predictor = nlp.get_pipe("event_predictor")
    doc = nlp(DINNER)
    ples = doc._.ples
    assert all(0 < value < math.inf for value in bits(doc))
    assert bits(list(nlp.pipe(["", "I ate.", DINNER]))[2]) == pytest.approx(bits(doc), abs=1e-3)
    for before, after in (ples[:2], ples[3:]), (ples, []), ([], ples), ([], []):
        pairs = predictor.rank(before, after, participant="waiter", k=5)
        whole = predictor.rank(before, after)
        assert (len(pairs), len(whole)) == (5, 10)
        assert {pair.slot for pair in pairs} <= {"subj", "dobj", "iobj"}
        assert all(ple.subj or ple.dobj or ple.iobj for ple in whole)
        for found in pairs, whole:
            probabilities = [candidate.probability for candidate in found]
            assert probabilities == sorted(probabilities, reverse=True)
            assert 0 < sum(probabilities) <= 1 + 1e-6


@pytest.mark.parametrize("script", bundled_scripts())
def test_every_bundled_script_has_its_models(script):
    participants = load_script(script).participants
    assert Steps.shipped(script).typed and len(Steps.shipped(script).order()) > 5
    for method in methods.METHODS:
        model = methods.shipped(script, method)
        assert model.method == method and model.scripts == {script}
        assert model.participants <= participants.keys()
        for participant in None, *participants:
            assert 0 < model.rank([], participant=participant)[0].probability <= 1


def test_each_doc_gets_its_own_scripts_model(build):
    nlp = build("auto")
    predictor = nlp.get_pipe("event_predictor")
    bus, foreign = nlp.pipe([BUS, "The senate debated the tariff, and the markets fell."])
    assert all(bits(bus))
    ranked = predictor.rank(bus._.ples, participant="bus_staff")
    assert ranked == methods.shipped("bus").rank(bus._.ples, participant="bus_staff")
    assert predictor.rank(ranked[:1])[0].script == "bus"
    assert predictor.missing_steps(foreign) == predictor.surprising(foreign) == []
    assert predictor.rank([], [], script="cake") != predictor.rank([], [], script="bus")
    with pytest.raises(ScriptsError, match="script=NAME"):
        predictor.rank([], [])


def test_a_script_with_no_model_says_how_to_train_one(build, kennel):
    nlp = build(kennel, method="ple_bigram")
    predictor = nlp.get_pipe("event_predictor")
    with pytest.raises(ScriptsError, match="'kennel'.*spacy-scripts train"):
        list(nlp.pipe(WALKS))
    with pytest.raises(ScriptsError, match="spacy train"):
        predictor.typical_order("kennel")
    with nlp.select_pipes(disable="event_predictor"), pytest.raises(ScriptsError, match="nothing"):
        predictor.fit([nlp("It rained.")])


def test_the_extractor_must_come_first():
    nlp = spacy.blank("en")
    nlp.add_pipe("event_predictor")
    with pytest.raises(ScriptsError, match="ple_extractor"):
        nlp(DINNER)


def test_questions(trained):
    predictor = trained.get_pipe("event_predictor")
    doc = trained("I called the dog. I sold the dog. I brushed the dog.")
    called, sold, brushed = doc._.ples
    assert predictor.rank([called], [brushed])[0].verb in ("walk", "feed")
    assert (
        predictor.rank([called, PLE("walk", "owner", "dog")], participant="dog")[0].verb == "feed"
    )
    assert predictor.surprising(doc, k=1) == [sold]
    order = ["call", "walk", "feed", "brush"]
    assert [step.name for step in predictor.typical_order()] == order
    assert [step.name for step in predictor.missing_steps(doc)] == order[1:3]
    assert predictor.predictor("kennel").options["skip"] == 1


def test_what_was_learned_survives_bytes(trained, build, kennel):
    predictor = trained.get_pipe("event_predictor")
    expected = bits(trained(WALKS[0]))
    fresh = build(kennel)
    restored = fresh.get_pipe("event_predictor").from_bytes(predictor.to_bytes())
    assert bits(fresh(WALKS[0])) == expected
    assert restored.typical_order() == predictor.typical_order()


def test_predict_asks_the_predictor_of_a_saved_pipeline(trained, tmp_path):
    trained.to_disk(tmp_path)
    assert (
        api.predict("I called the dog. I walked the dog.", job=api.Job(tmp_path))[0].verb == "feed"
    )


def test_a_saved_pipeline_carries_the_model_from_a_file(trained, tmp_path):
    doc = trained(WALKS[0])
    methods.train([chain_of(doc)], "ple_bigram").save(tmp_path / "model.npz")
    nlp = spacy.blank("en")
    nlp.add_pipe("event_predictor", config={"model": str(tmp_path / "model.npz")})
    expected = bits(nlp(doc))
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "model.npz").unlink()
    assert expected != bits(doc := trained(WALKS[0]))
    assert bits(spacy.load(tmp_path / "saved")(doc)) == expected
    with pytest.raises(ScriptsError, match="Check the path"):
        nlp.add_pipe("event_predictor", "other", config={"model": str(tmp_path / "model.npz")})(doc)


def test_spacy_train_evaluate_and_load(tmp_path, kennel):
    srsly.write_jsonl(tmp_path / "walks.jsonl", [{"text": text} for text in WALKS])
    paths = {"train": tmp_path / "walks.jsonl", "dev": tmp_path / "walks.jsonl", "script": kennel}
    paths["pipeline"] = "en_core_web_sm"
    train(CONFIG, tmp_path, overrides={f"paths.{key}": str(value) for key, value in paths.items()})
    nlp = spacy.load(tmp_path / "model-best")
    usual, odd = nlp.pipe([WALKS[0], WALKS[0].replace("fed", "sold")])
    assert bits(usual)[2] < bits(odd)[2]
    DocBin(docs=map(nlp.make_doc, WALKS)).to_disk(tmp_path / "dev.spacy")
    scores = evaluate(str(tmp_path / "model-best"), tmp_path / "dev.spacy")
    assert scores["cloze_r1"] > 0.5
    assert scores["event_bits"] > 0


def test_a_namesake_of_a_bundled_script_does_not_get_its_model(pipeline, tmp_path):
    path = tmp_path / "mine.yml"
    path.write_text(KENNEL.replace("name: kennel", "name: bus"))
    labeler = "participant_labeler", {"script": str(path)}
    nlp = pipeline(labeler, "ple_extractor", "event_predictor")
    assert nlp.get_pipe("event_predictor").predictor("bus").participants == {"owner", "dog"}
    with pytest.raises(ScriptsError, match="usual steps of 'bus' are not known"):
        nlp.get_pipe("event_predictor").typical_order()
    nlp = pipeline(labeler, "ple_extractor", ("event_predictor", {"method": "ple_bigram"}))
    with pytest.raises(ScriptsError, match="participants of your script 'bus'"):
        nlp("I fed the dog.")


def test_a_script_file_alone_gets_the_pretrained_model(build, kennel):
    nlp = build(kennel)
    usual, odd = nlp.pipe(f"I called the dog. I {verb} the dog." for verb in ("fed", "ironed"))
    assert bits(usual)[1] < bits(odd)[1] - 3
    assert len(api.predict("I called the dog.", script=kennel)) == 10


@pytest.mark.parametrize("old_script", ["bus", "auto"])
def test_a_sourced_predictor_follows_its_new_pipeline(old_script):
    old, new = spacy.blank("en"), spacy.blank("en")
    for nlp, script in (old, old_script), (new, "restaurant"):
        nlp.add_pipe("participant_labeler", config={"script": script})
        nlp.add_pipe("ple_extractor")
    old.add_pipe("event_predictor")
    predictor = new.add_pipe("event_predictor", source=old)
    assert predictor.typical_order() == Steps.shipped("restaurant").order()
    assert predictor.rank([]) == methods.shipped("restaurant").rank([])
    examples = [Example(new.make_doc("We ate."), new.make_doc("We ate."))] * 2
    with pytest.raises(ScriptsError, match="nlp=nlp"):
        predictor.initialize(lambda: examples)


@pytest.mark.parametrize(
    ("name", "config", "file"),
    [
        ("event_predictor", {}, "models.npz"),
        ("frame_parser", {"method": "loglinear"}, "model"),
    ],
)
def test_a_saved_components_damaged_file_is_named(tmp_path, name, config, file):
    (tmp_path / file).write_bytes(b"PK")
    with pytest.raises(ScriptsError) as error:
        spacy.blank("en").add_pipe(name, config=config).from_disk(tmp_path)
    assert f"{tmp_path / file} is not" in str(error.value)


@pytest.mark.parametrize("names_its_script", [True, False])
def test_a_model_serves_only_its_own_script(build, tmp_path, names_its_script):
    model = methods.load(methods.shipped("bus", "unigram").to_bytes())
    if not names_its_script:
        model.scripts = frozenset()  # As release 0.1.0 saved it.
    model.save(tmp_path / "bus.npz")
    config = {"model": str(tmp_path / "bus.npz")}
    bus, dinner = build("auto").pipe([BUS, DINNER])
    reader = spacy.blank("en")
    reader.add_pipe("event_predictor", config=config)
    for nlp in build("auto", **config), reader:
        predictor = nlp.get_pipe("event_predictor")
        assert bits(predictor(bus)) == model.surprisal([chain_of(bus)])[0].tolist()
        for ask in lambda p: p(dinner), lambda p: p.rank(dinner._.ples):
            with pytest.raises(ScriptsError, match="trained with another script.*'restaurant'"):
                ask(predictor)


def test_no_story_misses_a_step_that_its_script_does_not_have(build, tmp_path):
    nlp = build("restaurant")
    missing = nlp.get_pipe("event_predictor").missing_steps(nlp("The waiter juggled."))
    assert missing and {step.name for step in missing} <= load_script("restaurant").steps.keys()
    edited = load_script("restaurant").to_dict() | {"steps": {"juggle": ["juggle"]}}
    srsly.write_json(tmp_path / "edited.yml", edited)
    nlp = build(str(tmp_path / "edited.yml"))
    with pytest.raises(ScriptsError, match="other steps than 'restaurant' has now"):
        nlp.get_pipe("event_predictor").missing_steps(nlp(DINNER))


def test_only_a_step_that_the_labeler_marks_can_be_missing(pipeline):
    labeler = "participant_labeler", {"script": "bus", "method": "wordnet"}
    nlp = pipeline(labeler, "ple_extractor", "event_predictor")
    missing = nlp.get_pipe("event_predictor").missing_steps(nlp("I saw the bus."), 0.2)
    assert missing and {step.name for step in missing} <= set(load_script("bus").steps)
