import csv
import json
from pathlib import Path

import pytest

ASSETS = Path(__file__).parents[2] / "assets"


@pytest.fixture(scope="package")
def vet(md):
    with (ASSETS / "vet.csv").open(encoding="utf-8", newline="") as file:
        return list(md.pipe((row["text"] for row in csv.DictReader(file)), disable=["ner"]))


@pytest.fixture(scope="package")
def restaurant(md):
    lines = (ASSETS / "restaurant.jsonl").read_text(encoding="utf-8").splitlines()
    return list(md.pipe((json.loads(line)["text"] for line in lines), disable=["ner"]))
