"""Participant-labelled events: `extraction` finds them, and `views` reads them off a Doc."""

from .views import EventView, chain_of, events_of, ples_of, set_surprisal

__all__ = ["EventView", "chain_of", "events_of", "ples_of", "set_surprisal"]
