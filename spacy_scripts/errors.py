"""The error that stands for a mistake a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import normalize


class ScriptsError(ValueError):
    """Bad input or set-up. The message names the cause and the remedy."""


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `name`, or "" if there are none."""
    names = {other.casefold(): other for other in sorted(valid)}
    nearest = get_close_matches(normalize("NFKC", name).casefold(), names, n=1, cutoff=0)
    return f"Did you mean '{names[nearest[0]]}'?" if nearest else ""
