"""The real coreferee, with weights trained here on chains that the built-in resolver labelled."""

import sys
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin

from research.coreference.coreferee_train import PACKAGE, train_coreferee
from spacy_scripts import ScriptsError
from spacy_scripts.analysis import Analysis
from spacy_scripts.clusters import Resolver

CORPUS = Path(__file__).parents[2] / "assets" / "restaurant.jsonl"
STORIES = [row["text"] for row in srsly.read_jsonl(CORPUS)]
TEXT = "The waitress brought the salmon. She smiled, and I ate it. I paid the bill."
OURS = [("participant_labeler", {"script": "restaurant"}), "ple_extractor"]


@pytest.fixture(scope="module")
def nlp(md, pipeline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    texts = []
    for doc in md.pipe(STORIES[:25]):
        analysis = Analysis(doc)
        tree, entities = analysis.tree, Resolver.shipped()(analysis)
        texts.append((doc, [[tree.tokens[m.head] for m in one.mentions] for one in entities]))
    train_coreferee(md, texts, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield pipeline("coreferee", *OURS)
    for name in [name for name in sys.modules if name.startswith(PACKAGE)]:
        del sys.modules[name]


def results(doc):
    clusters = [([head.i for head in one.heads], one.participant) for one in doc._.clusters]
    return clusters, [str(ple) for ple in doc._.ples]


def chains(doc):
    return [[m.root_index for m in chain if len(m) == 1] for chain in doc._.coref_chains]


def test_chains_are_completed(nlp):
    doc = nlp(TEXT)
    found = [[doc[i].text for i in chain] for chain in chains(doc)]
    assert found == [["waitress", "She"], ["salmon", "it"]]
    assert [([head.text for head in one.heads], one.participant) for one in doc._.clusters] == [
        (["waitress", "She"], "waiter"),
        (["salmon", "it"], "food"),
        (["I", "I"], "customer"),
        (["bill"], "bill"),
    ]
    assert "eat(customer, food, O)" in results(doc)[1]


def test_chains_are_the_base(nlp):
    """No chain is ever split, even where the built-in resolver alone would split it."""

    def split(wanted, doc):
        clusters = [set(heads) for heads, _ in results(doc)[0]]
        return [chain for chain in wanted if chain and not any(set(chain) <= c for c in clusters)]

    overruled = 0
    for doc in nlp.pipe(STORIES[25:37]):
        assert split(chains(doc), doc) == []
        overruled += len(split(chains(doc), nlp(doc.text, disable=["coreferee"])))
    assert overruled


def test_conjoined_antecedent(nlp):
    doc = nlp("The waiter and the manager came over. They apologised.")
    assert len(doc._.coref_chains[0][0]) == 2
    assert (doc[1]._.participant, doc[4]._.participant) == ("waiter", "manager")


def test_round_trips(nlp):
    doc, vocab = nlp(TEXT), spacy.blank("en").vocab
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    for copy in (
        *DocBin().from_bytes(saved).get_docs(vocab),
        Doc(vocab).from_bytes(doc.to_bytes()),
    ):
        assert results(copy) == results(doc)
        assert chains(copy) == chains(doc)
        for name in ("participant_labeler", "ple_extractor"):
            nlp.get_pipe(name)(copy)
        assert results(copy) == results(doc)


def test_two_processes(nlp):
    texts = [TEXT, "", *STORIES[50:54]]
    shared = nlp.pipe(texts, n_process=2, batch_size=2)
    assert [results(doc) for doc in shared] == [results(nlp(text)) for text in texts]


def test_official_weights_are_never_overwritten(md, tmp_path):
    (tmp_path / f"{PACKAGE}-1.5.0.dist-info").mkdir()
    with pytest.raises(ScriptsError, match="official weights"):
        train_coreferee(md, [], tmp_path)
