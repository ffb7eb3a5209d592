"""Script knowledge for spaCy: participants, events, event prediction and frames."""

from . import factories  # Importing it registers the components and their extensions.
from .errors import ScriptsError

__version__ = "0.1.0"
__all__ = ["ScriptsError", "factories"]
