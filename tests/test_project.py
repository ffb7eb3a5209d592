import ast
import json
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec, resolve_name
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
    for name in ("assets", "research", "spacy_scripts"):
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
    assert "Skipping" in run(project, "train")[1]
    with (project / "spacy_scripts/chains.py").open("a") as code:
        code.write("# changed\n")
    for name in ("train", "cloze-evaluate"):
        assert "Running command" in run(project, name, "--dry")[1]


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
        if path.startswith(("spacy_scripts", "research", "assets")):
            assert (ROOT / path).exists(), path


def imported_files(module):
    """The project's files that a module imports, directly or not, with its own."""
    files, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        file = ROOT / f"{name.replace('.', '/')}.py"
        if file.exists() and file not in files:
            files.add(file)
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom):
                    relative = "." * node.level + (node.module or "")
                    source = resolve_name(relative, name.rpartition(".")[0])
                    waiting += [source, *(f"{source}.{alias.name}" for alias in node.names)]
    return files


@pytest.mark.parametrize(
    "command",
    [command for command in CONFIG["commands"] if "outputs" in command],
    ids=lambda command: command["name"],
)
def test_a_command_that_can_be_skipped_depends_on_its_code(command):
    deps = [ROOT / path for path in command["deps"]]
    for line in command["script"]:
        module = shlex.split(line)[2]
        files = imported_files(module) or {ROOT / module}
        # These two decide how a failure is told and how a file is put in place, not what it holds.
        files -= {ROOT / "spacy_scripts/errors.py", ROOT / "spacy_scripts/storage.py"}
        assert not [file for file in files if not any(map(file.is_relative_to, deps))]


@pytest.mark.parametrize("name", ["loglinear-train", "loglinear-ablations", "encoder-train"])
def test_a_command_that_learns_from_exemplars_prepares_them(name):
    scripts = {command["name"]: command["script"] for command in CONFIG["commands"]}
    assert scripts[name][0] == "python -m spacy project run framenet-exemplars"


def test_docs_name_commands_that_exist():
    names = {command["name"] for command in CONFIG["commands"]} | set(CONFIG["workflows"])
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        named = re.findall(r"project\s+run\s+([a-z][\w-]*)", page.read_text(encoding="utf-8"))
        assert set(named) <= names, page
