import random

import pytest
from parses import NLP, annotate, parse, ples
from spacy.tokens import Doc, DocBin

from spacy_scripts.events import chain_of

BROUGHT = (
    "The/DT/det/1 waitress/NN/nsubj/2 brought=bring/VBD/ROOT/2 us/PRP/dative/2 hot/JJ/amod/5 "
    "dogs=dog/NNS/dobj/2"
)
PAID = "I/PRP/nsubj/1 paid=pay/VBD/ROOT/1 bills=bill/NNS/dobj/1"
WORDS = (
    """I we you he she it they this one there who that waiter soup glass of to by and " ' “ ”
Mia Bill said bring is had not _ - 🍜 é ß ٣ hot dog""".split()
    + ["\n", " ", "\u200b"]
)
POS = "NOUN PROPN PRON VERB AUX ADP PUNCT NUM ADJ DET X".split()
DEPS = """nsubj nsubjpass dobj dative prep pobj agent conj cc xcomp ccomp advcl relcl acl pcomp aux
auxpass mark neg prt poss appos attr compound amod det obj obl nmod case flat cop dep""".split()


def random_doc(rng):
    size = rng.randint(1, 25)
    order = rng.sample(range(size), size)
    heads = [0] * size
    for place, word in enumerate(order):
        heads[word] = rng.choice(order[:place]) if place and rng.random() < 0.9 else word
    words = rng.choices(WORDS, k=size)
    deps = ["ROOT" if head == word else rng.choice(DEPS) for word, head in enumerate(heads)]
    spaces, pos = rng.choices([True, False], k=size), rng.choices(POS, k=size)
    return Doc(NLP.vocab, words, spaces, lemmas=words, pos=pos, heads=heads, deps=deps)


@pytest.mark.parametrize(
    ("script", "method"), [("restaurant", "wordnet"), ("bus", "best"), ("auto", "best")]
)
def test_any_tree_gives_results_in_range_that_survive_a_round_trip(script, method):
    rng = random.Random(0)
    docs = [annotate(random_doc(rng), script, method) for _ in range(400)]
    saved = DocBin(docs=docs, store_user_data=True).to_bytes()
    for doc, copy in zip(docs, DocBin().from_bytes(saved).get_docs(NLP.vocab), strict=True):
        heads = [head for cluster in doc._.clusters for head in cluster.heads]
        assert len(heads) == len({head.i for head in heads})
        for cluster in doc._.clusters:
            for span, head in zip(cluster.mentions, cluster.heads, strict=True):
                assert span.start <= head.i < span.end
                assert head._.participant == cluster.participant
        assert [str(event) for event in chain_of(doc).ples] == ples(doc)
        if method != "best":  # The encoder has lemmas of its own.
            mended = {"said": "say", "had": "have", "is": "be", "'": "be"}
            for ple in doc._.ples:
                lemma = ple.token.lemma_.lower()
                assert ple.verb.rpartition("-")[2] in (lemma, mended.get(lemma))
        assert chain_of(copy) == chain_of(doc)
    assert any(chain_of(doc).events for doc in docs)


@pytest.mark.parametrize("method", ["wordnet", "best"])
def test_thousands_of_conjuncts(method):
    soups = " ".join(f"soup/NN/conj/{n}" for n in range(2, 3002))
    doc = parse(f"I/PRP/nsubj/1 ate=eat/VBD/ROOT/1 soup/NN/dobj/1 {soups}")
    assert ples(annotate(doc, method=method)) == ["eat(customer, food, O)"]


def test_a_very_deep_tree():
    wants = " ".join(f"want/VB/xcomp/{n}" for n in range(1, 3001))
    doc = annotate(parse(f"I/PRP/nsubj/1 want/VB/ROOT/1 {wants}"))
    assert ples(doc) == ["want(customer, O, O)"] * 3001


def test_merging_tokens_keeps_the_offsets_true():
    doc = annotate(parse(BROUGHT))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[4:6])
    (ple,) = doc._.ples
    assert (ple.token.text, ple.mentions["dobj"].text) == ("brought", "hot dogs")
    assert [token._.participant for token in doc] == ["waiter", None, "customer", "food"]


def test_joined_docs_keep_every_part():
    joined = Doc.from_docs([annotate(parse(BROUGHT)), annotate(parse(PAID))])
    assert ples(joined) == ["bring(waiter, food, customer)", "pay(customer, bill, O)"]
    assert [ple.token.text for ple in joined._.ples] == ["brought", "paid"]
    assert (joined[-1]._.participant, joined._.script) == ("bill", "restaurant")
    assert ples(annotate(joined.copy())) == ples(joined)


def test_a_cut_doc_keeps_only_its_own_events():
    joined = annotate(Doc.from_docs([parse(BROUGHT), parse(PAID)]))
    assert joined[6:].as_doc()._.ples is None
    for span, verb in ((joined[:6], "brought"), (joined[6:], "paid")):
        assert [ple.token.text for ple in span.as_doc(copy_user_data=True)._.ples] == [verb]
