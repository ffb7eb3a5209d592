"""The default method on real pipelines: messy text, swapping the encoder, and saving it."""

import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span
from spacy.training import Example

from research.encoder.evaluate import case_score
from spacy_scripts import ScriptsError
from spacy_scripts.analysis import load_encoder
from spacy_scripts.analysis.story_encoder import SHIPPED, StoryEncoder
from spacy_scripts.events import chain_of
from spacy_scripts.steps.usual import Steps

CASES = Path(__file__).parents[1] / "data" / "real_text_cases.jsonl"
SHOUTED = "THE WAITER DIDN`T BRING US THE SOUP"


def ours(method="best", **config):
    labeler = {"script": "restaurant", "method": method, **config}
    return ("participant_labeler", labeler), "ple_extractor"


@pytest.fixture(scope="module")
def nlp(pipeline):
    return pipeline(*ours())


@pytest.fixture
def readings(monkeypatch):
    """The encoders that have read a text, once for each reading."""
    calls, read = [], StoryEncoder.read
    monkeypatch.setattr(
        StoryEncoder, "read", lambda self, tree: calls.append(self) or read(self, tree)
    )
    return calls


@pytest.mark.parametrize(("method", "floor"), [("best", 0.85), ("fast", 0.7), ("wordnet", 0.7)])
def test_cases_of_real_text(pipeline, method, floor):
    assert case_score(pipeline(*ours(method)), CASES) >= floor


@pytest.mark.parametrize(("method", "times"), [("best", 1), ("fast", 0), ("wordnet", 0)])
def test_the_encoder_reads_a_doc_once_and_only_under_best(pipeline, readings, method, times):
    pipeline(*ours(method))("The waiter brought the soup.")
    assert len(readings) == times


def test_the_extractor_follows_the_labeler_through_a_docbin(nlp, pipeline):
    labeled = DocBin(docs=[nlp(SHOUTED, disable=["ple_extractor"])], store_user_data=True)
    extractor = spacy.blank("en")
    extractor.add_pipe("ple_extractor")
    (doc,) = extractor.pipe(DocBin().from_bytes(labeled.to_bytes()).get_docs(extractor.vocab))
    assert [(str(ple), ple.status) for ple in doc._.ples] == [
        ("bring(waiter, food, customer)", "negated")
    ]


def test_a_long_text_is_read_to_its_end(nlp):
    doc = nlp("The waiter brought the soup, and we ate it. " * 90)
    assert [ple.verb for ple in doc._.ples] == ["bring", "eat"] * 90
    assert str(doc._.ples[-1]) == "eat(customer, food, O)"


def test_steps_count_only_what_happened(nlp):
    texts = ["We ate the soup. We would have paid the bill.", "We ate. Nobody brought the bill."]
    steps = Steps.learn(chain_of(doc) for doc in nlp.pipe(texts))
    assert [(step.name, step.stories) for step in steps.steps] == [("eat", 2)]


def test_a_script_file_alone_labels_a_noun_that_wordnet_lacks(pipeline, tmp_path):
    script = tmp_path / "meal.yml"
    script.write_text(
        "name: meal\n"
        "participants: {food: {words: [meal, soup, pasta, chicken]}, car: {words: [car]}}"
    )
    nlp = pipeline(*ours(script=str(script)))
    doc = nlp("We sat down to dinner and ate the bibimbap. Then we drove the Zastava home.")
    assert {t.text: t._.participant for t in doc}["bibimbap"] == "food"
    assert {t.text: t._.participant for t in doc}["Zastava"] != "food"


def test_another_encoder_comes_from_the_registry_and_is_saved(pipeline, readings, tmp_path):
    path = tmp_path / "other.npz"
    path.write_bytes(SHIPPED.read_bytes())
    encoder = {"@misc": "spacy_scripts.StoryEncoder.v1", "path": str(path)}
    nlp = spacy.blank("en")
    nlp.add_pipe("participant_labeler", config=ours(encoder=encoder)[0][1])
    nlp.add_pipe("ple_extractor")
    nlp.to_disk(tmp_path / "saved")
    path.unlink()
    doc = spacy.load(tmp_path / "saved")(pipeline()(SHOUTED))
    assert str(doc._.ples[0]) == "bring(waiter, food, customer)"
    assert len(readings) == 1 and readings[0] is not load_encoder()


def test_trained_weights_are_saved_with_their_encoder_and_need_it(md, tmp_path):
    gold = md("The sommelier uncorked a Barolo.")
    gold.spans["participants"] = [Span(gold, 0, 2, "waiter"), Span(gold, 3, 5, "drink")]
    nlp = spacy.blank("en")
    labeler = nlp.add_pipe("participant_labeler", config={"script": "restaurant"})
    labeler.initialize(lambda: [Example(md(gold.text), gold)])
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("participant_labeler").encoder is not load_encoder()
    with pytest.raises(ScriptsError, match="trained with the encoder"):
        spacy.load(tmp_path, config={"components.participant_labeler.method": "fast"})


def test_the_methods_without_the_encoder_never_import_its_runtime():
    code = (
        "import sys, spacy; nlp = spacy.blank('en')\n"
        "nlp.add_pipe('participant_labeler', config={'method': 'fast'})\n"
        "nlp.add_pipe('ple_extractor'); nlp(''); assert 'onnxruntime' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
