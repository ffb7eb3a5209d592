import json

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_scripts.frames.lexicon import Lexicon, Relation, RoleType, keys_of, words_of
from spacy_scripts.frames.types import Annotated, Annotation, Role
from spacy_scripts.frames.views import sentences_of

LEXICON = Lexicon(
    {"Contacting": {"Time": RoleType(False, "Time")}, "Visiting": {}, "Locale": {}},
    {"Contacting": ["call.v", "call up.v"], "Visiting": ["call.n"], "Locale": ["laboratory.n"]},
    [Relation("Using", "Contacting", "Visiting", [["Time", "Time"]])],
)
DOC = Doc(
    Vocab(),
    ["Called", "Laboratories", "up", "labs"],
    lemmas=["call", "Laboratories", "up", "lab"],
    tags=["VBD", "NNPS", "RP", "NNS"],
    pos=["VERB", "PROPN", "ADP", "NOUN"],
)
(SENTENCE,) = sentences_of(DOC)


@pytest.mark.parametrize(
    ("unit", "words"),
    [("call up.v", "call up"), ("can't [modal].v", "ca n't"), ("A-bomb.n", "a - bomb")],
)
def test_words_of(unit, words):
    assert words_of(unit) == words


@pytest.mark.parametrize(
    ("target", "frames"),
    [((0,), ["Contacting", "Visiting"]), ((0, 2), ["Contacting"]), ((1,), ["Locale"]), ((3,), [])],
)
def test_the_frames_of_a_target(target, frames):
    assert LEXICON.frames_with(LEXICON.units_for(SENTENCE.tree, target)) == frames


def test_including_adds_frames_and_spellings_to_a_copy():
    own = Annotation((0,), "Summoning", (Role("Called", 1, 2),))
    spelt = Annotation((3,), "Locale", unit="laboratory.n")
    more = LEXICON.including([Annotated(SENTENCE, [own, spelt])])
    assert more.units["Summoning"] == ["call.v"]
    assert more.roles["Summoning"] == {"Called": RoleType()}
    assert more.frames_with(more.units_for(SENTENCE.tree, (3,))) == ["Locale"]
    assert "Summoning" not in LEXICON.roles


def test_a_possessive_is_no_form_of_be():
    doc = Doc(Vocab(), ["'s", "'s"], lemmas=["'s", "'s"], pos=["AUX", "PART"])
    ((tree, words),) = sentences_of(doc)
    assert [keys_of(tree, (word,))[0] for word in words] == ["be", "'s"]


def test_json_round_trip():
    assert Lexicon.from_json(json.loads(json.dumps(LEXICON.to_json()))) == LEXICON
