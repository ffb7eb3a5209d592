from math import log

import pytest
import spacy
from spacy.tokens import Doc

from spacy_scripts.frames.encoder.priors import Priors
from spacy_scripts.frames.lexicon import Lexicon
from spacy_scripts.frames.types import Annotated, Annotation
from spacy_scripts.frames.views import sentences_of

UNITS = {
    "Contacting": ["call.v", "call up.v"],
    "Naming": ["call.v"],
    "Sounds": ["call.n"],
    "Separating": ["split.v"],
}
LEXICON = Lexicon({frame: {} for frame in UNITS}, UNITS)
VOCAB = spacy.blank("en").vocab
DOC = Doc(
    VOCAB,
    ["I", "called", "\n", "her", "up", "."],
    lemmas=["I", "call", "\n", "she", "up", "."],
    pos=["PRON", "VERB", "SPACE", "PRON", "ADP", "PUNCT"],
    heads=[1] * 6,
    deps=["nsubj", "ROOT", "dep", "dobj", "prt", "punct"],
)
(CALLED_UP,) = sentences_of(DOC)
TREE = CALLED_UP.tree
GOLD = Annotation((1,), "Contacting", unit="call.v")


def test_candidates_are_words_and_units_even_when_separated():
    assert Priors.count(LEXICON, []).candidates(CALLED_UP) == [(0,), (1,), (1, 3), (2,), (3,)]


def test_frames_rank_by_count_and_then_by_part_of_speech():
    priors = Priors.count(LEXICON, [Annotated(CALLED_UP, [GOLD])]).of_frames(TREE, (1,))
    assert priors["Contacting"] > priors["Naming"] > priors["Sounds"]
    assert "Separating" not in priors


def test_a_training_sentence_does_not_see_its_own_answer():
    unseen, once = Priors.count(LEXICON, []), Priors.count(LEXICON, [Annotated(CALLED_UP, [GOLD])])
    assert once.of_frames(TREE, (1,), GOLD) == unseen.of_frames(TREE, (1,))
    assert (once.of_targets(TREE, [(1,)], {(1,)}) == unseen.of_targets(TREE, [(1,)])).all()
    assert once.of_targets(TREE, [(1,)])[0, 0] == pytest.approx(log(3))


def test_a_verb_that_the_tagger_took_for_a_noun_keeps_its_frames():
    ((tree, _),) = sentences_of(Doc(VOCAB, ["splitting"], lemmas=["splitting"], pos=["NOUN"]))
    assert list(Priors.count(LEXICON, []).of_frames(tree, (0,))) == ["Separating"]
