"""Scripts: who and what takes part in a situation, and the files that say so."""

from .boilerplate import boilerplate_words, find_boilerplate
from .files import bundled_scripts, load_script, original_of
from .script import Participant, Script

__all__ = [
    "Participant",
    "Script",
    "boilerplate_words",
    "bundled_scripts",
    "find_boilerplate",
    "load_script",
    "original_of",
]
