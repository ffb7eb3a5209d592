"""Finding and reading script files."""

import re
from pathlib import Path

from srsly.ruamel_yaml import YAML
from srsly.ruamel_yaml.constructor import DuplicateKeyError
from srsly.ruamel_yaml.error import YAMLError

from ..errors import ScriptsError, did_you_mean
from ..storage import DATA
from .script import Script

FOLDER = DATA / "scripts"
MAX_BYTES = 1_000_000


def bundled_scripts() -> list[str]:
    """The names of the scripts that ship."""
    return sorted(path.stem for path in FOLDER.glob("*.yml"))


def load_script(name_or_path: str | Path) -> Script:
    """A bundled script by its name, or a script file by its path."""
    bundled = bundled_scripts()
    path = FOLDER / f"{name_or_path}.yml" if name_or_path in bundled else Path(name_or_path)
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        hint = "" if path.suffix else did_you_mean(str(name_or_path), bundled) + " "
        raise ScriptsError(
            f"'{name_or_path}' is neither a bundled script nor a script file ({error.strerror}). "
            f"{hint}The bundled scripts are {', '.join(bundled)}."
        ) from error
    if len(data) > MAX_BYTES:
        raise ScriptsError(f"{path} is over 1 MB, the limit for a script file. Check the path.")
    data = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")  # as pasted from a web page
    try:
        # The base loader builds only strings, lists and mappings: it runs no code, and a word
        # such as `no` or `747` stays a word.
        contents = YAML(typ="base", pure=True).load(data)
    except (YAMLError, DuplicateKeyError, RecursionError, TypeError) as error:
        problem = re.sub(r"\s+", " ", str(error).replace('in "<byte string>", ', "at "))
        problem = problem.partition("To suppress")[0].strip()
        raise ScriptsError(
            f"{path} is not valid YAML: {problem[:400]} Save it as UTF-8, indent with spaces, "
            "and give each key once."
        ) from error
    return Script.from_dict(contents, str(path))
