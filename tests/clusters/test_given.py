import pytest
from parses import annotate, parse
from spacy.tokens import Doc

from spacy_scripts import ScriptsError

# The waiter and my wife talked. He smiled. They left.
TALK = (
    "The/DT/det/1 waiter/NN/nsubj/5 and/CC/cc/1 my/PRP$/poss/4 wife/NN/conj/1 talked/VBD/ROOT/5 "
    "He/PRP/nsubj/7 smiled/VBD/ROOT/7 They/PRP/nsubj/9 left/VBD/ROOT/9"
)


def groups(doc):
    found = [[head.text for head in cluster.heads] for cluster in doc._.clusters]
    return [group for group in found if len(group) > 1]


@pytest.fixture
def fastcoref():
    Doc.set_extension("coref_clusters", default=None)
    yield
    Doc.remove_extension("coref_clusters")


@pytest.fixture(params=["spans", "fastcoref"])
def give(request, fastcoref):
    """Puts chains of token ranges on a Doc."""

    def give(doc, *chains):
        chains = [[doc[start:end] for start, end in chain] for chain in chains]
        if request.param == "spans":
            doc.spans.update({f"coref_clusters_{n}": chain for n, chain in enumerate(chains, 1)})
        else:
            doc._.coref_clusters = [
                [(s.start_char, s.end_char) for s in c] + [None] for c in chains
            ]
        return doc

    return give


@pytest.mark.parametrize("method", ["wordnet", "best"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_conjoined_mention_is_not_its_first_conjunct(give, method, order):
    chains = [[(0, 2), (6, 7)], [(0, 5), (8, 9)]][::order]
    doc = annotate(give(parse(TALK), *chains), method=method)
    assert groups(doc) == [["waiter", "He"]]
    assert doc[6]._.participant == "waiter"


def test_a_group_has_the_label_that_its_members_share(give):
    spec = (
        "waiter/NN/nsubj/3 and/CC/cc/0 waitress/NN/conj/0 brought/VBD/ROOT/3 "
        "plates=plate/NNS/dobj/3 We/PRP/nsubj/6 thanked/VBD/ROOT/6 them/PRP/dobj/6"
    )
    doc = annotate(give(parse(spec), [(0, 3), (7, 8)]))
    assert groups(doc) == [] and doc[7]._.participant_reason.rule == "group"
    assert doc[7]._.participant == "waiter"


def test_the_we_of_a_conjoined_mention_is_still_the_narrator(give):
    spec = (
        "Tom/NNP/nsubj/3 and/CC/cc/0 I/PRP/conj/0 sat/VBD/ROOT/3 We/PRP/nsubj/5 ate/VBD/ROOT/5 "
        "We/PRP/nsubj/7 paid/VBD/ROOT/7"
    )
    doc = annotate(give(parse(spec), [(0, 3), (4, 5)]))
    assert groups(doc) == [["We", "We"]] and doc[4]._.participant == "customer"


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[3:5])
    return doc


def test_chains_hold_on_merged_tokens(give):
    doc = give(merged(parse(TALK)), [(0, 1), (4, 5)], [(2, 3), (6, 7)])
    assert groups(annotate(doc)) == [["The waiter", "He"], ["my wife", "They"]]


def test_spans_that_a_merge_has_broken_are_refused():
    doc = parse(TALK)
    doc.spans["coref_clusters_1"] = [doc[3:5], doc[8:9]]
    with pytest.raises(ScriptsError, match="coref_clusters_1.*Merge tokens before"):
        annotate(merged(doc))


def test_another_packages_clusters_are_not_read_as_offsets(fastcoref):
    doc = parse(TALK)
    for clusters in [[[0, 1], [6, 6]]], [[doc[0:2], doc[6:7]]]:
        doc._.coref_clusters = clusters
        with pytest.raises(ScriptsError, match="coref_clusters_1"):
            annotate(doc)
