import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_scripts import api
from spacy_scripts.cli.commands import app

ASSETS = Path(__file__).parents[2] / "assets"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(line, code=0, stdin=None):
        result = CliRunner().invoke(app, shlex.split(line), stdin, catch_exceptions=False)
        assert result.exit_code == code, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def annotated(tmp_path_factory):
    """A DocBin of 30 restaurant stories, which is two shards."""
    folder = tmp_path_factory.mktemp("annotated")
    lines = (ASSETS / "restaurant.jsonl").read_text(encoding="utf-8").splitlines()[:30]
    rows = ({"id": n, "text": json.loads(line)["text"], "stars": 5} for n, line in enumerate(lines))
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    api.extract(folder / "in.jsonl", folder / "docs.spacy", script="restaurant")
    return folder / "docs.spacy"
