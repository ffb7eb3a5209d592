import pickle

import pytest
import spacy
from parses import parse
from spacy.training import Example
from spacy.util import ignore_error

from spacy_scripts.analysis import Analysis
from spacy_scripts.errors import ScriptsError
from spacy_scripts.frames.loglinear import train
from spacy_scripts.frames.views import Frame

BELLA = "Bella called Aunt Minnie to make a request."
TEXTS = [BELLA, "", " \n", "?!", "I called her up.\n\nWe ate  the\n cake 😀 and paid the bill."]


def shown(doc):
    return [str(frame) for frame in doc._.frames]


@pytest.fixture(scope="module")
def nlp(pipeline):
    return pipeline(("frame_parser", {"method": "loglinear"}))


def test_the_example_of_the_slides(nlp):
    frames = {frame.name: frame for frame in nlp(BELLA)._.frames}
    contacting = frames["Contacting"]
    assert (contacting.target.text, frames["Request"].target.text) == ("called", "request")
    assert contacting.roles["Communicator"].text == "Bella"
    assert contacting.roles["Addressee"].text == "Aunt Minnie"
    assert 0 < contacting.probability < 1


def test_a_separated_unit(nlp):
    [frame] = nlp("I called her up.")._.frames
    assert str(frame) == "Contacting(Communicator=I, Addressee=her)"
    assert [token.text for token in frame.tokens] == ["called", "up"]


def test_a_verb_that_framenet_lacks(nlp):
    doc = nlp("She guttled the soup.")
    assert not nlp.get_pipe("frame_parser").parser.lexicon.units_for(Analysis.of(doc).tree, (1,))
    assert shown(doc)[0] == "Ingestion(Ingestor=She, Ingestibles=the soup)"


def test_a_batch_gives_what_single_texts_give(nlp):
    alone = [shown(nlp(text)) for text in TEXTS]
    assert [bool(frames) for frames in alone] == [True, False, False, False, True]
    assert [shown(doc) for doc in nlp.pipe(TEXTS)] == alone
    assert [shown(doc) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=2)] == alone


def test_a_very_long_sentence_is_read_to_its_end(nlp):
    doc = nlp("We bought " + ", ".join(["red apples"] * 150))
    assert doc._.frames[-1].target.end == len(doc)


@pytest.fixture(scope="module", params=["loglinear", "best"])
def component(request):
    return spacy.blank("en").add_pipe("frame_parser", config={"method": request.param})


@pytest.mark.parametrize(
    ("english", "universal", "expected"),
    [
        (
            "She/PRP/nsubj/1 bought=buy/VBD/ROOT/1 a/DT/det/3 bicycle/NN/dobj/1 "
            "from/IN/prep/1 her/PRP$/poss/6 cousin/NN/pobj/4",
            "She/PRP/nsubj/1 bought=buy/VBD/root/1 a/DT/det/3 bicycle/NN/obj/1 "
            "from/IN/case/6 her/PRP$/nmod:poss/6 cousin/NN/obl/1",
            "Commerce_buy(Buyer=She, Goods=a bicycle, Seller=from her cousin)",
        ),
        (
            "The/DT/det/1 cake/NN/nsubjpass/3 was=be/VBD/auxpass/3 eaten=eat/VBN/ROOT/3 "
            "by/IN/agent/3 the/DT/det/6 dog/NN/pobj/4",
            "The/DT/det/1 cake/NN/nsubj:pass/3 was=be/VBD/aux:pass/3 eaten=eat/VBN/root/3 "
            "by/IN/case/6 the/DT/det/6 dog/NN/obl:agent/3",
            "Ingestion(Ingestibles=The cake, Ingestor=by the dog)",
        ),
    ],
)
def test_universal_dependencies_give_the_same_frames(component, english, universal, expected):
    one, other = component(parse(english)), component(parse(universal))
    assert expected in shown(other)
    assert shown(other) == shown(one)
    assert [x.probability for x in other._.frames] == [x.probability for x in one._.frames]


def by_target(doc):
    return {frame.target.text: frame for frame in doc._.frames}


@pytest.mark.parametrize(
    ("text", "word", "frame"),
    [
        (BELLA, "called", "Contacting"),
        ("My aunt took a bus to the coast.", "took", "Ride_vehicle"),
        ("We left a big tip.", "tip", None),
        ("I gave the waiter a big tip.", "tip", None),
        ("The tip of the pencil broke.", "tip", "Part_orientational"),
        ("The waiter finally brought the bill.", "bill", None),
        ("The service was excellent.", "service", None),
        ("An electrician repaired the oven.", "repaired", None),
        ("Both men were treated for burns.", "burns", None),
    ],
)
def test_everyday_senses_get_their_frame_or_none(component, md, text, word, frame):
    found = by_target(component(md(text))).get(word)
    assert (found and found.name) == frame


@pytest.mark.parametrize(
    ("text", "target", "frame"),
    [
        ("He gave it up.", "gave it up", "Surrendering_possession"),
        ("They put the fire out.", "put the fire out", "Putting_out_fire"),
        ("We turned down the offer.", "turned down", "Respond_to_proposal"),
    ],
)
def test_a_verb_and_its_particle_are_one_target(component, md, text, target, frame):
    assert by_target(component(md(text)))[target].name == frame


@pytest.mark.parametrize(
    ("text", "verb", "role", "filler"),
    [
        ("The meal was paid for.", "paid", "Goods", "The meal"),
        ("The tickets were paid for in cash.", "paid", "Goods", "The tickets"),
        ("I was shouted at.", "shouted", "Addressee", "I"),
        ("Ten pounds were paid for the meal.", "paid", "Money", "Ten pounds"),
    ],
)
def test_a_stranded_prepositions_role_goes_to_its_object(component, md, text, verb, role, filler):
    assert by_target(component(md(text)))[verb].roles[role].text == filler


def test_a_word_of_one_frame_is_not_certain_of_it(component, md):
    assert 0.5 < by_target(component(md("The tip of the pencil broke.")))["tip"].probability < 1


@pytest.mark.parametrize(
    "text",
    ["The meal was paid for.", "Who did you give the book to?", "That is the man I spoke with."],
)
def test_a_stranded_preposition_is_no_role(component, md, text):
    doc = component(md(text))
    fillers = [span.text for frame in doc._.frames for span in frame.roles.values()]
    assert fillers and doc[-2].text not in fillers


def test_whitespace_and_earlier_sentences_do_not_shift_spans(component, md):
    doc = component(md("Hello there.\n\nThe woman \n bought   a car."))
    assert "Commerce_buy(Buyer=The woman, Goods=a car)" in shown(doc)


def test_only_the_failing_doc_goes_to_the_error_handler(md):
    nlp, failed = spacy.blank("en", vocab=md.vocab), []
    nlp.add_pipe("frame_parser", config={"method": "loglinear"})
    docs = [md(BELLA), nlp.make_doc("Not parsed."), md("I called her up.")]
    with pytest.raises(ScriptsError, match="dependency parse"):
        list(nlp.pipe(docs))
    nlp.set_error_handler(lambda name, _, some, error: failed.append((name, list(some))))
    assert [bool(doc._.frames) for doc in nlp.pipe(docs)] == [True, True]
    assert failed == [("frame_parser", [docs[1]])]
    nlp.set_error_handler(ignore_error)
    assert nlp(docs[1])._.frames is None


def test_the_component_pickles(nlp, md):
    copy = pickle.loads(pickle.dumps(nlp.get_pipe("frame_parser")))
    assert shown(copy(md(BELLA))) == shown(nlp(BELLA))


def test_evaluate(nlp):
    gold = nlp.make_doc("I called her up.")
    roles = {"Communicator": gold[0:1], "Medium": gold[2:3]}
    gold._.frames = [Frame("Contacting", gold[1:4], roles, tokens=(gold[1], gold[3]))]
    scores = nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])
    assert (scores["frames_f"], scores["frame_structures_p"]) == (1, pytest.approx(2 / 3))
    assert nlp.evaluate([Example.from_dict(nlp.make_doc(BELLA), {})])["frames_f"] is None


def test_bad_settings_and_input(nlp, md, tmp_path):
    def parse_with(**config):
        return spacy.blank("en").add_pipe("frame_parser", config=config)(md(BELLA))

    with pytest.raises(ScriptsError, match="Did you mean 'loglinear'"):
        parse_with(method="log-linear")
    with pytest.raises(ScriptsError, match="dependency parse"):
        nlp(BELLA, disable=["parser"])
    path = tmp_path / "frames.npz"
    with pytest.raises(ScriptsError, match="Cannot read"):
        parse_with(method="loglinear", weights=str(path))
    path.write_text("Not weights")
    with pytest.raises(ScriptsError, match="damaged"):
        parse_with(method="loglinear", weights=str(path))


@pytest.fixture(scope="module")
def own_docs(md):
    docs = list(md.pipe(["Anna deployed the server.", "We deployed a patch.", "He tested my app."]))
    for doc, name in zip(docs, ["Release", "Release", "Check"], strict=True):
        doc._.frames = [Frame(name, doc[1:2], {"Engineer": doc[0:1], "Software": doc[2:4]})]
    return docs


def test_own_frames_are_saved_with_the_pipeline(own_docs, tmp_path):
    weights = tmp_path / "own.npz"
    train(own_docs).to_disk(weights)
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("frame_parser", config={"method": "loglinear", "weights": str(weights)})
    nlp.to_disk(tmp_path / "pipeline")
    weights.unlink()
    doc = spacy.load(tmp_path / "pipeline")("The team deployed a new website. I ate.")
    assert shown(doc) == ["Release(Engineer=The team, Software=a new website)"]


def test_own_frames_can_join_framenets(own_docs, md, nlp):
    component = spacy.blank("en").add_pipe("frame_parser")
    component.parser = train(own_docs, base=nlp.get_pipe("frame_parser").parser)
    doc = component(md("They tested the database. I ate."))
    assert shown(doc) == ["Check(Engineer=They, Software=the database)", "Ingestion(Ingestor=I)"]


def test_training_needs_gold_frames(md):
    doc = md(BELLA)
    with pytest.raises(ScriptsError, match="Doc 0 has no gold frames"):
        train([doc])
    doc._.frames = []
    with pytest.raises(ScriptsError, match="no frames to learn from"):
        train([doc])
