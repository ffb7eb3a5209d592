"""The order of imports, as the table in docs/architecture.md gives it."""

import ast
import re
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = "spacy_scripts"


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


FILES = {module_name(path): path for path in sorted((ROOT / PACKAGE).rglob("*.py"))}
ROWS = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)
ORDER = [name for row in ROWS for name in re.findall(r"`(\w+)(?:/|\.py)`", row)]


def imports_in(source, package):
    """The full names that source code imports, at any depth. `from a import b` gives "a.b"."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            names.update(f"{origin}.{alias.name}" for alias in node.names)
    return names


@cache
def imports_of(path):
    return imports_in(path.read_text("utf-8"), ".".join(path.relative_to(ROOT).parent.parts))


def is_within(name, package):
    return f"{name}.".startswith(f"{package}.")


def test_imports_are_found_in_functions_and_in_every_form():
    source = "import a.b\ndef f():\n    from .. import c\n    from .d import e as g"
    assert imports_in(source, "p.q") == {"a.b", "p.c", "p.q.d.e"}


def test_the_table_lists_every_part_once():
    parts = {name.split(".")[1] for name in FILES if name != PACKAGE} - {"__main__"}
    assert sorted(ORDER) == sorted(parts)


@pytest.mark.parametrize("part", ORDER)
def test_a_part_imports_only_those_before_it(part):
    later = [f"{PACKAGE}.{other}" for other in ORDER[ORDER.index(part) + 1 :]]
    for module, path in FILES.items():
        if is_within(module, f"{PACKAGE}.{part}"):
            wrong = [name for name in imports_of(path) for other in later if is_within(name, other)]
            assert not wrong, module


def test_the_package_never_imports_research():
    for path in [*FILES.values(), ROOT / "spacy_scripts_factories.py"]:
        assert not [name for name in imports_of(path) if is_within(name, "research")], path


def test_prediction_never_imports_spacy_even_through_another_part():
    # The package's own __init__ is left out, since it registers the extensions with spaCy.
    reached = [module for module in FILES if is_within(module, f"{PACKAGE}.prediction")]
    for module in reached:
        for name in imports_of(FILES[module]):
            assert not is_within(name, "spacy"), module
            ours = (other for other in FILES if other != PACKAGE and is_within(name, other))
            reached += [other for other in ours if other not in reached]
    assert f"{PACKAGE}.chains" in reached
