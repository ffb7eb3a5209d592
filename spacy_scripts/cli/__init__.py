"""The `spacy-scripts` command: a thin shell over `spacy_scripts.api`."""

import io
import os
import sys


def main() -> None:
    """Run the command line, and exit with its status."""
    # Workers are processes, so threads inside each would only fight for the same cores.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    from .commands import app

    app(prog_name="spacy-scripts")
