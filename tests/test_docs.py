"""Every example of the README and the manual runs, in order, in a folder with the assets."""

import re
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_scripts.cli.commands import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|sh|yaml)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    """Python blocks, our own commands, and files: YAML whose first line is `# name.yml`."""
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield "python", code
        elif language == "yaml" and re.match(r"# \w+\.yml\n", code):
            yield "file", code
        elif language == "sh":
            lines = code.replace("\\\n", " ").splitlines()
            yield from (("command", line) for line in lines if line.startswith("spacy-scripts"))


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for kind, code in examples(page):
        if kind == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif kind == "file":
            Path(code.split()[1]).write_text(code, encoding="utf-8")
        else:
            arguments = shlex.split(code, comments=True)[1:]
            done = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert done.exit_code == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_named_source_files_and_modules_exist(page):
    text = page.read_text(encoding="utf-8")
    paths = re.findall(r"`([\w.]+/[\w./]*\.py)`", text)
    paths += re.findall(
        r"(?<![\w./-])(?:research|spacy_scripts|tests|assets|\.ci)/[\w./-]*\w", text
    )
    for path in paths:
        assert (ROOT / path).exists() or (ROOT / "spacy_scripts" / path).exists(), path
    for module in re.findall(r"python -m ((?:research|spacy_scripts)[\w.]*\w)", text):
        assert find_spec(module), module
    for target in re.findall(r"(?:^|`)make ([a-z-]+)", text, re.MULTILINE):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text(encoding="utf-8"), target
