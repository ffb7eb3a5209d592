"""The trained parser at run time, which needs no PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ... import storage
from ...analysis import Tree
from ...encoder.model import Encoder
from ...encoder.windows import Arrays
from ..base import Calibration, Parser, Stages
from ..decoding import without_overlaps
from ..lexicon import Lexicon
from ..loglinear import LogLinearParser
from ..loglinear.arguments import role_probabilities
from ..types import Annotation, Role, Sentence, Target
from .inputs import SentenceWindow, assign, pooling, role_table, trimmed, windows_of
from .priors import UNLISTED_PRIOR, Priors

ADVISER_SHARE = 0.45
"""Of a role's probability. Chosen from 0.3, 0.35, 0.45 and 0.5 on the development documents."""


class Settings(NamedTuple):
    """What is chosen after training: for the shipped weights, on the development documents.

    The thresholds are least probabilities. The weights are those of the counts beside the network:
    `prior_weight` for frames and `rate_weight` for targets. `unlisted_prior` is the log prior of a
    frame that lacks the target.
    """

    target_threshold: float = 0.4
    role_threshold: float = 0.4
    prior_weight: float = 1.0
    rate_weight: float = 0.0
    unlisted_prior: float = UNLISTED_PRIOR


@dataclass
class EncoderParser(Parser):
    """A frame parser whose answer for a sentence never depends on the sentences read with it."""

    KIND = "encoder frame parser"
    SHIPPED = storage.DATA / "frames" / "encoder.npz"

    encoder: Encoder
    priors: Priors
    settings: Settings = Settings()
    calibration: Calibration = Calibration()
    adviser: LogLinearParser | None = None
    """A parser of the same frames. Its probabilities of roles are mixed with the network's, and it
    gives the frames of verbs with particles, of which the network has met too few."""

    @classmethod
    def shipped(cls) -> "EncoderParser":
        return replace(super().shipped(), adviser=LogLinearParser.shipped())

    def __post_init__(self) -> None:
        self.lexicon = self.priors.lexicon
        self.role_table = role_table(self.lexicon)

    def prepare(self, sentences: Sequence[Sentence]) -> "_Stages":
        windows = [windows_of(self.encoder.vocabulary, sentence) for sentence in sentences]
        every = [window for own in windows for window in own]
        states = self.encoder.encode([window.inputs for window in every])
        return _Stages(self, sentences, windows, dict(zip(every, states, strict=True)))

    def state(self) -> tuple[storage.Meta, storage.Arrays]:
        meta, graphs = self.encoder.state()
        meta |= {
            "lexicon": self.lexicon.to_json(),
            "counts": [self.priors.senses, self.priors.seen, self.priors.marked],
            "settings": self.settings._asdict(),
            "calibration": self.calibration._asdict(),
        }
        if self.adviser:
            graphs["adviser"] = np.frombuffer(self.adviser.to_bytes(), np.uint8)
        return meta, graphs

    @classmethod
    def from_state(cls, meta: storage.Meta, arrays: storage.Arrays) -> "EncoderParser":
        priors = Priors(Lexicon.from_json(meta["lexicon"]), *meta["counts"])
        graphs = {name: arrays[name] for name in ("encoder", "targets", "frames", "roles")}
        settings = dict(meta["settings"])
        # Release 0.1.0 had only a temperature, and kept it among the settings.
        calibration = meta.get("calibration") or {"temperature": settings.pop("temperature")}
        encoder = Encoder.from_state(meta, graphs)
        adviser = LogLinearParser.load(arrays["adviser"].tobytes()) if "adviser" in arrays else None
        return cls(encoder, priors, Settings(**settings), Calibration(**calibration), adviser)


class _Group(NamedTuple):
    """The targets of one window: their indexes in the sentence's list, positions and states."""

    sentence: int
    window: SentenceWindow
    indexes: list[int]
    positions: list[Target]
    states: np.ndarray


@dataclass
class _Stages:
    """See `base.Stages`. A head runs on one window at a time."""

    parser: EncoderParser
    sentences: Sequence[Sentence]
    windows: list[list[SentenceWindow]]
    states: dict[SentenceWindow, np.ndarray]

    def targets(self) -> list[list[Target]]:
        priors, settings = self.parser.priors, self.parser.settings
        candidates = list(map(priors.candidates, self.sentences))
        features = list(map(priors.of_targets, (tree for tree, _ in self.sentences), candidates))
        groups = self._groups(candidates)
        inputs = [{"targets": g.states, "priors": features[g.sentence][g.indexes]} for g in groups]
        outputs = self.parser.encoder.run("targets", inputs)
        odds = [np.zeros(len(own)) for own in candidates]
        for group, (scores,) in zip(groups, outputs, strict=True):
            counted = features[group.sentence][group.indexes, 0]
            odds[group.sentence][group.indexes] = scores + settings.rate_weight * (counted - scores)
        trees = (tree for tree, _ in self.sentences)
        return list(map(self._likeliest, trees, candidates, odds))

    def frames(self, targets: Sequence[Sequence[Target]]) -> list[list[Annotation]]:
        groups = self._groups(targets)
        outputs = self.parser.encoder.run("frames", [{"targets": group.states} for group in groups])
        scores = {
            (group.sentence, index): row
            for group, (rows,) in zip(groups, outputs, strict=True)
            for index, row in zip(group.indexes, rows, strict=True)
        }
        found = [
            [self._frame(tree, target, scores[n, i]) for i, target in enumerate(targets[n])]
            for n, (tree, _) in enumerate(self.sentences)
        ]
        if self._advice:
            phrasal = [
                [target for target in own if _has_particle(tree, target)]
                for (tree, _), own in zip(self.sentences, targets, strict=True)
            ]
            for own, listed, advised in zip(
                found, targets, self._advice.frames(phrasal), strict=True
            ):
                for frame in advised:
                    own[listed.index(frame.target)] = frame
        return found

    def roles(self, frames: Sequence[Sequence[Annotation]]) -> list[list[list[Role]]]:
        parser = self.parser
        groups = self._groups([[one.target for one in own] for own in frames])
        inputs = [self._role_inputs(group, frames[group.sentence]) for group in groups]
        outputs = parser.encoder.run("roles", inputs)
        found: list[list[list[Role]]] = [[[] for _ in own] for own in frames]
        advice = self._advice and self._advice.roles(frames)
        for group, given, (kept, probabilities) in zip(groups, inputs, outputs, strict=True):
            if advice:
                own = frames[group.sentence], advice[group.sentence]
                advised = self._advised(group, *own, given["spans"][kept], probabilities.shape)
                probabilities += ADVISER_SHARE * (advised - probabilities)
            words, margins = group.window.words, probabilities - parser.settings.role_threshold
            for target, span, role in np.argwhere(margins > 0).tolist():
                index = group.indexes[target]
                name = list(parser.lexicon.roles[frames[group.sentence][index].frame])[role]
                first, last = given["spans"][kept[target, span], :2]
                found[group.sentence][index].append(
                    Role(name, words[first], words[last] + 1, margins.item(target, span, role))
                )
        return found

    @cached_property
    def _advice(self) -> Stages | None:
        adviser = self.parser.adviser
        return adviser.prepare(self.sentences) if adviser else None

    def _advised(
        self,
        group: _Group,
        frames: Sequence[Annotation],
        advice: Sequence[Sequence[Role]],
        spans: np.ndarray,
        shape: tuple[int, ...],
    ) -> np.ndarray:
        """For each target, kept span and role, the adviser's probability."""
        advised, start = np.zeros(shape, np.float32), group.window.words.start
        for own, index, kept in zip(advised, group.indexes, spans.tolist(), strict=True):
            rows = {
                (start + first, start + last + 1): n for n, (first, last, *_) in enumerate(kept)
            }
            names = list(self.parser.lexicon.roles[frames[index].frame])
            for role, probability in zip(
                advice[index], role_probabilities(advice[index]), strict=True
            ):
                if (row := rows.get((role.start, role.end))) is not None:
                    own[row, names.index(role.name)] = probability
        return advised

    def _groups(self, targets: Sequence[Sequence[Target]]) -> list[_Group]:
        groups = []
        for number, (windows, own) in enumerate(zip(self.windows, targets, strict=True)):
            for window, indexes in zip(windows, assign(windows, own), strict=True):
                if indexes:
                    positions = [window.positions(own[i]) for i in indexes]
                    states = pooling(positions, len(window.words)) @ self.states[window]
                    groups.append(_Group(number, window, indexes, positions, states))
        return groups

    def _likeliest(
        self, tree: Tree, candidates: Sequence[Target], odds: np.ndarray
    ) -> list[Target]:
        """The candidates that pass the threshold. Of two that share a word, the likelier stays.

        A listed verb with its particle always does.
        """
        odds[[_has_particle(tree, target) for target in candidates]] = np.inf
        passed = (odds > logit(self.parser.settings.target_threshold)).sum()
        return without_overlaps(candidates[i] for i in np.argsort(-odds, kind="stable")[:passed])

    def _frame(self, tree: Tree, target: Target, scores: np.ndarray) -> Annotation:
        """The best frame that the lexicon allows: any, if it has no unit of the target's tag."""
        parser, settings = self.parser, self.parser.settings
        scores, no_frame = scores[: len(parser.role_table)], scores[len(parser.role_table) :]
        listed = parser.priors.is_listed(tree, target)
        priors = np.full(len(scores), -np.inf if listed else settings.unlisted_prior)
        for frame, prior in parser.priors.of_frames(tree, target).items():
            priors[parser.lexicon.frame_ids[frame]] = prior
        (allowed,) = np.nonzero(priors > -np.inf)
        # The networks of release 0.1.0 have no score for "no frame", so a frame always fits.
        fit_odds = np.logaddexp.reduce(scores[allowed]) - no_frame.max(initial=-np.inf)
        scores = scores[allowed] + settings.prior_weight * priors[allowed]
        probability = parser.calibration.probability(scores, fit_odds)
        return Annotation(target, parser.lexicon.frames[allowed[scores.argmax()]], (), probability)

    def _role_inputs(self, group: _Group, frames: Sequence[Annotation]) -> Arrays:
        frame_ids = self.parser.lexicon.frame_ids
        ids = np.array([frame_ids[frames[index].frame] for index in group.indexes], np.int64)
        return {
            "words": self.states[group.window],
            "targets": group.states,
            "frames": ids,
            "roles": trimmed(self.parser.role_table[ids]),
            **group.window.syntax(group.positions),
        }


def _has_particle(tree: Tree, target: Target) -> bool:
    return len(target) == 2 and tree.deps[target[1]] == "prt" and tree.heads[target[1]] == target[0]
