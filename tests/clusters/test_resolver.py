import pytest
from parses import annotate, parse
from spacy.tokens import Span

from spacy_scripts.analysis import Analysis
from spacy_scripts.analysis.quotations import find_quotations
from spacy_scripts.analysis.tree import Tree
from spacy_scripts.clusters import resolve


def groups(doc):
    found = [[head.text for head in cluster.heads] for cluster in doc._.clusters]
    return [group for group in found if len(group) > 1]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (
            "waitress/NN/nsubj/1 met/VBD/ROOT/1 Tom/NNP/dobj/1 He/PRP/nsubj/4 left/VBD/ROOT/4 "
            "She/PRP/nsubj/6 stayed/VBD/ROOT/6",
            [["waitress", "She"], ["Tom", "He"]],
        ),
        (
            "Mia/NNP/nsubj/1 sat/VBD/ROOT/1 waitress/NN/nsubj/3 greeted/VBD/ROOT/3 her/PRP/dobj/3",
            [["Mia", "her"]],
        ),
        (
            "Mia/NNP/nsubj/1 sat/VBD/ROOT/1 waitress/NN/nsubj/3 cut/VBD/ROOT/3 herself/PRP/dobj/3",
            [["waitress", "herself"]],
        ),
        ("our/PRP$/poss/1 waiter/NN/nsubj/3 Tom/NNP/appos/1 came/VBD/ROOT/3", [["waiter", "Tom"]]),
        (
            "Tom/NNP/compound/1 Hart/NNP/nsubj/2 came/VBD/ROOT/2 Mia/NNP/compound/4 "
            "Hart/NNP/nsubj/5 came/VBD/ROOT/5 Tom/NNP/nsubj/7 left/VBD/ROOT/7",
            [["Hart", "Tom"]],
        ),
        (
            "a/DT/det/1 waiter/NN/nsubj/2 came/VBD/ROOT/2 the/DT/det/4 waiter/NN/nsubj/5 "
            "left/VBD/ROOT/5",
            [["waiter", "waiter"]],
        ),
        (
            "beagle/NN/nsubj/2 Biscuit/NNP/appos/0 limped/VBD/ROOT/2 vet/NN/nsubj/4 "
            "weighed/VBD/ROOT/4 him/PRP/dobj/4",
            [["beagle", "Biscuit", "him"]],
        ),
    ],
    ids=[
        "gender",
        "not its own subject",
        "reflexive",
        "apposition",
        "names",
        "repeated noun",
        "pet",
    ],
)
def test_links(spec, expected):
    assert groups(annotate(parse(spec))) == expected


@pytest.mark.parametrize("marks", ['""', "“”", "‘’"])
def test_i_and_you_in_a_quotation_are_speaker_and_addressee(marks):
    doc = parse(
        f"We/PRP/nsubj/1 sat/VBD/ROOT/1 {marks[0]}~/``/punct/4 I/PRP/nsubj/4 like/VBP/ccomp/7 "
        f"you~/PRP/dobj/4 {marks[1]}/''/punct/7 said=say/VBD/ROOT/7 waiters=waiter/NNS/nsubj/7"
    )
    assert groups(annotate(doc)) == [["We", "you"], ["I", "waiters"]]


@pytest.mark.parametrize(
    "spec",
    [
        "12~/CD/nummod/2 \"/''/punct/2 pizza/NN/ROOT/2 I/PRP/nsubj/4 ate/VBD/ROOT/4",
        '"~/``/punct/2 I/PRP/nsubj/2 ate/VBD/ROOT/2',
        "cooks~/NNS/poss/2 '/POS/case/0 and/CC/ROOT/2 waiters~/NNS/poss/2 '/POS/case/3",
    ],
    ids=["inches", "never closed", "possessives"],
)
def test_a_stray_mark_quotes_nothing(spec):
    assert find_quotations(Tree(parse(spec))) == []


@pytest.mark.parametrize("method", ["wordnet", "best"])
def test_given_chains_are_kept_apart_and_completed(method):
    doc = parse(
        "waiter/NN/nsubj/1 met/VBD/ROOT/1 waiter/NN/dobj/1 it/PRP/nsubj/4 saw/VBD/ROOT/4 "
        "me/PRP/dobj/4 I/PRP/nsubj/7 left/VBD/ROOT/7"
    )
    doc.spans["coref_clusters_1"] = [Span(doc, 0, 1), Span(doc, 3, 4)]
    doc.spans["coref_clusters_2"] = [Span(doc, 2, 3)]
    assert groups(annotate(doc, method=method)) == [["waiter", "it"], ["me", "I"]]
    assert doc[3]._.participant == "waiter"


def test_they_who_refuse_are_no_things():
    spec = (
        "The/DT/det/1 plates=plate/NNS/nsubj/2 came=come/VBD/ROOT/2 and/CC/cc/2 "
        "they/PRP/nsubj/5 {}/VBD/conj/2"
    )
    assert groups(annotate(parse(spec.format("broke=break")))) == [["plates", "they"]]
    assert groups(annotate(parse(spec.format("refused=refuse")))) == []


def test_a_text_is_resolved_again_only_for_a_vocabulary_that_changes_its_mentions():
    analysis = Analysis(parse("vet/NN/compound/1 tech/NN/nsubj/2 left/VBD/ROOT/2"))
    plain = resolve(analysis)
    assert resolve(analysis, None, {"dog_bowl"}) is plain
    for vocabulary, terms in ({"vet_tech"}, ["vet_tech"]), (set(), ["vet", "tech"]):
        entities = resolve(analysis, None, vocabulary)
        assert [m.term for entity in entities for m in entity.mentions] == terms
