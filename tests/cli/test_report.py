"""`report` and the exports, from an analyst's files and objects."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from spacy_scripts import api
from spacy_scripts.scripts import load_script

XES = "{http://www.xes-standard.org/}"


def test_the_tables_and_the_page_agree_with_extract(run, annotated):
    run(f"report {annotated} --tables out")
    run(f"extract {annotated} --rows all -o rows.jsonl")
    rows = pd.read_json("rows.jsonl", lines=True)
    steps, page = pd.read_csv("out/steps.csv"), Path("report.html").read_text(encoding="utf-8")
    assert set(steps.step) == set(rows.event_type.dropna()) - {"other"} | set(
        steps.step[steps.happened == 0]
    )
    for step in steps.itertuples():
        own = rows[rows.event_type == step.step]
        happened, failed, wanted = (
            set(own.id[own.status.isin(statuses)])
            for statuses in (["happened"], ["negated", "failed"], ["wanted"])
        )
        assert (step.happened, step.failed) == (len(happened), len(failed - happened))
        assert step.wanted == len(wanted - failed - happened)
        assert step.missing == 30 - len(happened | failed | wanted)
        assert step.share == pytest.approx(len(happened) / 30)
        row = page.split(f'<th scope="row">{step.step.replace("_", " ")}</th>')[1]
        assert row.split("</span></button>")[0].endswith(f">{step.happened}")
    taking_part = {
        (label, row.id)
        for row in rows[rows.happened].itertuples()
        for label in (row.subj, row.dobj, row.iobj, *(p["participant"] for p in row.preps))
        if isinstance(label, str)
    }
    counts = pd.Series([label for label, _ in taking_part]).value_counts().to_dict()
    assert pd.read_csv("out/participants.csv").set_index("participant").stories.to_dict() == counts
    assert sorted(pd.read_csv("out/stories.csv").unusual_rank) == list(range(1, 31))
    assert not Path("out/differences.csv").exists()


@pytest.mark.parametrize("script", ["restaurant", "auto"])
@pytest.mark.parametrize("keep", [False, True])
def test_extract_and_the_report_set_aside_the_same_boilerplate(run, script, keep):
    dishes = ["soup", "steak", "salad", "pasta"]
    stories = [f"Manager replied | The waiter brought the {dish} and the menu." for dish in dishes]
    pd.DataFrame({"text": stories}).to_csv("in.csv", index=False)
    options = f"in.csv -s {script} {'--keep-boilerplate' * keep}"
    extracted = run(f"extract {options} --rows all")
    verbs = [json.loads(line)["verb"] for line in extracted.stdout.splitlines()]
    assert (verbs.count("reply"), len(set(verbs))) == (4 * keep, 1 + keep)
    assert ("100% of the stories: 'Manager replied |'" in extracted.stderr) != keep
    run(f"report {options} --tables .")
    assert ("manager" in set(pd.read_csv("participants.csv").participant)) == keep


def test_with_no_script_one_is_induced_and_no_file_is_replaced(run, annotated):
    stories = pd.read_json(annotated.with_name("in.jsonl"), lines=True)[:16]
    stories.assign(stars=[1, 5] * 8).to_excel("meals.xlsx", index=False)
    Path("page.yml").write_text("mine")
    assert "page-2.yml" in run("report meals.xlsx --by Stars -o page.html --tables .").stderr
    assert Path("page.yml").read_text() == "mine"
    assert set(pd.read_csv("steps.csv").step) == set(load_script("page-2.yml").steps)
    induced = pd.read_csv("stories.csv")
    run("report meals.xlsx --by Stars -s page-2.yml -o page.html --tables .")
    assert pd.read_csv("stories.csv").steps.equals(induced.steps)
    assert "item" in pd.read_csv("differences.csv").columns


def test_a_dataframe_gives_rows_that_join_to_it():
    texts = ["The soup was cold.", None, "We paid the bill."]
    table = pd.DataFrame({"review": texts, "stars": [1, 2, 5]}, index=[10, 20, 30])
    rows = api.extract(table, script="restaurant", rows="all").to_pandas()
    assert rows[["id", "verb", "stars"]].values.tolist() == [[10, "cold", 1], [30, "pay", 5]]
    assert api.report(table, script="restaurant").stories.to_pandas().id.tolist() == [10, 30]


def test_parquet_has_the_rows_of_json_lines_with_their_types(run, annotated):
    run(f"extract {annotated} --rows all -o rows.parquet")
    expected = list(map(json.loads, run(f"extract {annotated} --rows all").stdout.splitlines()))
    table = pytest.importorskip("pyarrow.parquet").read_table("rows.parquet")
    assert table.to_pylist() == expected
    assert {str(table.schema.field(name).type) for name in ("id", "stars", "iobj_end")} == {"int64"}


def test_the_event_log_has_the_reports_steps_for_each_story(run, annotated):
    run(f"extract {annotated} -o log.xes")

    def name(element):
        return element.find(f"{XES}string[@key='concept:name']").get("value")

    traces = ElementTree.parse("log.xes").findall(f"{XES}trace")
    logged = {name(trace): " → ".join(map(name, trace.findall(f"{XES}event"))) for trace in traces}
    assert logged == {str(row.id): row.steps for row in api.report(annotated).stories if row.steps}
    assert traces[0].find(f"{XES}int[@key='stars']").get("value") == "5"
