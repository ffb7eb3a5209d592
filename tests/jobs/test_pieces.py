"""A long story is parsed in pieces and labelled in blocks, with the results of reading it whole."""

import json
from pathlib import Path

import pytest
from spacy.language import Language

from spacy_scripts import api
from spacy_scripts.events import chain_of
from spacy_scripts.jobs import pieces

STORIES = (Path(__file__).parents[2] / "assets" / "restaurant.jsonl").read_text("utf-8")
TEXT = "\n\n".join(json.loads(line)["text"] for line in STORIES.splitlines()[:14])
OURS = ("participant_labeler", {"script": "restaurant"}), "ple_extractor"


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE", 150)


def in_pieces(nlp, text):
    return pieces.annotate_long(nlp, nlp.make_doc(text))


def test_pieces_give_the_parse_of_the_whole(md, small_pieces):
    whole, joined = md(TEXT), in_pieces(md, TEXT)
    assert joined.text == TEXT
    assert [sentence.text for sentence in joined.sents] == [s.text for s in whole.sents]
    for attributes in ["TAG", "POS", "LEMMA", "MORPH"], ["HEAD", "DEP"], ["ENT_IOB", "ENT_TYPE"]:
        assert (whole.to_array(attributes) == joined.to_array(attributes)).all(1).mean() > 0.99


def test_pronouns_and_entities_carry_across_pieces(pipeline, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE", 12)
    monkeypatch.setattr(pieces, "MARGIN", 2)
    text = "The waitress came to our table at last. She took our order. Then she brought the soup."
    doc = in_pieces(pipeline(*OURS), text)
    (waitress,) = (cluster for cluster in doc._.clusters if cluster.participant == "waiter")
    assert [mention.text for mention in waitress.mentions] == ["The waitress", "She", "she"]


def test_a_text_with_no_full_stop_is_read_to_its_end(md, small_pieces):
    assert in_pieces(md, "soup and " * 400).has_annotation("DEP", require_complete=True)


@Language.component("test_whole_doc")
def note_the_whole(doc):
    doc.user_data["seen"] = len(doc), len(doc.tensor), doc.has_annotation("DEP")
    return doc


def test_another_component_reads_the_whole_parsed_doc(pipeline, small_pieces):
    doc = in_pieces(pipeline("test_whole_doc"), TEXT)
    assert doc.user_data["seen"] == (len(doc), len(doc), True)


def test_blocks_and_states_on_disk_change_no_event(pipeline, monkeypatch):
    nlp = pipeline(*OURS)
    expected = chain_of(nlp(TEXT))
    monkeypatch.setattr("spacy_scripts.analysis.story_encoder._WINDOWS", 2)
    monkeypatch.setattr("spacy_scripts.participants.learned.classifier._BLOCK", 7)
    assert chain_of(nlp(TEXT)) == expected


def test_a_long_story_keeps_its_offsets_and_its_place_among_short_ones():
    texts = ["We paid the bill.", TEXT.replace("\n\n", "<br />") * 2, "We ordered soup."]
    rows = list(api.extract(texts, script="restaurant", job=api.Job(labeller="fast")))
    assert [row["id"] for row in rows] == sorted(row["id"] for row in rows)
    assert {row["id"] for row in rows} == {0, 1, 2}
    assert rows[-2]["start"] > len(texts[1]) - 200
    for row in rows:
        word = texts[row["id"]][row["start"] : row["end"]]
        assert word.strip() == word and word in row["sentence"]
