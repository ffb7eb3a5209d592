"""The answer to "why has this token that label?"."""

from typing import NamedTuple


class Reason(NamedTuple):
    """Why an entity has its label."""

    label: str
    score: float
    word: str
    sense: str | None = None
    """The word's synset that matched, if the match came from WordNet."""
    hypernym: str | None = None
    """The script's synset that it falls under."""
    rule: str = "hypernym"
    """`hypernym`, `listed word`, `narrator`, `main character`, `group` or `context`."""

    def __str__(self) -> str:
        path = f" as {self.sense}, under {self.hypernym}" if self.sense else ""
        return f"{self.label}: '{self.word}'{path} ({self.rule}, {self.score:.2f})"
