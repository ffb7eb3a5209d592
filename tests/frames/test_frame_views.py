import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_scripts.errors import ScriptsError
from spacy_scripts.frames.types import Annotation, Role
from spacy_scripts.frames.views import Frame, annotated_sentences, frames_of, set_frames

CALL = "Contacting(Communicator=Bella, Addressee=Aunt Minnie)"


@pytest.fixture
def doc():
    words = ["Hi", ".", "Bella", "called", "Aunt", "Minnie", "up"]
    doc = Doc(spacy.blank("en").vocab, words, sent_starts=[i in (0, 2) for i in range(7)])
    roles = {"Communicator": doc[2:3], "Addressee": doc[4:6]}
    set_frames(doc, [Frame("Contacting", doc[3:7], roles, 0.5, (doc[3], doc[6]))])
    return doc


def shown(doc):
    return [(str(frame), [token.text for token in frame.tokens]) for frame in frames_of(doc)]


def test_no_frames_differs_from_not_parsed():
    doc = spacy.blank("en")("Hi")
    assert frames_of(doc) is None
    set_frames(doc, [])
    assert frames_of(doc) == []


def test_frames_survive_saving(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    for copy in (*DocBin().from_bytes(data).get_docs(doc.vocab), doc.copy()):
        assert shown(copy) == [(CALL, ["called", "up"])]
        assert frames_of(copy)[0].probability == 0.5


def test_frames_survive_joining_and_merging(doc):
    assert shown(Doc.from_docs([doc, doc])) == [(CALL, ["called", "up"])] * 2
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    assert shown(doc) == [(CALL, ["called", "up"])]


def test_gold_counts_the_words_of_the_tree_and_stays_in_its_sentence():
    words = ["Hi", "\n", "Bella", "called", " ", "Aunt", "Minnie", "up"]
    doc = Doc(spacy.blank("en").vocab, words, sent_starts=[i in (0, 2) for i in range(8)])
    roles = {"Communicator": doc[2:3], "Addressee": doc[4:7], "Message": doc[0:1]}
    set_frames(doc, [Frame("Contacting", doc[3:8], roles, 0.5, (doc[3], doc[7]))])
    gold = Annotation(
        (2, 5), "Contacting", (Role("Communicator", 1, 2), Role("Addressee", 3, 5)), 0.5
    )
    found = [(sentence.words, frames) for sentence, frames in annotated_sentences(doc)]
    assert found == [(range(1), []), (range(1, 6), [gold])]


@pytest.mark.parametrize("filler", [lambda x: "Bella", lambda x: x[2:2], lambda x: x.copy()[2:3]])
def test_a_role_must_be_a_span_of_the_doc(doc, filler):
    with pytest.raises(ScriptsError, match="The Buyer of the frame Buying"):
        set_frames(doc, [Frame("Buying", doc[3:4], {"Buyer": filler(doc)})])
