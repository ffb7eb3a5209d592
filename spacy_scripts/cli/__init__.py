"""The `spacy-scripts` command: a thin shell over `spacy_scripts.api`."""

import gc
import io
import sys

from .. import interrupts
from .commands import app

# The new objects after which Python collects cycles. At its own 700, that is a tenth of a command's
# time. Set by judgement.
_YOUNG_OBJECTS = 20_000


def main() -> None:
    """Run the command line, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = sys.argv[1:]
    if sys.platform == "win32" and arguments[:1] != ["predict"]:
        # There, `spacy project` passes on the quotes around a path, which no path can hold.
        arguments = [argument.strip('"') for argument in arguments]
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        app(arguments, prog_name="spacy-scripts")
    except KeyboardInterrupt:
        sys.exit(interrupts.INTERRUPTED)
    finally:
        gc.freeze()  # Python would search all that is loaded for cycles as it exits.
