"""Scripts: who and what takes part in a situation, and the files that say so."""

from .files import bundled_scripts, load_script
from .script import Participant, Script

__all__ = ["Participant", "Script", "bundled_scripts", "load_script"]
