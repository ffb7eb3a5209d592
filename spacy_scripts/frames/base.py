"""What both frame parsers have in common: three stages, and one saved file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, Protocol, TypeVar

import numpy as np
from scipy.special import expit

from .. import storage
from .lexicon import Lexicon
from .types import Annotation, Role, Sentence, Target

P = TypeVar("P", bound="Parser")


class Calibration(NamedTuple):
    """From a model's scores to a frame's probability. Below `threshold`, a word gets no frame."""

    temperature: float = 1.0
    fit_scale: float = 1.0
    fit_bias: float = 0.0
    threshold: float = 0.0

    def probability(self, scores: np.ndarray, fit_odds: float) -> float:
        """That of the best of a word's frames, given the log odds that any of them fits."""
        among_frames = 1 / np.exp((scores - scores.max()) / self.temperature).sum()
        return float(among_frames * expit(self.fit_scale * fit_odds + self.fit_bias))


class Stages(Protocol):
    """The stages of parsing a batch of sentences. Each list has one item for each sentence."""

    sentences: Sequence[Sentence]

    @property
    def parser(self) -> "Parser":
        """The parser that prepared them."""

    def targets(self) -> list[list[Target]]:
        """The targets, in text order."""

    def frames(self, targets: Sequence[Sequence[Target]]) -> list[list[Annotation]]:
        """The best frame of each target, with its probability and no roles."""

    def roles(self, frames: Sequence[Sequence[Annotation]]) -> list[list[list[Role]]]:
        """For each frame, the spans worth considering for its roles. They may overlap."""


class Parser(ABC):
    """A trained frame parser."""

    KIND: ClassVar[str]
    SHIPPED: ClassVar[Path]
    lexicon: Lexicon
    calibration: Calibration

    @abstractmethod
    def prepare(self, sentences: Sequence[Sentence]) -> Stages:
        """Do the work that the three stages share, once."""

    @abstractmethod
    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        """All that `from_state` needs."""

    @classmethod
    @abstractmethod
    def from_state(cls: type[P], meta: storage.Meta, arrays: storage.Arrays) -> P:
        """The parser that `state` described."""

    def to_bytes(self) -> bytes:
        """The parser as `load` takes it."""
        return storage.pack(self.KIND, *self.state())

    def to_disk(self, path: str | Path) -> None:
        """Write a file for the `weights` setting of `frame_parser`."""
        storage.write(path, self.to_bytes())

    @classmethod
    def load(cls: type[P], saved: bytes | str | Path, source: str = "The data") -> P:
        """The parser in some bytes or in a file. `source` names the bytes in an error message."""
        return storage.restore(saved, cls.KIND, cls.from_state, source)

    @classmethod
    def shipped(cls: type[P]) -> P:
        """The parser that comes with the package, trained on FrameNet 1.7."""
        return cls.load(cls.SHIPPED)

    def __reduce__(self) -> tuple[object, tuple[storage.Meta, storage.Arrays]]:
        # Caches and ONNX sessions cannot be sent to another process.
        return self.from_state, self.state()
