"""The plain values that frame parsers exchange. An index is a word of the Doc's `Tree`."""

from typing import NamedTuple

from ..analysis import Tree

Target = tuple[int, ...]
"""The words that evoke a frame, in order. "called her up" has a gap."""

NO_FRAME = ""
"""In training, the frame of a word that is used in a sense which the lexicon lacks."""


class Sentence(NamedTuple):
    """The words of one sentence in a Doc's tree."""

    tree: Tree
    words: range


class Role(NamedTuple):
    """The words from `start` up to `end` in a role. A `score` above 0 beats leaving it empty."""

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

    sentence: Sentence
    frames: list[Annotation]
