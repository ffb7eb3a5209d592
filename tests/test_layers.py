"""Results must stay on their own words, however Docs are cut and joined."""

import random
from itertools import accumulate
from pathlib import Path

import pytest
import srsly
from parses import NLP, annotate, parse, ples
from spacy.tokens import Doc, DocBin

from spacy_scripts.events import chain_of, set_surprisal
from spacy_scripts.frames.views import Frame

ROOT = Path(__file__).parents[1]
SOUP = "I/PRP/nsubj/1 ate=eat/VBD/ROOT/1 soup/NN/dobj/1 I/PRP/nsubj/4 paid=pay/VBD/ROOT/4"
WINE = "I/PRP/nsubj/1 had=have/VBD/ROOT/1 wine/NN/dobj/1 I/PRP/nsubj/4 left=leave/VBD/ROOT/4"


def cut(span):
    return span.as_doc(copy_user_data=True)


def by_token(doc):
    """All that each token carries, in every layer."""
    found = [[token._.participant] for token in doc]
    for ple in doc._.ples or ():
        found[ple.token.i].append((str(ple), ple.event_type, ple.surprisal))
    for frame in doc._.frames or ():
        found[frame.target.start].append(frame.name)
    for cluster in doc._.clusters or ():
        for head in cluster.heads:
            found[head.i].append(cluster.reason)
    return found


@pytest.fixture(scope="module")
def stories(md):
    texts = [row["text"] for row in srsly.read_jsonl(ROOT / "assets/restaurant.jsonl")][:6]
    docs = list(md.pipe(texts))
    for number, doc in enumerate(docs[1:]):
        annotate(doc)
        set_surprisal(doc, [100 * number + n for n in range(len(doc._.ples))])
        doc._.frames = [Frame(f"F{number}", doc[t.i : t.i + 1], {}) for t in doc if t.i % 3 == 0]
    return docs


def test_any_cut_and_join_keeps_each_tokens_results(stories):
    rng, expected = random.Random(0), {id(doc): by_token(doc) for doc in stories}
    for _ in range(40):
        spans = []
        for doc in rng.choices(stories, k=3):
            start = rng.choice([0, rng.randrange(len(doc) - 5)])
            spans.append(doc[start : rng.randint(start + 5, len(doc))])
        wanted = [row for s in spans for row in expected[id(s.doc)][s.start : s.end]]
        joined = Doc.from_docs([cut(span) for span in spans])
        (saved,) = DocBin(docs=[joined], store_user_data=True).get_docs(joined.vocab)
        assert by_token(joined) == by_token(saved) == wanted
        ends = list(accumulate(map(len, spans)))
        assert by_token(cut(joined[ends[0] : ends[1]])) == wanted[ends[0] : ends[1]]


def test_two_stories_that_a_join_shifts_to_one_offset():
    joined = Doc.from_docs([cut(annotate(parse(SOUP))[:3]), cut(annotate(parse(WINE))[3:])])
    assert ples(joined) == ["eat(customer, food, O)", "leave(customer, O, O)"]


@pytest.mark.parametrize("parsed", [True, False])
def test_a_cut_off_sentence_does_not_label_a_sentence_that_starts_alike(parsed):
    other = parse("I/PRP/nsubj/1 paid=pay/VBD/ROOT/1 taxes/NNS/dobj/1")
    other = other if parsed else Doc(NLP.vocab, [token.text for token in other])
    joined = Doc.from_docs([cut(annotate(parse(SOUP))[:3]), other])
    assert ples(joined) == ["eat(customer, food, O)"]
    assert [token._.participant for token in joined[3:]] == [None] * 3


def test_a_story_on_both_sides_of_another():
    story = annotate(parse(f"{SOUP} We/PRP/nsubj/6 left=leave/VBD/ROOT/6"))
    middle = annotate(parse("I/PRP/nsubj/1 wept=weep/VBD/ROOT/1"))
    joined = Doc.from_docs([cut(story[:3]), middle, cut(story[5:])])
    set_surprisal(joined, [1, 2, 3])
    found = [(ple.verb, ple.surprisal) for ple in joined._.ples]
    assert found == [("eat", 1), ("weep", 2), ("leave", 3)]


def test_an_argument_that_was_cut_away_points_to_no_token():
    joined = Doc.from_docs([cut(annotate(parse(SOUP))[:2]), annotate(parse(WINE))])
    assert joined._.ples[0].mentions["dobj"] is None
    assert chain_of(joined).events[0].dobj.token == -1


def test_frames_on_docs_with_no_parse():
    docs = [NLP("We ate and then we paid"), NLP("They sang and they left early")]
    for doc in docs:
        doc._.frames = [Frame(token.text, doc[token.i : token.i + 1], {}) for token in doc]
    joined = Doc.from_docs([cut(docs[0][:2]), cut(docs[1][3:])])
    assert [frame.name for frame in joined._.frames] == joined.text.split()


def test_a_doc_of_the_first_release_can_be_cut_and_joined():
    (old,) = DocBin().from_disk(ROOT / "tests/data/format-1/docs.spacy").get_docs(NLP.vocab)
    joined = Doc.from_docs([cut(old[:3]), annotate(parse(WINE)), old])
    assert [ple.verb for ple in joined._.ples] == ["wait", "have", "leave", "wait", "weigh", "pay"]
