"""Script knowledge for spaCy: participants, events, event prediction and frames."""

from . import interrupts
from .errors import ScriptsError

__version__ = "0.1.0"
__all__ = ["ScriptsError"]

interrupts.exit_quietly_if_command()

from . import extensions  # noqa: E402 (it imports spaCy, which takes a second)

extensions.register()
