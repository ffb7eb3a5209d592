"""Model-written incidents, and how one is put into a story."""

import re
from pathlib import Path

INCIDENTS = Path("assets/incidents")


def incidents(part: str) -> list[str]:
    """The sentences of "train", "dev", "test" or "complaints"."""
    return (INCIDENTS / f"{part}.txt").read_text(encoding="utf-8").splitlines()[1:]


def planted(text: str, sentence: str) -> str:
    """The text with the sentence at the sentence break nearest to its middle."""
    breaks = [match.end() for match in re.finditer(r"[.!?]\s+", text)]
    place = min(breaks, key=lambda offset: abs(offset - len(text) / 2), default=0)
    return f"{text[:place]}{sentence} {text[place:]}"
