"""The plain values that frame parsers exchange, and the interface that each method implements.

Every index counts tokens from the start of its sentence, and `end` is exclusive.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from spacy.tokens import Span

if TYPE_CHECKING:
    from .lexicon import Lexicon

Target = tuple[int, ...]
"""The tokens that evoke a frame, in order. "called her up" has a gap."""


class Role(NamedTuple):
    """A span in a role. A method's `score` is its log odds against leaving the role empty."""

    name: str
    start: int
    end: int
    score: float = 0.0


class Annotation(NamedTuple):
    """One frame in a sentence. Gold ones may name their lexical `unit`, such as "call up.v"."""

    target: Target
    frame: str
    roles: tuple[Role, ...] = ()
    probability: float = 1.0
    unit: str = ""


class Annotated(NamedTuple):
    """A sentence with its gold frames."""

    sentence: Span
    frames: list[Annotation]


class Reading(Protocol):
    """A method's view of a batch of sentences. Arguments and results have one item a sentence."""

    def targets(self) -> list[list[Target]]:
        """The targets, in text order."""

    def frames(self, targets: Sequence[Sequence[Target]]) -> list[list[Annotation]]:
        """The best frame of each target, with its probability and no roles."""

    def roles(self, frames: Sequence[Sequence[Annotation]]) -> list[list[list[Role]]]:
        """For each frame, the spans worth considering for its roles. They may overlap."""


class Method(Protocol):
    """A trained frame parser."""

    lexicon: "Lexicon"

    def read(self, sentences: Sequence[Span]) -> Reading:
        """Do the work that the three stages share, once."""

    def to_bytes(self) -> bytes:
        """All that the class's `from_bytes` needs."""
