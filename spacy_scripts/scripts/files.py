"""Finding and reading script files."""

import re
from itertools import chain
from pathlib import Path
from typing import Any
from unicodedata import normalize

from srsly.ruamel_yaml import YAML
from srsly.ruamel_yaml.constructor import DuplicateKeyError
from srsly.ruamel_yaml.error import YAMLError
from srsly.ruamel_yaml.nodes import MappingNode, Node, ScalarNode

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
        constructor, _ = YAML(typ="base", pure=True).get_constructor_parser(data)
        root = constructor.composer.get_single_node()
        if root and _expands_past(root, MAX_BYTES):
            raise ScriptsError(
                f"{path} is over 1 MB once its aliases (*name) are written out. Use fewer of them."
            )
        contents = root and constructor.construct_document(root)
    except (YAMLError, DuplicateKeyError, RecursionError, TypeError) as error:
        cause = re.sub(r"\s+", " ", str(error).replace('in "<byte string>", ', "at "))
        cause = cause.partition("To suppress")[0].strip()
        raise ScriptsError(
            f"{path} is not valid YAML: {cause[:400]} Save it as UTF-8, indent with spaces, "
            "and give each key once."
        ) from error
    return Script.from_dict(_composed(contents), str(path))


def original_of(script: Script) -> Script | None:
    """The bundled script that this is a copy of: it has that name, and most of its participants."""
    if script.name not in bundled_scripts():
        return None
    original = load_script(script.name)
    kept = original.participants.keys() & script.participants.keys()
    is_copy = script.protagonist == original.protagonist
    return original if is_copy and 2 * len(kept) > len(original.participants) else None


def _composed(value: Any) -> Any:
    """With each accent and its letter as one character, as the stories have them."""
    if isinstance(value, dict):
        return {_composed(key): _composed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_composed, value))
    return normalize("NFC", value) if isinstance(value, str) else value


def _expands_past(root: Node, limit: int) -> bool:
    """Whether the YAML is over `limit` characters if each alias counts as what it repeats."""
    pending, size = [root], 0
    while pending and size <= limit:
        node = pending.pop()
        size += len(node.value)
        if isinstance(node, MappingNode):
            pending += chain.from_iterable(node.value)
        elif not isinstance(node, ScalarNode):
            pending += node.value
    return size > limit
