import errno
import gzip
import json
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import spacy
from jobs.cluster import scheduler
from spacy.tokens import Doc, DocBin

from spacy_scripts import api
from spacy_scripts.api import extraction
from spacy_scripts.corpus import rows
from spacy_scripts.errors import ScriptsError
from spacy_scripts.jobs import annotator

TEXT = "We sat down.\nThe waitress brought us some water."
TABLE = f'Id;Review;verb;note\nr1;"{TEXT}";x;=1+1\nr2;;y;\nr3;I paid the bill.;z;the café’s menu\n'


def read(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_rows_have_labels_offsets_and_the_inputs_columns(run):
    Path("in.csv").write_bytes(TABLE.encode("cp1252"))
    result = run("extract in.csv --script restaurant")
    assert result.stderr == "Found 3 events in 3 stories, none in 1 of them.\n"
    _, row, last = read(result)
    assert (row["id"], row["verb"], row["ple"]) == ("r1", "bring", "bring(waiter, drink, customer)")
    assert TEXT[row["start"] : row["end"]] == "brought"
    assert TEXT[row["dobj_start"] : row["dobj_end"]] == row["dobj_text"] == "some water"
    assert row["sentence"] == "The waitress brought us some water."
    assert (row["input_verb"], row["note"], last["note"]) == ("x", "=1+1", "the café’s menu")

    run("extract in.csv --script restaurant -o out.csv")
    table = pd.read_csv("out.csv")
    assert list(table.columns) == list(row) and list(table.verb) == ["sit", "bring", "pay"]
    assert list(table.note) == ["'=1+1", "'=1+1", "the café’s menu"]
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv"]


def test_bad_records_and_documents_are_reported_and_the_rest_is_written(run, monkeypatch):
    def event(ple, text, original=rows._event):
        return 1 / 0 if ple.verb == "explode" else original(ple, text)

    monkeypatch.setattr(rows, "_event", event)
    lines = ['{"id": "a", "text": "I paid."}', "{broken", '{"id": "b", "text": "I exploded."}']
    stdin = "\n".join([*lines, '"We left."'])
    result = run("extract - --script restaurant", code=3, stdin=stdin)
    assert [row["verb"] for row in read(result)] == ["pay", "leave"]
    assert "standard input, line 2: This is not JSON" in result.stderr
    assert "line 3 (id b): ZeroDivisionError" in result.stderr
    assert result.stderr.endswith("2 records left out, as listed above.\n")


def test_a_fault_of_every_story_is_an_error(run, annotated, monkeypatch):
    monkeypatch.setattr(rows, "_event", lambda ple, text: 1 / 0)
    (message,) = run(f"extract {annotated} -o out.csv", code=1).stderr.splitlines()
    assert "Every story" in message and "(id 0): ZeroDivisionError" in message
    assert not list(Path().iterdir())


def test_a_docbin_is_not_parsed_again_and_gives_the_same(run, annotated, monkeypatch):
    from_text = run(f"extract {annotated.with_name('in.jsonl')} -s restaurant").stdout
    monkeypatch.setattr(annotator, "_load", None)
    assert run(f"extract {annotated}").stdout == from_text
    assert run(f"extract {annotated} -s restaurant").stdout == from_text
    assert {row["script"] for row in read(run(f"extract {annotated} -s bus"))} == {"bus"}

    doc = next(DocBin().from_disk(annotated).get_docs(spacy.blank("en").vocab))
    first = json.loads(from_text.splitlines()[0])
    assert (doc.user_data["id"], str(doc._.ples[0])) == (first["id"], first["ple"])


def test_every_output_holds_the_same_events(run, annotated, monkeypatch):
    monkeypatch.setattr(extraction, "_DOCBIN_IN_FOLDER", 50_000)
    expected = run(f"extract {annotated}").stdout
    for output in "a.jsonl.gz", "a.tsv", "new/folder/":
        run(f"extract {annotated} -o {output}")
    assert gzip.decompress(Path("a.jsonl.gz").read_bytes()).decode() == expected
    assert list(pd.read_csv("a.tsv", sep="\t").ple) == list(
        pd.read_json("a.jsonl.gz", lines=True).ple
    )
    assert len(list(Path("new/folder").iterdir())) > 1
    assert run("extract new/folder").stdout == expected


def test_markup_is_read_and_offsets_point_into_the_users_text(run):
    text = "<p>We didn&#39;t pay the bill.<br /><br />The waiter brought the <b>hot</b> soup.</p>"
    Path("in.jsonl").write_text(json.dumps({"id": 2**70, "text": text}))
    paid, brought = found = read(run("extract in.jsonl -s restaurant"))
    assert (paid["ple"], paid["negated"]) == ("pay(customer, bill, O)", True)
    assert text[brought["start"] : brought["end"]] == "brought"
    assert text[brought["dobj_start"] : brought["dobj_end"]] == brought["dobj_text"]
    assert brought["dobj_text"] == "the <b>hot</b> soup"
    assert (brought["id"], brought["sentence"]) == (str(2**70), "The waiter brought the hot soup.")
    run("extract in.jsonl -s restaurant -o docs.spacy")
    assert read(run("extract docs.spacy")) == found
    assert read(run("extract docs.spacy -s restaurant --pipeline en_core_web_md")) == found


def test_a_pipeline_replaces_a_docbins_tags_lemmas_and_sentences(run, md):
    words = "I paid the bill . We left .".split()
    wrong = {"tags": ["NN"] * 8, "pos": ["NOUN"] * 8, "lemmas": ["x"] * 8, "deps": ["ROOT"] * 8}
    doc = Doc(md.vocab, words, heads=list(range(8)), morphs=["Number=Plur"] * 8, **wrong)
    doc.spans["mine"] = [doc[2:4]]
    DocBin(docs=[doc]).to_disk("old.spacy")
    run("extract old.spacy -s restaurant --pipeline en_core_web_md -o new.spacy")
    (new,) = DocBin().from_disk("new.spacy").get_docs(md.vocab)
    columns = ["TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD", "SENT_START"]
    assert new.to_array(columns).tolist() == md(Doc(md.vocab, words)).to_array(columns).tolist()
    assert new.spans["mine"][0].text == "the bill"


def test_a_private_output_stays_private(run, annotated):
    Path("out.csv").touch(0o600)
    Path("docs").mkdir(0o700)
    for output, mode in ("out.csv", 0o600), ("docs/", 0o700):
        run(f"extract {annotated} -o {output}")
        assert Path(output).stat().st_mode & 0o777 == mode


def test_a_job_runs_inside_a_worker_of_multiprocessing(annotated, tmp_path):
    with multiprocessing.Pool(1) as pool:
        found = pool.apply(
            api.extract, (annotated, tmp_path / "a.csv"), {"job": api.Job(workers=2)}
        )
    assert found.stories == 30


def test_frames(run):
    (event,) = read(run("extract - -s restaurant --frames", stdin="I paid the waiter."))
    assert event["frame"] == "Commerce_pay"
    buyer = {"role": "Buyer", "participant": "customer", "text": "I", "start": 0, "end": 1}
    assert buyer in event["roles"]
    frames = read(run("extract - --rows frames", stdin="I paid the waiter."))
    assert ("Commerce_pay", "paid", 2) in [(r["frame"], r["target"], r["start"]) for r in frames]


def test_a_pool_and_a_cluster_write_the_bytes_of_one_process(run, annotated, tmp_path):
    command = f"extract {annotated.with_name('in.jsonl')} -s restaurant"
    run(f"{command} -o one.jsonl --workers 1")
    run(f"{command} -o pool.jsonl --workers 2")
    with scheduler(tmp_path, workers=1, threads=2) as address:
        run(f"{command} -o dask.jsonl --scheduler {address}")
    assert len({Path(f"{name}.jsonl").read_bytes() for name in ("one", "pool", "dask")}) == 1


def test_a_job_resumes_only_with_the_same_script_and_model(run, annotated, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    script = "name: mine\nprotagonist: me\nparticipants: {me: {words: [guest]}}\n"
    Path("mine.yml").write_text(script)
    run(f"train {annotated} -s mine.yml --method ple_bigram -o m.npz")
    model = Path("m.npz").read_bytes()
    command = f"extract {annotated} -s mine.yml -m m.npz"
    expected = run(command).stdout
    with monkeypatch.context() as patch:
        patch.setattr(extraction, "write_pieces", lambda _, pieces, **__: full(list(pieces)))
        assert "No space left" in run(f"{command} -o out.jsonl", code=1).stderr

    Path("mine.yml").write_text(script.replace("guest", "diner"))
    run(f"train {annotated} -s mine.yml --method unigram -o m.npz")
    assert "the script and model changed" in run(f"{command} -o out.jsonl", code=1).stderr
    Path("mine.yml").write_text(script)
    Path("m.npz").write_bytes(model)
    monkeypatch.setattr(annotator.Annotate, "__call__", None)
    run(f"{command} -o out.jsonl")
    assert Path("out.jsonl").read_text(encoding="utf-8") == expected


def test_a_worker_refuses_a_script_that_differs_from_the_jobs(tmp_path):
    script = tmp_path / "mine.yml"
    script.write_text("name: mine\nparticipants: {me: {words: [guest]}}\n")
    planned = annotator.Annotator(None, str(script))
    script.write_text("name: other\nparticipants: {me: {words: [guest]}}\n")
    with pytest.raises(ScriptsError, match="worker's script differs"):
        planned.load()


def test_the_vocabulary_does_not_grow_without_bound(monkeypatch):
    monkeypatch.setattr(annotator, "_MAX_NEW_WORDS", 2000)
    blank = annotator.Annotator(None, "bath")
    for start in range(0, 10_000, 1000):
        blank.load().make_doc(" ".join(map(str, range(start, start + 1000))))
    assert len(blank.load().vocab) < 5000


def test_python_warns_of_what_is_left_out(tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n1,I paid.\n2,I sat, and ate.\n")
    with pytest.warns(api.SkippedStory, match="in.csv, line 3"):
        found = api.extract(tmp_path / "in.csv", tmp_path / "out.jsonl", script="restaurant")
    assert (found.stories, found.rows) == (1, 1)


def test_a_closed_pipe_ends_the_command_quietly(annotated):
    command = [sys.executable, "-m", "spacy_scripts", "extract", annotated]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == 0
        process.stdout.close()
        assert process.stderr.read() == b""
