"""Participant-labelled events: `extraction` finds them, and `views` reads them off a Doc."""

from .views import PLE, chain_of, ples_of, set_surprisal

__all__ = ["PLE", "chain_of", "ples_of", "set_surprisal"]
