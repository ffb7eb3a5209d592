import csv
import gzip
import io
import json
import os
import pickle
import random
import zlib

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_scripts.corpus import docbin, encodings, sources
from spacy_scripts.corpus.reader import Corpus
from spacy_scripts.corpus.story import MAX_CHARACTERS, Skipped, Story
from spacy_scripts.errors import ScriptsError

STORIES = [
    ("a", "We went to the café, and it cost €5."),
    ("b", 'She said "thanks"; then she left.\nWe paid.'),
    ("c", "The cat got a shot."),
]


def table(header=("id", "text", "stars"), **dialect):
    text = io.StringIO()
    rows = [header, *((*story, 4) for story in STORIES)]
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


CSV = table()
RECORDS = [{"id": id, "text": text} for id, text in STORIES]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)


def pairs(records):
    return [(record.id, record.text) for record in records]


SAME = {
    "clean.csv": CSV,
    "capitals.CSV": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "excel.csv": table(delimiter=";").encode("cp1252"),
    "excel-unicode.tsv": table(delimiter="\t").encode("utf-16"),
    "tabs.csv": table(delimiter="\t"),
    "pipes.csv": table(delimiter="|"),
    "sep-line.csv": "sep=;\n" + table(delimiter=";"),
    "header-case.csv": table((" ID", "Text ", "Stars")),
    "review.csv": table(("doc_id", "Review", "stars")),
    "unknown-name.csv": table(("id", "What happened?", "stars")),
    "title.csv": "Our stories, spring 2024\n\n" + CSV,
    "padded-title.csv": "Story;;\n;;\n" + table(("id", "what", "stars"), delimiter=";"),
    "details.csv": "Description,An export\nRows,3\n\n" + CSV,
    "groups.csv": "Story,,Rating\n" + CSV,
    "blank-rows.csv": CSV.replace("\nc,", "\n\n  \n,,\nc,") + ",,\n\n",
    "last-separator.csv": CSV.replace("4\n", "4,\n").replace("stars", "stars,"),
    "spaced.csv": CSV.replace(',"', ', "').replace("id,", "id, ").replace("c,T", "c, T"),
    "no-break.csv": CSV.replace("The cat", "The\xa0cat"),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "no-extension": CSV,
    "clean.jsonl": JSONL,
    "windows.jsonl": ("\n" + JSONL).replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell.jsonl": JSONL.encode("utf-16"),
    "joined.jsonl": b"".join(line.encode("utf-8-sig") for line in JSONL.splitlines(True)),
    "key-case.jsonl": JSONL.replace('"text"', '"Text"', 1),
    "packed.jsonl.gz": gzip.compress(JSONL.encode()),
    "json-without-extension": JSONL,
    "lines.json": JSONL,
    "array.json": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2),
    "one-to-a-line.json": "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
    "wrapped.json": json.dumps({"description": "An export", "reviews": RECORDS}, indent=2),
    "array-without-extension": json.dumps(RECORDS, indent=2),
    "survey.csv": table(("ID", "Please describe your visit.", "Rating")),
    "mac.csv": CSV.encode("mac_roman"),
    "no-mark.csv": CSV.encode("utf-16-le"),
}


@pytest.mark.parametrize("name", SAME)
def test_files_as_people_save_them(read, name):
    assert pairs(read(name, SAME[name])) == STORIES


def test_ids_and_other_columns_are_kept(read):
    rows = read(
        "a.csv", ",Ref,Text,Stars,stars\n0,007,Hi there., 4 ,5\n1,,Bye.,,\n", id_column="ref"
    )
    assert [(row.id, row.columns) for row in rows] == [
        ("007", {"column_1": "0", "Ref": "007", "Stars": "4", "stars_5": "5"}),
        ("a.csv:2", {"column_1": "1", "Ref": "", "Stars": "", "stars_5": ""}),
    ]
    (row,) = read("a.jsonl", '{"id": 0, "text": "Hi.", "tags": ["x"], "score": NaN}')
    assert (row.id, row.columns) == (0, {"tags": ["x"], "score": None})


def test_a_number_too_long_for_a_docbin_is_kept_as_text(read):
    (row,) = read("a.jsonl", json.dumps({"id": 2**64, "text": "Hi.", "n": [-(2**70), 2**64 - 1]}))
    assert (row.id, row.columns) == (str(2**64), {"n": [str(-(2**70)), 2**64 - 1]})


def test_a_value_that_looks_like_a_column_name_is_not_the_header(read):
    rows = read("a.csv", "id,kind,words\n1,review,Fine\n2,text,Good\n", text_column="words")
    assert pairs(rows) == [("1", "Fine"), ("2", "Good")]
    rows = read("a.csv", "id,kind,words\n1,review,We sat down and then we ate\n")
    assert pairs(rows) == [("1", "We sat down and then we ate")]


def test_unquoted_tables(read):
    texts = ['"Great" he said, and left.', "We sat, ate, and paid."]
    assert [row.text for row in read("one.csv", "\n".join(["text", *texts]))] == texts
    tsv = "".join(
        f"{id}\t{text}\n" for id, text in zip(["id", 1, 2], ["text", *texts], strict=True)
    )
    assert [row.text for row in read("raw.tsv", tsv)] == texts


def test_long_cells_and_late_accents(read):
    long = "We ate. " * 200_000
    rows = read("a.csv", f"id,text\n1,{long}\n2,The café’s menu.\n".encode("cp1252"))
    assert pairs(rows) == [("1", long), ("2", "The café’s menu.")]


def test_a_named_encoding(read):
    assert read("a.txt", "Café.".encode("mac_roman"), encoding="mac_roman")[0].text == "Café."


@pytest.mark.parametrize(
    ("split", "texts"),
    [
        ("files", ["A.\nB.\n \nC.\n"]),
        ("paragraphs", ["A.\nB.", "C."]),
        ("lines", ["A.", "B.", "C."]),
    ],
)
def test_text_files(read, split, texts):
    assert [row.text for row in read("a.txt", "A.\r\nB.\r\n \r\nC.\r\n", split=split)] == texts


def test_a_folder(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in "b.txt", "sub/a.txt", ".DS_Store", "~$lock.csv", "notes.docx":
        (tmp_path / name).write_text("Hi.")
    (tmp_path / "a.csv").write_text("text\nOne.\n")
    (tmp_path / "sub" / "up").symlink_to(tmp_path)
    records = list(Corpus(tmp_path))
    assert [row.id for row in records if isinstance(row, Story)] == [
        "a.csv:1",
        "b.txt",
        "sub/a.txt",
    ]
    assert [row.place for row in records if isinstance(row, Skipped)] == [
        str(tmp_path / "notes.docx")
    ]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (CSV.encode(), STORIES),
        (gzip.compress(JSONL.encode()), STORIES),
        (
            b"We came, we ate.\nWe left, at last.",
            [("stdin", "We came, we ate.\nWe left, at last.")],
        ),
    ],
)
def test_standard_input_can_be_read_twice(monkeypatch, data, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    corpus = Corpus("-")
    assert corpus.survey().records == len(expected)
    assert pairs(corpus) == expected


def some_docbin():
    docs = list(spacy.blank("en").pipe(text for _, text in STORIES))
    for doc, (id, _) in zip(docs, STORIES, strict=True):
        doc.user_data.update(id=id, columns={"stars": 4}, site="web")
    return DocBin(docs=docs, store_user_data=True).to_bytes()


def test_docbin(read):
    for name, data in ("a.spacy", some_docbin()), ("a.spacy.gz", gzip.compress(some_docbin())):
        rows = read(name, data)
        assert pairs(rows) == STORIES
        assert rows[0].columns == {"site": "web", "stars": 4} and not rows[0].parsed


@pytest.mark.parametrize("store_user_data", [True, False])
def test_a_story_of_a_docbin_has_all_its_annotation_and_no_others(read, md, store_user_data):
    docs = list(md.pipe(["We flew to Paris.", "", "The quokka slept."]))
    docs[0].spans["events"] = [docs[0].char_span(3, 7, "take_off", "Q1", span_id="first")]
    docs[0].cats["trip"] = 1.0
    stories = read("a.spacy", DocBin(docs=docs, store_user_data=store_user_data).to_bytes())
    for story, doc in zip(stories, docs, strict=True):
        (copy,) = pickle.loads(pickle.dumps(story.doc)).get_docs(spacy.blank("en").vocab)
        assert copy.to_json() == doc.to_json()
    assert "quokka" not in stories[0].doc.strings


@pytest.mark.parametrize(
    ("name", "content", "place", "cause"),
    [
        ("a.csv", 'id,text\n1,"Two\nlines."\n2,We sat, and ate.\n3,Bye.\n', "line 4", "row has 3"),
        ("a.csv", "Title\n\nid,text\n1,Hi.\nrest of a line\n3,Bye.\n", "line 5", "row has 1"),
        ("a.csv", 'id,text\n1,Hi.\n2,"He said "no" to it."\n3,Bye.\n', "line 3", "quote"),
        ("a.jsonl", '"Hi."\n\n{"text": "cut\n"Bye."\n', "line 3", "not JSON"),
        ("a.jsonl", '"Hi."\n[1]\n"Bye."\n', "line 2", "not a JSON object"),
        ("a.jsonl", '"Hi."\n{"text": null}\n"Bye."\n', "line 2", "null"),
        ("a.jsonl", '"Hi."\n{"txet": "Oh."}\n"Bye."\n', "line 2", "no 'text'"),
        ("a.jsonl", '"Hi."\n"\\ud83d"\n"Bye."\n', "line 2", "surrogate"),
        ("a.jsonl", '"Hi."\n' + "[" * 10**6 + '\n"Bye."\n', "line 2", "nested"),
        ("a.jsonl", f'"Hi."\n"{"x" * (MAX_CHARACTERS + 1)}"\n"Bye."\n', "line 2", "2,000,000"),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_record_is_named_and_its_neighbours_are_kept(read, name, content, place, cause):
    before, broken, after = read(name, content)
    assert isinstance(before, Story) and after.text == "Bye."
    assert broken.place.endswith(f"{name}, {place}") and cause in broken.cause


PROSE = "We sat down and then we ate."


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", f"id,pros,cons\n1,{PROSE},{PROSE}\n", {}, "one of: 'id', 'pros', 'cons'"),
        ("a.csv", f"comment,visit\nNone,{PROSE}\n", {}, "one of: 'comment', 'visit'"),
        ("a.csv", CSV, {"text_column": "story"}, "no column 'story'.*'id', 'text', 'stars'"),
        ("a.csv", f"1,{PROSE}\n2,{PROSE}\n", {}, "no header row"),
        ("a.csv", 'id,text\n1,Hi.\n2,"Oh.\n3,Bye.\n', {}, "line 3: a double quote"),
        ("a.csv", b"PK\x03\x04 a workbook", {}, "not plain text"),
        ("a.docx", b"PK\x03\x04", {}, "Cannot tell the format"),
        ("a.txt", bytes(range(256)), {}, "not plain text.*--encoding"),
        ("a.txt", "Café".encode("cp1252"), {"encoding": "utf-8"}, "not text in utf-8"),
        ("a.txt", "Hi.", {"encoding": "klingon"}, "no encoding"),
        ("a.txt", "Hi.", {"split": "line"}, "Did you mean 'lines'"),
        ("a.json", json.dumps(RECORDS, indent=1)[:-9], {}, "line 12: This is not JSON"),
        ("a.json", json.dumps(RECORDS[0], indent=1) * 2, {}, "Extra data.*one record on each line"),
        ("a.json", '// Ours\n[\n"Hi.",\n"Bye."\n]', {}, "line 1: This is not JSON"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-9], {}, "cut short"),
        ("a.spacy", zlib.compress(b"junk"), {}, "not a DocBin"),
    ],
)
def test_what_cannot_be_read_says_why(read, name, content, options, message):
    with pytest.raises(ScriptsError, match=message):
        read(name, content, **options)


@pytest.mark.parametrize("content", ["", "id,text\n", "id,text\n1, \n"])
def test_an_input_without_stories_is_an_error(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(ScriptsError, match="holds no story"):
        Corpus(tmp_path / "a.csv").survey()


def test_files_that_unpack_without_end_are_refused(read, monkeypatch):
    monkeypatch.setattr(encodings, "_MAX_PIECES", 100)
    endless = gzip.compress(b"x" * 2**24) * 500
    assert "2,000,000" in read("a.txt.gz", endless)[0].cause
    for name in "a.jsonl.gz", "a.csv.gz":
        with pytest.raises(ScriptsError, match=f"line 1 has over {sources.MAX_LINE:,}"):
            read(name, endless)
    monkeypatch.setattr(docbin, "MAX_BYTES", 2**20)
    with pytest.raises(ScriptsError, match="smaller DocBins"):
        read("a.spacy", zlib.compress(bytes(2**21)))


def test_the_digest_follows_the_content_and_not_the_saving(tmp_path):
    def digest(content):
        (tmp_path / "a.csv").write_bytes(content)
        return Corpus(tmp_path / "a.csv").survey().digest

    assert digest(CSV.encode()) == digest(SAME["excel.csv"])
    assert digest(CSV.encode()) != digest(CSV.replace("cat", "dog").encode())


FUZZ = int(os.environ.get("FUZZ", 100))


@pytest.mark.parametrize("separator", ",;\t")
def test_any_table_comes_back_exactly(read, separator):
    rng = random.Random(separator)
    pieces = [*",;\t|\"'\n =é猫😀\u2028\x0c", "text", "id", "We ate.", "sep="]
    for _ in range(FUZZ):
        rows = [
            (f"n{number}", "".join(rng.choices(pieces, k=rng.randrange(12))))
            for number in range(rng.randrange(1, 6))
        ]
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([("id", "text"), *rows])
        assert pairs(read("a.csv", text.getvalue())) == rows


@pytest.mark.filterwarnings("ignore:.*--encoding")
@pytest.mark.parametrize("name", [*list(SAME)[::3], "a.txt", "a.spacy", "unpacked.spacy"])
def test_any_damage_gives_records_or_a_clear_error(read, name):
    rng = random.Random(name)
    original = some_docbin() if name.endswith(".spacy") else SAME.get(name, CSV)
    original = original.encode() if isinstance(original, str) else original
    inside = name == "unpacked.spacy"
    for _ in range(FUZZ):
        data = bytearray(zlib.decompress(original) if inside else original)
        for _ in range(rng.randrange(1, 4)):
            start = rng.randrange(len(data) + 1)
            patch = rng.choice([rng.randbytes(1), rng.randbytes(3), b'"', b"\n", b",", b"\0", b""])
            data[start : start + rng.choice([0, 1, 1, 1, 40])] = patch
        try:
            records = read(name, zlib.compress(data) if inside else bytes(data))
        except ScriptsError as error:
            assert name in str(error)
        else:
            assert all(name in record.place for record in records)
            assert all(isinstance(r.text, str) for r in records if isinstance(r, Story))
