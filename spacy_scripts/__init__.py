"""Script knowledge for spaCy: participants, events, event prediction and frames."""

from . import interrupts
from .errors import ScriptsError

__version__ = "0.1.0"
__all__ = ["ScriptsError"]

if interrupts.is_command():
    interrupts.exit_quietly()  # It imports spaCy only if it reads stories.
else:
    from . import extensions

    extensions.register()
