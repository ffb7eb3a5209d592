import json
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import srsly

from spacy_scripts.prediction import methods

ROOT = Path(__file__).parents[1]
CONFIG = srsly.read_yaml(ROOT / "project.yml")


@pytest.fixture
def project(tmp_path):
    """A copy of the project, in a folder with a space in its name."""
    folder = tmp_path / "my project"
    for name in ("assets", "spacy_scripts"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "project.yml", folder)
    return folder


def run(project, name, *options):
    command = [sys.executable, "-m", "spacy", "project", "run", name, project, *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    return done.returncode, done.stdout + done.stderr


def test_all(project):
    status, output = run(project, "all")
    assert status == 0, output
    scores = json.loads((project / "metrics/cloze.json").read_text(encoding="utf-8"))["cloze"]
    assert scores["ple_bigram"]["stories"] == 100
    assert scores["ple_bigram"]["r@10"] > scores["unigram"]["r@10"] > 0
    assert "PLE bigram" in (project / "metrics/cloze.md").read_text(encoding="utf-8")
    assert methods.load(project / "training/predictor.npz").rank([], participant="waiter")


def test_own_texts_and_script_with_spaces(project, tmp_path):
    texts, script = tmp_path / "Zoë's stories", tmp_path / "my script.yml"
    texts.mkdir()
    (texts / "one.txt").write_text("The vet examined my poodle.")
    script.write_text("name: visit\nparticipants:\n  pet: {synsets: [dog.n.01]}\n")
    status, output = run(project, "annotate", "--vars.texts", texts, "--vars.script", script)
    assert status == 0, output
    assert "1 event in 1 story" in output


def test_missing_inscript_says_where_to_get_it(project):
    status, output = run(project, "inscript", "--vars.inscript", "not here")
    assert status != 0
    assert "'not here'" in output and "uni-saarland.de" in output
    assert "Traceback" not in output


@pytest.mark.parametrize("command", CONFIG["commands"], ids=lambda command: command["name"])
def test_commands_name_what_exists(command, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    assert command["help"]
    for line in command["script"]:
        python, flag, module, *_ = shlex.split(line)
        assert (python, flag) == ("python", "-m")
        assert find_spec(module)
    for path in command.get("deps", []) + command.get("outputs", []):
        if path.startswith(("spacy_scripts", "assets")):
            assert (ROOT / path).exists(), path


def test_docs_name_commands_that_exist():
    names = {command["name"] for command in CONFIG["commands"]} | set(CONFIG["workflows"])
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        named = re.findall(r"project\s+run\s+([a-z][\w-]*)", page.read_text(encoding="utf-8"))
        assert set(named) <= names, page
