import gc
import random
import weakref

import pytest
from parses import annotate, parse, ples
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_scripts.analysis import Analysis, Tree, partitives
from spacy_scripts.analysis.splitting import split


def arcs(tree):
    return " ".join(f"{d}/{tree.texts[h]}" for d, h in zip(tree.deps, tree.heads, strict=True))


@pytest.mark.parametrize(
    ("universal", "expected"),
    [
        (
            "soup/NN/nsubj/3 was=be/VBD/cop/3 not/RB/advmod/3 hot/JJ/root/3",
            "nsubj/was ROOT/was neg/was acomp/was",
        ),
        (
            "we/PRP/nsubj/3 were=be/VBD/cop/3 at/IN/case/3 home/NN/root/3",
            "nsubj/were ROOT/were prep/were pobj/at",
        ),
        (
            "ran/VBD/root/0 out/IN/case/3 of/IN/fixed/1 soup/NN/obl/0",
            "ROOT/ran prep/ran prep/out pobj/of",
        ),
        ("Ann/NNP/nsubj/2 Lee/NNP/flat/0 left/VBD/root/2", "compound/Lee nsubj/left ROOT/left"),
        (
            "tea/NN/root/0 cake/NN/conj/0 and/CC/cc/3 jam/NN/conj/0",
            "ROOT/tea conj/tea cc/cake conj/cake",
        ),
        (
            "left/VBD/root/0 without/IN/mark/2 paying/VBG/advcl/0",
            "ROOT/left prep/left pcomp/without",
        ),
    ],
)
def test_universal_dependencies_read_as_spacys_scheme(universal, expected):
    assert arcs(Tree(parse(universal))) == expected


@pytest.mark.parametrize(
    ("token", "words"),
    [
        ("steak.it", "steak . it"),
        ("didn`t", "did n`t"),
        ("DON‘T", "DO N‘T"),
        ("pizza!👍🏿", "pizza !👍🏿"),
        ("the chef's well-done steak", "the chef 's well-done steak"),
        ("a 3.5 star hotel", "a 3.5 star hotel"),
        *((token, "") for token in ("p.m.", "ba.com", "me@home.it", "n't", "3.50", "O'Neil")),
    ],
)
def test_words_of_a_token(token, words):
    assert [token[part.start : part.end] for part in split(token)] == words.split()


def test_any_token_splits_into_words_in_order_with_one_head():
    rng = random.Random(0)
    for _ in range(2000):
        token = "".join(rng.choices(["ab", "n't", "'s", ".", " ", "!", "1", "-", "😡", "_"], k=5))
        if parts := split(token):
            assert sum(part.is_head for part in parts) == 1
            bounds = [bound for part in parts for bound in (part.start, part.end)]
            assert bounds == sorted(bounds)


@pytest.mark.parametrize("merger", ["merge_noun_chunks", "merge_entities"])
@pytest.mark.parametrize("position", [0, 1, 2])
def test_merging_tokens_changes_no_event(pipeline, merger, position):
    ours = [("participant_labeler", {"script": "restaurant"}), "ple_extractor"]
    text = (
        "The waitress brought us some water. My wife ordered the chef's famous dumplings and a "
        "glass of red wine. Chef Marco Rossi cooked them."
    )
    merged = pipeline(*ours[:position], merger, *ours[position:])(text)
    plain = pipeline(*ours)(text)
    assert len(merged) < len(plain)
    assert ples(merged)[0] == "bring(waiter, drink, customer)"
    assert ples(merged) == ples(plain)


@pytest.mark.parametrize("negation", ["n't", "n’t", "N'T"])
def test_negation_needs_no_norm(negation):
    doc = parse(f"we/PRP/nsubj/3 did=do/VBD/aux/3 {negation}/RB/advmod/3 pay/VB/root/3")
    assert [ple.negated for ple in annotate(doc)._.ples] == [True]


def test_nested_measures_take_linear_work(monkeypatch):
    steps = []
    measured = partitives._measured
    monkeypatch.setattr(partitives, "_measured", lambda *a: steps.append(1) or measured(*a))
    pieces = [f"piece/NN/pobj/{2 * n + 1} of/IN/prep/{2 * n + 2}" for n in range(1, 500)]
    start = "we/PRP/nsubj/1 ate=eat/VBD/ROOT/1 piece/NN/dobj/1 of/IN/prep/2"
    doc = annotate(parse(" ".join([start, *pieces, "cake/NN/pobj/1001"])))
    assert ples(doc) == ["eat(customer, food, O)"]
    assert len(steps) < 10 * len(doc)


def test_a_docs_analysis_is_shared_until_its_parse_changes_and_goes_with_it():
    doc = parse("we/PRP/nsubj/1 left=leave/VBD/ROOT/1")
    first = Analysis.of(doc)
    assert Analysis.of(doc) is first
    assert Analysis.of(Doc(doc.vocab).from_bytes(doc.to_bytes())) is not first
    doc[1].lemma_ = "go"
    assert Analysis.of(doc).tree.lemmas == ["we", "go"]
    latest = weakref.ref(Analysis.of(doc))
    del doc
    gc.collect()
    assert latest() is None


def test_joining_numbered_nouns_leaves_no_cycle():
    dice, words = random.Random(0), "At noon Employee # 1 and Employee # 2 fell".split()
    for _ in range(300):
        order = dice.sample(range(len(words)), len(words))
        heads = {word: dice.choice(order[: max(n, 1)]) for n, word in enumerate(order)}
        heads = [heads[word] for word in range(len(words))]
        tree = Tree(Doc(Vocab(), words, heads=heads, deps=["dep"] * len(words)))
        assert len(tree.numbers) == 2
        above = range(len(tree))
        for _ in words:
            above = [tree.heads[word] for word in above]
        assert all(tree.heads[word] == word for word in above)
