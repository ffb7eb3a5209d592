import pytest
from parses import parse

from spacy_scripts.analysis import Analysis
from spacy_scripts.frames.prepositions import is_bare_preposition
from spacy_scripts.frames.types import Role

PAID_FOR = "It/PRP/nsubjpass/2 was=be/VBD/auxpass/2 paid/VBN/ROOT/2 for/{}/2"
SAT_ON = "a/DT/det/1 chair/NN/ROOT/1 I/PRP/nsubj/3 sat/VBD/relcl/1 on/IN/prep/3"
CAME_OUT_OF = "a/DT/det/1 box/NN/ROOT/1 it/PRP/nsubj/3 came/VBD/relcl/1 out/IN/prep/3 of/IN/prep/4"


@pytest.mark.parametrize(
    ("spec", "start", "end", "is_bare"),
    [
        (PAID_FOR.format("IN/prep"), 3, 4, True),
        (PAID_FOR.format("RP/prt"), 3, 4, True),
        (PAID_FOR.format("IN/prep"), 0, 1, False),
        (SAT_ON, 4, 5, True),
        (CAME_OUT_OF, 4, 6, True),
        ("It/PRP/nsubjpass/2 was=be/VBD/auxpass/2 slept/VBN/ROOT/2 in/IN/prep/2", 3, 4, True),
        ("What/WP/pobj/4 did/VBD/aux/3 he/PRP/nsubj/3 talk/VB/ROOT/3 about/IN/prep/3", 4, 5, True),
        ("nice/JJ/ROOT/0 to/TO/aux/2 sit/VB/xcomp/0 in/IN/prep/2", 3, 4, True),
        ("We/PRP/nsubj/1 walked/VBD/ROOT/1 in/IN/prep/1", 2, 3, False),
        ("We/PRP/nsubj/2 had/VBD/aux/2 walked/VBN/ROOT/2 in/IN/prep/2", 3, 4, False),
        ("a/DT/det/1 man/NN/ROOT/1 who/WP/nsubj/3 came/VBD/relcl/1 in/RP/prt/3", 4, 5, False),
        ("I/PRP/nsubj/1 paid/VBD/ROOT/1 for/IN/prep/1 it/PRP/pobj/2", 2, 4, False),
        ("I/PRP/nsubj/1 know/VBP/ROOT/1 what/WP/pobj/5 it/PRP/nsubj/4 is/VBZ/ccomp/1 for/IN/prep/4",
         2, 6, False),
    ],
)  # fmt: skip
def test_bare_prepositions(spec, start, end, is_bare):
    tree = Analysis.of(parse(spec)).tree
    assert is_bare_preposition(tree, Role("Goal", start, end), (1,)) == is_bare


def test_a_preposition_may_fill_a_role_of_its_own_frame():
    tree = Analysis.of(parse("from/IN/ROOT/0 noon/NN/pobj/0")).tree
    assert not is_bare_preposition(tree, Role("Direction", 0, 1), (0,))
