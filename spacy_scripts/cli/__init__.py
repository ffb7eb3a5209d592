"""The `spacy-scripts` command: a thin shell over `spacy_scripts.api`."""

import io
import sys

from .commands import app


def main() -> None:
    """Run the command line, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    app(prog_name="spacy-scripts")
