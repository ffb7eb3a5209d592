"""Script knowledge for spaCy: participants, events, event prediction and frames."""

__version__ = "0.1.0"
