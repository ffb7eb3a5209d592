import io
import json
import os

import pandas as pd
import pytest

from spacy_scripts.corpus.reader import Corpus
from spacy_scripts.corpus.writers import Table, check_output, output_format
from spacy_scripts.errors import ScriptsError

ROWS = [{"a": 'Café, "so"\n\tgood\u2028', "b": 1}, {"a": "猫", "b": 2, "c": {"x": [1]}}]


def written(format, rows):
    table = Table(format, ["a", "b", "c"])
    return table.header() + b"".join(table.encode([row]) for row in rows)


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
def test_tables_load_into_pandas(format, separator):
    frame = pd.read_csv(io.BytesIO(written(format, ROWS)), sep=separator)
    assert list(frame.a) == [row["a"] for row in ROWS] and list(frame.b) == [1, 2]
    assert json.loads(frame.c[1]) == {"x": [1]}


def test_jsonl_has_one_line_for_each_row_and_every_column():
    lines = written("jsonl", ROWS).decode().splitlines()
    assert [json.loads(line) for line in lines] == [{**ROWS[0], "c": None}, ROWS[1]]


@pytest.mark.parametrize("cell", ["=1+1", " =A1", "+A1", "-2+3", "@SUM(A1)", "\tx"])
def test_a_formula_stays_text(cell):
    assert Table("csv", [cell]).header().decode("utf-8-sig") == f"'{cell}\r\n"
    assert json.loads(written("jsonl", [{"a": cell}]))["a"] == cell


@pytest.mark.parametrize("cell", ["-5", "+1.5e-3", -5, "a=b"])
def test_numbers_are_left_alone(cell):
    assert Table("csv", ["a"]).encode([{"a": cell}]).decode() == f"{cell}\r\n"


def test_the_name_gives_the_format():
    names = ["a.JSONL", "a.csv.gz", "a.spacy", "a/"]
    assert list(map(output_format, names)) == ["jsonl", "csv", "docbin", "docbins"]
    with pytest.raises(ScriptsError, match=".jsonl, .csv"):
        output_format("a.xlsx")


def test_no_input_is_overwritten(tmp_path):
    folder, script = tmp_path / "in", tmp_path / "script.yml"
    folder.mkdir()
    for path in folder / "a.csv", script:
        path.touch()
    (tmp_path / "soft.csv").symlink_to(folder / "a.csv")
    os.link(folder / "a.csv", tmp_path / "hard.csv")
    for source in folder, folder / "a.csv":
        for name in "in/a.csv", "in/../in/a.csv", "soft.csv", "hard.csv", "script.yml":
            with pytest.raises(ScriptsError, match="would change"):
                check_output(tmp_path / name, Corpus(source), script)
        check_output(tmp_path / "new.csv", Corpus(source), script, "restaurant", None)
    with pytest.raises(ScriptsError, match="would change"):
        check_output(folder / "new.csv", Corpus(folder))


def test_only_a_file_or_an_empty_folder_is_replaced(tmp_path):
    (tmp_path / "a.csv").touch()
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ScriptsError, match="a device"):
        check_output(tmp_path / "pipe", Corpus(tmp_path / "a.csv"))
    with pytest.raises(ScriptsError, match="not an empty folder"):
        check_output(f"{tmp_path}/", Corpus(tmp_path / "a.csv"))
