"""Making a script from raw stories, and the two aids for editing one."""

from .coverage import Coverage, check
from .lookup import Senses, senses
from .proposal import Proposal, induce

__all__ = ["Coverage", "Proposal", "Senses", "check", "induce", "senses"]
