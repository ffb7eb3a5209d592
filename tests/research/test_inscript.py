import zipfile

import pytest
from parses import parse

from research.corpora.gold import align
from research.corpora.inscript import Label, read_inscript, split_of
from spacy_scripts import ScriptsError

SENTENCES = ["Tom and I sat", "The bus driver waved", "We thanked him"]
TOKENS = "".join(
    f'<token content="{word}" id="{s}-{t}"/>'
    for s, sentence in enumerate(SENTENCES, 1)
    for t, word in enumerate(sentence.split(), 1)
)
STORY = f"""<story><text><content>Not the tokens.</content><sentences>{TOKENS}</sentences></text>
<annotations><participants>
<label from="1-1" id="11" name="NPart"/><label from="1-3" id="12" name="ScrPart_passenger"/>
<label from="2-1" to="2-3" id="13" name="ScrPart_driver"/>
<label from="2-2" id="14" name="ScrPart_bus"/><label from="3-1" id="15" name="ScrPart_passenger"/>
<label from="3-3" id="16" name="ScrPart_driver"/>
</participants><events>
<label from="1-4" id="21" name="ScrEv_sit"/><label from="2-4" id="22" name="RelNScrEv"/>
</events><chains>
<chain name="driver" elements="16 13"/><chain name="Group 1" elements="11 12 15"/>
<chain name="goup" elements="12 15"/>
</chains></annotations></story>"""
PARSE = (
    "Tom/NNP/nsubj/3 and/CC/cc/0 I/PRP/conj/0 sat/VBD/ROOT/3 The/DT/det/6 bus/NN/compound/6 "
    "driver/NN/nsubj/7 waved/VBD/ROOT/7 We/PRP/nsubj/9 thanked/VBD/ROOT/9 him/PRP/dobj/9"
)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bus").mkdir()
    for name in "bus_011.xml", "bus_005.xml", "schema.xml":
        (tmp_path / "bus" / name).write_text(STORY)
    return tmp_path


def test_spans_are_inclusive_and_groups_are_not_identity(folder):
    first, story = read_inscript(folder)
    assert (first.id, first.scenario, first.split, story.split) == ("bus_005", "bus", "test", "dev")
    assert story.words == " ".join(SENTENCES).split()
    assert [n for n, starts in enumerate(story.sentence_starts) if starts] == [0, 4, 8]
    assert story.participants[0] == Label(0, 1, None)
    assert story.participants[2:4] == [Label(4, 7, "driver"), Label(5, 6, "bus")]
    assert story.events == [Label(3, 4, "sit"), Label(7, 8, None)]
    assert story.chains == [[2, 5]]


def test_labels_move_to_head_tokens(folder):
    story = align(read_inscript(folder)[0], parse(PARSE))
    labels = {2: "passenger", 5: "bus", 6: "driver", 8: "passenger", 10: "driver"}
    assert story.participants == {0: None, **labels}
    assert story.events == {3: "sit", 7: None}
    assert story.clusters == [[0], [2], [5], [6, 10], [8]]


def test_a_zip_reads_as_its_folder(folder):
    with zipfile.ZipFile(folder / "corpus.zip", "w") as archive:
        for path in folder.rglob("*.xml"):
            archive.write(path, f"InScript/{path.name}")
    assert read_inscript(folder / "corpus.zip") == read_inscript(folder)


def test_the_split_goes_by_the_number_in_the_name():
    splits = [split_of(number) for number in range(1, 22)]
    assert [n for n, split in enumerate(splits, 1) if split == "test"] == [5, 10, 15, 20]
    assert [n for n, split in enumerate(splits, 1) if split == "dev"] == [1, 11, 21]
    assert splits.count("train") == 14


@pytest.mark.parametrize("text", [STORY[:200], STORY.replace('from="1-4"', 'from="9-9"')])
def test_a_damaged_story_is_named(folder, text):
    (folder / "bus" / "bus_011.xml").write_text(text)
    with pytest.raises(ScriptsError, match="bus_011.xml is not an InScript story"):
        read_inscript(folder)


def test_an_empty_folder_says_where_the_corpus_is(tmp_path):
    with pytest.raises(ScriptsError, match="Download the corpus"):
        read_inscript(tmp_path)
