import pickle
import random
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
from spacy.tokens import Doc

from spacy_scripts.encoder.model import threads
from spacy_scripts.errors import ScriptsError
from spacy_scripts.frames.decoding import parse
from spacy_scripts.frames.encoder.inputs import WINDOW
from spacy_scripts.frames.encoder.parser import EncoderParser
from spacy_scripts.frames.views import sentences_of

TEXTS = [
    "Bella called Aunt Minnie to make a request.",
    "The customer paid the waiter twenty dollars.",
    "The manager sold the farmer thirty chairs.",
    "My neighbour bought a bicycle from her cousin.",
    "We left.",
    "After the storm had destroyed the bridge, the army built a new one in three days.",
]


@pytest.fixture(scope="module")
def parser():
    return EncoderParser.shipped()


@pytest.fixture(scope="module")
def sentences(md):
    return [sentence for doc in md.pipe(TEXTS) for sentence in sentences_of(doc)]


def roles_by_frame(parser, sentence):
    (frames,) = parse(parser, [sentence])
    return {
        one.frame: {
            role.name: " ".join(sentence.tree.texts[role.start : role.end]) for role in one.roles
        }
        for one in frames
    }


def test_the_same_word_gets_the_frame_that_its_context_calls_for(parser, md):
    assert "Departing" in roles_by_frame(parser, *sentences_of(md("We left the city at dawn.")))
    assert "Departing" not in roles_by_frame(
        parser, *sentences_of(md("The storm left them homeless."))
    )


def test_roles_are_found(parser, sentences):
    assert roles_by_frame(parser, sentences[3])["Commerce_buy"] == {
        "Buyer": "My neighbour",
        "Goods": "a bicycle",
        "Seller": "from her cousin",
    }


def test_a_target_that_the_lexicon_lacks_gets_a_frame(parser, md):
    (sentence,) = sentences_of(md("The hungry boys snarfed their dinner."))
    assert not parser.priors.of_frames(sentence.tree, (3,))
    [[found]] = parser.prepare([sentence]).frames([[(3,)]])
    assert found.frame in parser.lexicon.roles
    assert 0 < found.probability < 1


def test_results_are_identical_in_any_batch_and_on_any_threads(parser, sentences, monkeypatch):
    windows = parser.prepare(sentences).windows
    assert len({len(window.inputs.pieces) for (window,) in windows}) < len(windows)
    alone = [parse(parser, [sentence])[0] for sentence in sentences]
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    order = random.Random(0).choices(range(len(sentences)), k=40)
    assert parse(parser, [sentences[i] for i in order]) == [alone[i] for i in order]


def test_a_sentence_far_longer_than_the_window_is_read_to_its_end(parser, md):
    clause = ["the", "woman", "bought", "a", "red", "car", ";"]
    words = clause * 90
    doc = md(Doc(md.vocab, words, sent_starts=[i == 0 for i in range(len(words))]))
    assert len(doc) > max(512, WINDOW) and len(list(doc.sents)) == 1
    (frames,) = parse(parser, sentences_of(doc))
    buying = [one for one in frames if one.frame == "Commerce_buy"]
    assert [one.target for one in buying] == [(i,) for i in range(2, len(doc), len(clause))]
    assert ("Buyer", len(doc) - 7, len(doc) - 5) in [role[:3] for role in buying[-1].roles]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "?!",
        "Go",
        "\u200b \x00 🙂",
        "[SEP] [PAD] left",
        "He ate " + "zq-" * 99 + "zq" * 400,
    ],
)
def test_odd_text(parser, md, text):
    sentences = sentences_of(md(text))
    for (_, words), frames in zip(sentences, parse(parser, sentences), strict=True):
        roles = [role for one in frames for role in one.roles]
        assert all(words.start <= role.start < role.end <= words.stop for role in roles)


def test_a_used_parser_survives_pickling(parser, sentences):
    assert parse(parser, sentences) == parse(pickle.loads(pickle.dumps(parser)), sentences)


def test_damaged_weights_are_refused():
    with pytest.raises(ScriptsError, match="cut short"):
        EncoderParser.load(EncoderParser.SHIPPED.read_bytes()[:1000])


def test_the_weights_are_small_enough_to_ship():
    assert EncoderParser.SHIPPED.stat().st_size <= 40_000_000


def test_a_worker_uses_one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    with ProcessPoolExecutor(1) as pool:
        assert (threads(), pool.submit(threads).result()) == (3, 1)


def test_parsing_needs_no_training_package_and_training_names_its_extra():
    code = (
        "import sys; sys.modules.update(torch=None, transformers=None, onnx=None)\n"
        "import spacy; from spacy_scripts.frames.encoder import EncoderParser\n"
        "from spacy_scripts.frames.views import sentences_of\n"
        "sentences = sentences_of(spacy.blank('en')('They bought it'))\n"
        "assert EncoderParser.shipped().prepare(sentences).targets()\n"
        "import spacy_scripts.frames.encoder.training"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "spacy-scripts[train]" in result.stderr.splitlines()[-1]
