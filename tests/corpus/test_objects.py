"""Lists, DataFrames, Parquet and Excel."""

import sys
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from spacy_scripts import ScriptsError
from spacy_scripts.corpus.reader import Corpus
from spacy_scripts.corpus.story import Skipped

TEXT = 'We ordered soup; it was "cold", so\nwe left the place.'


def stories(*given, **options):
    return [record[:3] for record in Corpus(*given, **options)]


def workbook(path, **sheets):
    book = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series])
def test_strings_are_numbered_from_0(kind):
    assert stories(kind(["We ate.", "We paid."])) == [(0, "We ate.", {}), (1, "We paid.", {})]


def test_what_is_no_story_is_named():
    assert isinstance(list(Corpus(["We ate.", 3]))[1], Skipped)
    with pytest.raises(ScriptsError, match="list of strings"):
        Corpus({"text": "We ate."})


def test_a_dataframe_and_its_parquet_give_plain_values(tmp_path):
    days = pd.to_datetime(["2024-03-01", None])
    table = pd.DataFrame({"ID": [7, 8], "what": [TEXT, None], "stars": [4.5, None], "day": days})
    table.index = ["a", "b"]
    table.to_parquet(tmp_path / "a.parquet")
    expected = [
        (7, TEXT, {"stars": 4.5, "day": "2024-03-01T00:00:00"}),
        (8, "", {"stars": None, "day": None}),
    ]
    assert stories(table) == stories(tmp_path / "a.parquet") == expected


def test_parquet_without_pyarrow_names_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ScriptsError, match=r"spacy-scripts\[tables\]"):
        read("a.parquet", b"PAR1")


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
def test_a_damaged_file_is_named(read, name):
    with pytest.raises(ScriptsError, match=f"{name} is not .* damaged"):
        read(name, b"PK\x03\x04")


def test_the_sheet_with_stories_is_read_below_its_title(tmp_path):
    rows = [["Export"], [], ["id", "what", "day"], [7, TEXT, datetime(2024, 3, 1)], [8, TEXT]]
    path = workbook(tmp_path / "a.xlsx", Notes=[["Made in May"]], Data=rows)
    assert stories(path) == [("7", TEXT, {"day": "2024-03-01"}), ("8", TEXT, {"day": ""})]


def test_of_two_sheets_with_stories_one_must_be_named(tmp_path):
    path = workbook(tmp_path / "a.xlsx", May=[["text"], [TEXT]], June=[["text"], [TEXT * 2]])
    with pytest.raises(ScriptsError, match="--sheet one of: 'May', 'June'"):
        stories(path)
    assert stories(path, sheet="june") == [("a.xlsx:1", TEXT * 2, {})]


def test_a_column_that_is_far_longer_than_the_others_holds_the_stories():
    assert stories([{"title": TEXT, "summary": TEXT * 9}])[0][1] == TEXT * 9
    with pytest.raises(ScriptsError, match="--text-column"):
        stories([{"good": TEXT, "bad": TEXT * 2}])
