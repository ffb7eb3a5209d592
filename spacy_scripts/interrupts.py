"""Ctrl-C while the command line is still importing spaCy, before any work has begun."""

import os
import signal
import sys
from pathlib import Path
from typing import Any

INTERRUPTED = 130


def is_command() -> bool:
    """Whether this process is our own command, and not another program that imports us."""
    # While `python -m NAME` imports the package, only the interpreter's arguments hold the name.
    program = sys.orig_argv[-len(sys.argv)] if sys.argv[:1] == ["-m"] else "".join(sys.argv[:1])
    return Path(program).name in ("spacy_scripts", "spacy-scripts", "spacy-scripts.exe")


def exit_quietly() -> None:
    """Make Ctrl-C end the process at once."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _exit)


def restore() -> None:
    """Let Ctrl-C raise `KeyboardInterrupt` again, so that a job can stop in good order."""
    if signal.getsignal(signal.SIGINT) is _exit:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _exit(*_: Any) -> None:
    os._exit(INTERRUPTED)  # An exception would be swallowed or rewrapped by some imports.
