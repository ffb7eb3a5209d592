"""Script knowledge for spaCy: participants, events, event prediction and frames."""

from . import extensions
from .errors import ScriptsError

__version__ = "0.1.0"
__all__ = ["ScriptsError"]

extensions.register()
