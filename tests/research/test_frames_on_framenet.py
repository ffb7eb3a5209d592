"""The reader, training and the baselines on a slice of FrameNet, and a floor for what ships."""

from functools import partial
from types import SimpleNamespace

import pytest

from research.corpora import framenet
from research.frames.baselines import GildeaJurafsky, JohanssonNugues
from research.frames.scoring import evaluate
from research.frames.train_loglinear import GROUPS, train_from_scratch
from spacy_scripts.errors import ScriptsError
from spacy_scripts.evaluation.frames import Scorer, precision_recall_f1
from spacy_scripts.frames.decoding import beam_search
from spacy_scripts.frames.lexicon import Lexicon
from spacy_scripts.frames.loglinear import LogLinearParser
from spacy_scripts.frames.loglinear.arguments import span_features
from spacy_scripts.frames.loglinear.training import batches, role_examples

pytestmark = pytest.mark.nltk_data

SLICE = ["ANC__110CYL068.xml", "ANC__110CYL070.xml", "ANC__110CYL200.xml", "ANC__110CYL072.xml"]


@pytest.fixture(scope="module")
def data(md, tmp_path_factory):
    folder = tmp_path_factory.mktemp("framenet")
    docs = [(split, framenet.to_doc(md, one)) for split, one in framenet.read_documents(SLICE)]
    for name in ("train", "dev"):
        framenet.save(md.pipe(doc for split, doc in docs if doc and split == name), name, folder)
    parts = {name: list(framenet.load(name, md.vocab, folder)) for name in ("train", "dev")}
    return SimpleNamespace(**parts, shipped=LogLinearParser.shipped())


def test_the_split_names_real_documents():
    files = {about.filename for about in framenet.reader().docs_metadata()}
    splits = [framenet.SPLIT_OF_FILE.get(name) for name in files]
    assert (splits.count("dev"), splits.count("test")) == (8, 23)


def test_exemplars_that_repeat_the_full_text_are_dropped():
    exemplars = framenet.read_exemplars([])
    first, second, third = next(exemplars), next(exemplars), next(exemplars)
    repeats = [(first.ID, "Other words"), (0, second.text.upper().replace(" ,", ","))]
    assert next(framenet.read_exemplars(repeats)).ID == third.ID


def test_offsets_become_tokens(data):
    for sentence, frames in data.train:
        for found in frames:
            assert all(0 <= role.start < role.end <= len(sentence.words) for role in found.roles)
    pairs = [
        (s.tree.texts[one.target[0]].lower(), one.unit)
        for s, frames in data.train
        for one in frames
    ]
    assert sum(word[:2] == unit[:2].lower() for word, unit in pairs) > 0.9 * len(pairs)


def test_an_unconverted_corpus_says_what_to_run(tmp_path):
    with pytest.raises(ScriptsError, match="framenet-convert"):
        framenet.load_lexicon(tmp_path)


def test_the_shipped_weights_keep_their_accuracy(data):
    scores = evaluate(data.shipped, data.dev)
    assert scores["targets"]["f"] > 0.74
    assert scores["frames"]["f"] > 0.8
    assert scores["roles"]["f"] > 0.62


def test_training_on_a_slice(data):
    known = data.shipped.lexicon
    lexicon = Lexicon(known.roles, known.units, known.relations)
    scores = evaluate(train_from_scratch(lexicon, data.train[10:], data.train[:10]), data.dev)
    assert scores["targets"]["f"] > 0.6
    assert scores["frames"]["f"] > 0.6
    assert scores["roles"]["f"] > 0.35


@pytest.mark.parametrize(
    ("baseline", "describe"),
    [
        (GildeaJurafsky, GildeaJurafsky.describe),
        (JohanssonNugues, partial(span_features, groups=GROUPS)),
    ],
)
def test_a_baseline_fits_its_training_data(data, baseline, describe):
    examples = role_examples(batches(data.train), data.shipped.pruner, describe)
    tallies = [
        Scorer(data.shipped.lexicon).roles([x.gold._replace(roles=beam_search(roles))], [x.gold])
        for x, roles in zip(examples, baseline(examples)(examples), strict=True)
    ]
    assert precision_recall_f1(tallies)["f"] > 0.75
