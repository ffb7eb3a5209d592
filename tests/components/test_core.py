import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
import srsly
from parses import ples
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_scripts import ScriptsError
from spacy_scripts.events import chain_of

ROOT = Path(__file__).parents[2]
CASES = list(srsly.read_jsonl(ROOT / "tests/data/restaurant_cases.jsonl"))
STORIES = [row["text"] for row in srsly.read_jsonl(ROOT / "assets/restaurant.jsonl")][:6]
VET = "name: vet\nprotagonist: owner\nparticipants:\n  owner: {words: [owner]}\n"
VET += "  vet: {synsets: [veterinarian.n.01]}\n  pet: {synsets: [dog.n.01, cat.n.01]}\n"
VISIT = "I took my dog to the vet. The vet examined the dog, and then she weighed my cat."
BUS = "I walked to the bus stop and waited. I hopped on the bus, paid my fare and found a seat."


@pytest.fixture(scope="module")
def core(pipeline):
    def build(script="restaurant", method="best", before=()):
        config = {"script": script, "method": method}
        return pipeline(*before, ("participant_labeler", config), "ple_extractor")

    return build


@pytest.fixture(scope="module", params=["best", "wordnet"])
def nlp(request, core):
    return core(method=request.param)


@pytest.fixture
def vet(tmp_path):
    (tmp_path / "vet.yml").write_text(VET)
    return tmp_path / "vet.yml"


def results(doc):
    clusters = [([m.text for m in c.mentions], c.reason) for c in doc._.clusters]
    return chain_of(doc), clusters, [token._.participant for token in doc]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_cases(nlp, case):
    assert ples(nlp(case["text"])) == case["ples"]


def test_line_breaks_and_curly_quotes_change_nothing(nlp):
    plain = 'The waiter said, "I\'ll bring the menu." We ordered two hot dogs.'
    typed = "The waiter said, “I’ll bring the\nmenu.” We ordered two hot\r\ndogs."
    assert ples(nlp(typed)) == ples(nlp(plain))
    assert len(ples(nlp(plain))) == 3


@pytest.mark.parametrize("text", ["", " \n ", "x" * 100_000, '"""', "🍜"], ids=range(5))
def test_texts_without_events(nlp, text):
    assert nlp(text)._.ples == []


def test_the_small_pipeline_works_too():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("participant_labeler", config={"script": "restaurant"})
    nlp.add_pipe("ple_extractor")
    assert ples(nlp(CASES[0]["text"])) == CASES[0]["ples"]


def test_results_are_the_same_however_a_doc_travels(nlp):
    docs = list(nlp.pipe(STORIES))
    expected = [results(doc) for doc in docs]
    saved = DocBin(docs=docs, store_user_data=True).to_bytes()
    labeler, extractor = (pickle.loads(pickle.dumps(pipe)) for _, pipe in nlp.pipeline[-2:])
    with ThreadPoolExecutor(4) as threads:
        threaded = list(threads.map(lambda doc: extractor(labeler(doc.copy())), docs))
    for copies in (
        DocBin().from_bytes(saved).get_docs(spacy.blank("en").vocab),
        (Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs),
        nlp.pipe(STORIES, n_process=2, batch_size=2),
        threaded,
    ):
        assert [results(doc) for doc in copies] == expected


def test_spawned_workers_and_plain_readers_get_the_extensions(tmp_path):
    (tmp_path / "write.py").write_text(
        "import multiprocessing, spacy\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    nlp = spacy.load('en_core_web_sm', exclude=['ner'])\n"
        "    nlp.add_pipe('participant_labeler', config={'script': 'restaurant'})\n"
        "    nlp.add_pipe('ple_extractor')\n"
        f"    docs = nlp.pipe([{CASES[0]['text']!r}] * 2, n_process=2, batch_size=1)\n"
        "    spacy.tokens.DocBin(docs=docs, store_user_data=True).to_disk('docs.spacy')\n"
    )
    read = (
        "import spacy, spacy_scripts, sys\nvocab = spacy.blank('en').vocab\n"
        "print([d._.ples for d in spacy.tokens.DocBin().from_disk('docs.spacy').get_docs(vocab)])\n"
        "heavy = 'scipy nltk onnxruntime tokenizers spacy_scripts.prediction'.split()\n"
        "print([name for name in heavy if name in sys.modules])\n"
        "assert not spacy_scripts.wordnet.nouns.cache_info().currsize"
    )
    subprocess.run([sys.executable, "write.py"], cwd=tmp_path, check=True)
    printed = subprocess.check_output([sys.executable, "-c", read], cwd=tmp_path, text=True)
    ple = CASES[0]["ples"][0]
    assert printed.splitlines() == [f"[[{ple}], [{ple}]]", "[]"]


@pytest.mark.parametrize("afterwards", [Path.unlink, lambda path: path.write_text("[")])
def test_a_saved_pipeline_carries_its_script(md, tmp_path, vet, afterwards):
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec").initialize(lambda: [Example(nlp.make_doc("a"), nlp.make_doc("a"))])
    nlp.add_pipe("participant_labeler", config={"script": str(vet)})
    nlp.add_pipe("ple_extractor")
    nlp.to_disk(tmp_path / "saved")
    afterwards(vet)
    loaded = spacy.load(tmp_path / "saved")
    assert ples(loaded(md(VISIT))) == ples(nlp(md(VISIT)))
    assert "examine(vet, pet, O)" in ples(loaded(md(VISIT)))
    other = spacy.blank("en").add_pipe("participant_labeler", config={"script": "bus"})
    assert other.from_bytes(nlp.get_pipe("participant_labeler").to_bytes()).labels == (
        *("owner", "vet", "pet"),
    )


def test_auto_finds_each_docs_script_or_none(core):
    texts = [STORIES[0], BUS, VISIT, "The senate passed the budget after a long debate.", ""]
    docs = list(core("auto").pipe(texts))
    assert [doc._.script for doc in docs] == ["restaurant", "bus", None, None, None]
    assert docs[2]._.ples == [] and docs[2]._.clusters
    assert not any(token._.participant for token in docs[2])


def test_a_list_of_scripts_may_hold_a_users_own(core, vet):
    docs = core(["bus", str(vet)]).pipe([BUS, VISIT, STORIES[0]])
    assert [doc._.script for doc in docs] == ["bus", "vet", None]


def test_two_wordings_of_a_step_have_one_event_type(core):
    nlp = core("bus")
    for text in (BUS, BUS.replace("hopped on", "boarded")):
        assert nlp(text)._.ples[2].event_type == "board_bus"
    assert nlp(f"{BUS} I love jazz.")._.ples[-1].event_type is None


@pytest.mark.parametrize(
    ("disable", "message"),
    [
        (["parser"], "dependency parse.*'parser'"),
        (["lemmatizer"], "lemmas.*'lemmatizer'"),
        (["participant_labeler"], "Put the labeler first"),
    ],
)
def test_a_missing_stage_is_named(nlp, disable, message):
    with pytest.raises(ScriptsError, match=message):
        nlp("I ate.", disable=disable)


@pytest.mark.parametrize(
    ("lang", "config", "message"),
    [
        ("de", {"script": "bus"}, "English only"),
        ("en", {"script": "buss"}, "Did you mean 'bus'"),
        ("en", {"script": "bus", "method": "wordnt"}, "Did you mean 'wordnet'"),
        ("en", {"script": []}, "empty"),
    ],
)
def test_a_wrong_setting_is_refused_at_once(lang, config, message):
    with pytest.raises(ScriptsError, match=message):
        spacy.blank(lang).add_pipe("participant_labeler", config=config)


@pytest.mark.nltk_data
def test_spacy_wordnet_narrows_senses_by_domain_and_its_docs_serialise(core, tmp_path):
    script = tmp_path / "kitchen.yml"
    script.write_text(
        "name: k\ndomains: [gastronomy]\nparticipants: {food: {synsets: [food.n.02]}}"
    )
    with pytest.warns(UserWarning, match="spacy_wordnet"):
        assert core(str(script), "wordnet")("I ate the duck.")[3]._.participant is None
    nlp = core(str(script), "wordnet", before=["spacy_wordnet"])
    doc = nlp("I ate the duck.")
    (copy,) = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    assert copy[3]._.participant_reason.sense == "duck.n.03"
    assert "gastronomy" in copy[3]._.wordnet.wordnet_domains()
    script.write_text(script.read_text().replace("gastronomy", "gastronomi"))
    with pytest.raises(ScriptsError, match="Did you mean 'gastronomy'"):
        core(str(script), before=["spacy_wordnet"])("I ate.")


def test_spacy_train_teaches_words_that_the_script_lacks(tmp_path, vet):
    blank, docs = spacy.blank("en"), []
    for verb in ("examined", "weighed", "checked", "held", "fed", "stroked") * 2:
        doc = blank(f"I waited. The nurse {verb} my hamster. I paid.")
        labels = {0: "owner", 4: "vet", 6: "owner", 7: "pet", 9: "owner"}
        doc.spans["participants"] = [Span(doc, i, i + 1, label) for i, label in labels.items()]
        doc.spans["events"] = [Span(doc, 5, 6, "treat"), Span(doc, 10, 11, "pay")]
        docs.append(doc)
    DocBin(docs=docs).to_disk(gold := tmp_path / "gold.spacy")
    paths = {"train": gold, "dev": gold, "script": vet, "pipeline": "en_core_web_sm"}
    overrides = {f"paths.{key}": str(value) for key, value in paths.items()}
    config = ROOT / "spacy_scripts/components/participant_labeler.cfg"
    train(config, tmp_path / "out", overrides=overrides)
    vet.unlink()
    trained = tmp_path / "out/model-best"
    ple = spacy.load(trained)("I waited. The nurse washed my hamster. I paid.")._.ples[1]
    assert (str(ple), ple.event_type) == ("wash(vet, pet, O)", "treat")
    # The gold of this unseen story disagrees on one participant and one step, and lacks one "I".
    doc = blank("I waited. The nurse washed my hamster. I paid.")
    labels = {0: "owner", 4: "owner", 6: "owner", 7: "pet"}
    doc.spans["participants"] = [Span(doc, i, i + 1, label) for i, label in labels.items()]
    doc.spans["events"] = [Span(doc, 5, 6, "treat"), Span(doc, 10, 11, "treat")]
    DocBin(docs=[doc]).to_disk(tmp_path / "test.spacy")
    scores = evaluate(str(trained), tmp_path / "test.spacy", silent=True)
    assert scores["participants_f"] == pytest.approx(2 * 3 / (5 + 4))
    assert scores["event_types_f"] == 0.5


def test_updates_teach_a_bundled_script_a_new_word(md):
    nlp = spacy.blank("en")
    nlp.add_pipe("participant_labeler", config={"script": "bus"})
    text = "I showed my flurb on the bus."
    gold = nlp.make_doc(text)
    labels = {0: "passenger", 2: "passenger", 3: "money", 6: "bus"}
    gold.spans["participants"] = [Span(gold, i, i + 1, label) for i, label in labels.items()]
    nothing = nlp.make_doc("Yes.")
    nothing.spans["participants"] = nothing.spans["events"] = []
    assert nlp(md(text))[3]._.participant != "money"
    optimizer = nlp.resume_training()
    optimizer.learn_rate = 0.05
    for _ in range(10):
        for reference in gold, nothing:
            nlp.update([Example(md(reference.text), reference)], sgd=optimizer)
    assert nlp(md(text))[3]._.participant == "money"


def test_an_events_frame_ties_roles_to_participants(core):
    doc = core(before=["frame_parser"])("I paid the waiter twenty dollars.")
    frame = doc._.ples[0].frame
    assert (frame.name, frame.participants["Buyer"]) == ("Commerce_pay", "customer")
    assert str(frame).startswith("Commerce_pay(Buyer=customer")
