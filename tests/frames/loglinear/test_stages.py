"""The rules and the formulas of the log-linear parser, on parses built by hand."""

import random

import numpy as np
import pytest
from scipy.special import expit, softmax
from spacy.lang.en import English
from spacy.tokens import Doc

from spacy_scripts.frames.lexicon import Lexicon, Relation, RoleType
from spacy_scripts.frames.loglinear.arguments import RoleExample, RoleModel
from spacy_scripts.frames.loglinear.candidates import all_candidates
from spacy_scripts.frames.loglinear.columns import columns_of, locate, paths
from spacy_scripts.frames.loglinear.fit import FitExample, FitModel
from spacy_scripts.frames.loglinear.frames import FrameExample, FrameModel, TargetWord
from spacy_scripts.frames.loglinear.targets import Segmenter
from spacy_scripts.frames.loglinear.training import fit
from spacy_scripts.frames.loglinear.words import ONTOLOGY, noun_classes
from spacy_scripts.frames.types import Annotated, Annotation, Role
from spacy_scripts.frames.views import sentences_of

VOCAB = English().vocab
SENTIENT = RoleType(True, "Sentient")
UNITS = {
    "Contacting": ["call.v", "call up.v"],
    "Ingestion": ["eat.v", "drink.v"],
    "Motion": ["walk.v", "run.v"],
    "Food": ["ice cream.n", "ice.n"],
    "Existence": ["there be.v"],
}
LEXICON = Lexicon(
    {frame: {} for frame in UNITS}
    | {"Motion": {"Theme": RoleType()}, "Ingestion": {"Ingestor": SENTIENT}}
    | {"Contacting": {"Caller": SENTIENT}, "Existence": {"Entity": RoleType()}},
    UNITS,
    [Relation("Inheritance", "Existence", "Motion", [("Entity", "Theme")])],
)


def sentence(text):
    """From tokens such as "ate/eat/VERB/ROOT/1": word, lemma, part of speech, label and head."""
    words, lemmas, pos, deps, heads = zip(*(x.split("/") for x in text.split(" ")), strict=True)
    heads = [int(head) for head in heads]
    return sentences_of(Doc(VOCAB, list(words), lemmas=lemmas, pos=pos, deps=deps, heads=heads))[0]


CALLED_UP = "I/I/PRON/nsubj/1 called/call/VERB/ROOT/1 her/she/PRON/dobj/1 up/up/ADP/prt/1"


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        (CALLED_UP, [(1, 3)]),
        ("called/call/VERB/ROOT/0 up/up/ADP/prt/0", [(0, 1)]),
        ("ate/eat/VERB/ROOT/0 ice/ice/NOUN/compound/2 creams/cream/NOUN/dobj/0", [(0,), (1, 2)]),
        ("ice/ice/NOUN/compound/2 \n/\n/SPACE/dep/0 cream/cream/NOUN/ROOT/2", [(0, 1)]),
        ("There/there/PRON/expl/2 still/still/ADV/advmod/2 are/be/VERB/ROOT/2", [(0, 2)]),
        ("We/we/PRON/nsubj/1 gobbled/gobble/VERB/ROOT/1", [(1,)]),
        ("We/we/PRON/nsubj/1 pondered/ponder/VERB/ROOT/1", []),
    ],
)
def test_targets(text, targets):
    assert Segmenter(LEXICON, {})(sentence(text)) == targets


def test_a_word_that_is_never_marked_is_dropped():
    both = sentence("walk/walk/VERB/ROOT/0 run/run/VERB/conj/0")
    gold = [Annotated(both, [Annotation((1,), "Motion")])] * 20
    assert Segmenter.train(LEXICON, gold)(both) == [(1,)]


def test_wordnet_gives_an_unseen_word_its_frame():
    model, context = FrameModel(LEXICON, np.zeros(2**22, np.float32)), np.arange(3)
    assert model.best(TargetWord("sip.v", ()), context)[0] == "Ingestion"
    assert model.best(TargetWord("stroll.v", ()), context)[0] == "Motion"


def test_the_latent_unit_is_summed_out():
    # With no weights each unit is as likely as any other: two of Food's against one of Existence's.
    word = TargetWord("x.n", ("ice.n", "there be.v"))
    model = FrameModel(LEXICON, np.zeros(2**22, np.float32))
    frame, scores = model.best(word, np.arange(3))
    assert (frame, softmax(scores).max()) == ("Food", pytest.approx(2 / 3))
    fit(model, [FrameExample(word, np.arange(3), "Existence")] * 20)
    assert model.best(word, np.arange(3))[0] == "Existence"


def test_the_chance_that_a_frame_fits_is_learnt_by_context_and_leaves_other_frames_alone():
    word, model = TargetWord("tip.n", ("tip.n",)), FitModel(np.zeros(2**16, np.float32))
    finger, money = np.arange(20), np.arange(20, 40)
    before = model.odds(word, money, "Other")
    fit(model, [FitExample(word, finger, "Part", 0.9), FitExample(word, money, "Part", 0.2)] * 300)
    chances = [expit(model.odds(word, context, "Part")) for context in (finger, money)]
    assert chances == pytest.approx([0.9, 0.2], abs=0.03)
    assert model.odds(word, money, "Other") == before


@pytest.mark.parametrize(
    ("group", "taught", "asked"),
    [("types", "Ingestion", "Contacting"), ("relations", "Existence", "Motion")],
)
def test_roles_share_what_they_learn(group, taught, asked):
    spans, features = [(0, 1), (2, 3)], np.array([[1], [2]])
    gold = Annotation((1,), taught, (Role(*LEXICON.roles[taught], 0, 1),))
    scores = []
    for groups in ([], [group]):
        model = RoleModel(LEXICON, np.zeros(2**16, np.float32), groups)
        fit(model, [RoleExample(gold, spans, features)])
        scores.append(model.roles(asked, spans, features)[0].score)
    assert scores[1] > scores[0]


@pytest.mark.parametrize(
    ("noun", "kind"), [("waiter", "Sentient"), ("she", "Human"), ("fork", "Artifact")]
)
def test_ontology(noun, kind):
    bit = 1 << list(ONTOLOGY).index(kind)
    assert noun_classes(noun)[1] & bit
    assert not noun_classes("week")[1] & bit


def test_candidates_are_pieces_of_subtrees_without_stray_punctuation():
    words = sentence(
        "old/old/ADJ/amod/1 men/man/NOUN/ROOT/1 ,/,/PUNCT/punct/1 who/who/PRON/nsubj/4 "
        "ate/eat/VERB/relcl/1 ././PUNCT/punct/4"
    )
    batch = [sentence(CALLED_UP), words]
    [(_, spans)] = all_candidates(columns_of(batch), locate(batch, [[], [(4,)]])).by_target(1)
    assert sorted(" ".join(words.tree.texts[start:end]) for start, end in spans) == sorted(
        ["old", "men", "old men", "men , who ate", "old men , who ate", "who", "ate", "who ate"]
    )


def test_path_lengths_and_edges_on_random_trees():
    dice = random.Random(0)
    for _ in range(50):
        order = dice.sample(range(9), 9)
        heads = {token: dice.choice(order[: max(i, 1)]) for i, token in enumerate(order)}
        doc = Doc(VOCAB, ["a"] * 9, heads=[heads[i] for i in range(9)], deps=["dep"] * 9)
        columns = columns_of(sentences_of(doc))
        above = [{token.i, *(x.i for x in token.ancestors)} for token in doc]
        origins, ends = np.indices((9, 9)).reshape(2, -1)
        lengths = [min(len(above[a] ^ above[b]), 4) for a, b in zip(origins, ends, strict=True)]
        assert paths(columns, origins, ends, 3)["length"].tolist() == lengths
        assert columns["left"][:-1].tolist() == [min(x.i for x in token.subtree) for token in doc]
