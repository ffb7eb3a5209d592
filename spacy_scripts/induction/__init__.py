"""Making a script from raw stories, and checking what one catches.

`model` has what is learned from labeled scenarios. The constants that choose senses, synsets and
names were set on the development stories of five InScript scenarios, and on the embedded stories.
"""

from .coverage import Coverage, check
from .proposal import Proposal, induce

__all__ = ["Coverage", "Proposal", "check", "induce"]
