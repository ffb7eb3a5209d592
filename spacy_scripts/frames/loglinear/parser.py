"""The three stages as one method, and its saved form."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Span

from ... import storage
from ..lexicon import Lexicon
from ..types import Annotation, Role, Target
from .arguments import RoleModel, span_features
from .candidates import Pruner
from .frames import FrameModel, context_features
from .hashing import Weights
from .targets import Segmenter
from .trees import Trees

SHIPPED = storage.DATA / "frames" / "loglinear.npz"
_KIND = "log-linear frame parser"


@dataclass
class LogLinearParser:
    """A trained parser. `training.train` makes one; `groups` are its kinds of feature."""

    lexicon: Lexicon
    groups: Sequence[str]
    segmenter: Segmenter
    frame_model: FrameModel
    pruner: Pruner
    role_model: RoleModel

    def read(self, sentences: Sequence[Span]) -> "LogLinearReading":
        """The sentences, ready for any stage."""
        return LogLinearReading(self, Trees(sentences))

    def to_bytes(self) -> bytes:
        """The parser, with its weights rounded to a byte each."""
        meta = {
            "lexicon": self.lexicon.to_json(),
            "groups": self.groups,
            "counts": self.segmenter.counts,
        }
        arrays = {
            "frames": self.frame_model.weights.to_int8(),
            "pruner": self.pruner.weights.to_int8(),
            "roles": self.role_model.weights.to_int8(),
        }
        return storage.pack(_KIND, meta, arrays)

    def to_disk(self, path: str | Path) -> None:
        """Write a file for the `weights` setting of `frame_parser`."""
        with storage.atomic(path) as draft:
            draft.write_bytes(self.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> "LogLinearParser":
        """The parser that `to_bytes` saved."""
        return cls._from_saved(*storage.unpack(_KIND, data))

    @classmethod
    def shipped(cls) -> "LogLinearParser":
        """The parser trained on FrameNet 1.7."""
        return cls._from_saved(*storage.load(SHIPPED, _KIND))

    @classmethod
    def _from_saved(cls, meta: storage.Meta, arrays: storage.Arrays) -> "LogLinearParser":
        lexicon, groups = Lexicon.from_json(meta["lexicon"]), meta["groups"]
        weights = {name: Weights.from_int8(steps) for name, steps in arrays.items()}
        return cls(
            lexicon,
            groups,
            Segmenter(lexicon, meta["counts"]),
            FrameModel(lexicon, weights["frames"]),
            Pruner(weights["pruner"]),
            RoleModel(lexicon, weights["roles"], groups),
        )

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        # The stages hold caches, which cannot be sent to another process.
        return self.from_bytes, (self.to_bytes(),)


@dataclass
class LogLinearReading:
    """See `types.Reading`."""

    parser: LogLinearParser
    trees: Trees

    def targets(self) -> list[list[Target]]:
        return [self.parser.segmenter(sentence) for sentence in self.trees.sentences]

    def frames(self, targets: Sequence[Sequence[Target]]) -> list[list[Annotation]]:
        model = self.parser.frame_model
        contexts = context_features(self.trees, targets, self.parser.groups)
        cases = zip(model.words(self.trees, targets), contexts, strict=True)
        return [[model.best(target, *next(cases)) for target in some] for some in targets]

    def roles(self, frames: Sequence[Sequence[Annotation]]) -> list[list[list[Role]]]:
        located = self.trees.locate([[found.target for found in some] for some in frames])
        candidates = self.parser.pruner(self.trees, located)
        features = span_features(self.trees, candidates, self.parser.groups)
        cases = ((spans, features[rows]) for rows, spans in candidates.by_target(located.shape[1]))
        model = self.parser.role_model
        return [[model.roles(found.frame, *next(cases)) for found in some] for some in frames]
