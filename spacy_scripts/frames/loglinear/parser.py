"""The three stages as one parser, and its saved form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ... import storage
from ...analysis import Tree
from ..base import Calibration, Parser
from ..lexicon import Lexicon
from ..types import Annotation, Role, Sentence, Target
from .arguments import RoleModel, span_features
from .candidates import likely_candidates
from .columns import Columns, columns_of, locate
from .fit import FitModel
from .frames import FrameModel, context_features
from .hashing import from_int8, to_int8
from .targets import Segmenter


@dataclass
class LogLinearParser(Parser):
    """A trained parser. `training.train` makes one; `groups` are its kinds of feature.

    Without a `fit_model`, one of a target's frames is always taken to fit.
    """

    KIND = "log-linear frame parser"
    SHIPPED = storage.DATA / "frames" / "loglinear.npz"

    lexicon: Lexicon
    groups: Sequence[str]
    segmenter: Segmenter
    frame_model: FrameModel
    pruner: np.ndarray
    role_model: RoleModel
    fit_model: FitModel | None = None
    calibration: Calibration = Calibration()

    def prepare(self, sentences: Sequence[Sentence]) -> "_Stages":
        return _Stages(self, sentences, columns_of(sentences))

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        meta = {
            "lexicon": self.lexicon.to_json(),
            "groups": self.groups,
            "counts": self.segmenter.counts,
            "calibration": self.calibration._asdict(),
        }
        arrays = {
            "frames": to_int8(self.frame_model.weights),
            "pruner": to_int8(self.pruner),
            "roles": to_int8(self.role_model.weights),
        }
        return meta, arrays | ({"fit": to_int8(self.fit_model.weights)} if self.fit_model else {})

    @classmethod
    def from_state(cls, meta: storage.Meta, arrays: storage.Arrays) -> "LogLinearParser":
        lexicon, groups = Lexicon.from_json(meta["lexicon"]), meta["groups"]
        return cls(
            lexicon,
            groups,
            Segmenter(lexicon, meta["counts"]),
            FrameModel(lexicon, from_int8(arrays["frames"])),
            from_int8(arrays["pruner"]),
            RoleModel(lexicon, from_int8(arrays["roles"]), groups),
            FitModel(from_int8(arrays["fit"])) if "fit" in arrays else None,
            Calibration(**meta.get("calibration", {})),  # Release 0.1.0 had none.
        )


@dataclass
class _Stages:
    """See `base.Stages`."""

    parser: LogLinearParser
    sentences: Sequence[Sentence]
    columns: Columns

    def targets(self) -> list[list[Target]]:
        return list(map(self.parser.segmenter, self.sentences))

    def frames(self, targets: Sequence[Sequence[Target]]) -> list[list[Annotation]]:
        located = locate(self.sentences, targets)
        contexts = iter(context_features(self.columns, located, self.parser.groups))
        return [
            [self._frame(tree, target, next(contexts)) for target in own]
            for (tree, _), own in zip(self.sentences, targets, strict=True)
        ]

    def roles(self, frames: Sequence[Sequence[Annotation]]) -> list[list[list[Role]]]:
        located = locate(self.sentences, [[found.target for found in own] for own in frames])
        candidates = likely_candidates(self.parser.pruner, self.columns, located)
        features = span_features(self.columns, candidates, self.parser.groups)
        inputs = ((spans, features[rows]) for rows, spans in candidates.by_target(located.shape[1]))
        model = self.parser.role_model
        return [[model.roles(found.frame, *next(inputs)) for found in own] for own in frames]

    def _frame(self, tree: Tree, target: Target, context: np.ndarray) -> Annotation:
        parser = self.parser
        word = parser.frame_model.word(tree, target)
        frame, scores = parser.frame_model.best(word, context)
        fit_odds = parser.fit_model.odds(word, context, frame) if parser.fit_model else np.inf
        return Annotation(target, frame, (), parser.calibration.probability(scores, fit_odds))
