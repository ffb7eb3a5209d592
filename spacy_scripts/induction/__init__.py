"""Making a script from raw stories, and the two aids for editing one.

The weights and thresholds in this package were chosen on the development stories of five InScript
scenarios, and on the embedded stories. `docs/results/induction.md` names them.
"""

from .coverage import Coverage, check
from .lookup import Senses, senses
from .proposal import Proposal, induce

__all__ = ["Coverage", "Proposal", "Senses", "check", "induce", "senses"]
