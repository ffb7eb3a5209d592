"""The trained parser at run time: ONNX Runtime and `tokenizers`, with no PyTorch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logit
from spacy.tokens import Span

from ... import storage
from ...encoder.model import Encoder
from ...encoder.windows import Arrays
from ..lexicon import Lexicon
from ..types import Annotation, Role, Target
from .inputs import SentenceWindow, pooling, role_inputs, role_table, share_out, trimmed, windows_of
from .priors import Priors

KIND = "encoder frame parser"
SHIPPED = storage.DATA / "frames" / "encoder.npz"


class Settings(NamedTuple):
    """What is chosen after training.

    The thresholds are least probabilities. The weights are those of the counts beside the network:
    `prior_weight` for frames and `rate_weight` for targets. `unlisted_prior` is the log prior of a
    frame that lacks the target, and `temperature` calibrates the probabilities of frames.
    """

    target_threshold: float = 0.4
    role_threshold: float = 0.4
    prior_weight: float = 1.0
    temperature: float = 1.0
    rate_weight: float = 0.0
    unlisted_prior: float = -8.0


@dataclass
class EncoderParser:
    """A frame parser whose answer for a sentence never depends on the sentences read with it."""

    encoder: Encoder
    priors: Priors
    settings: Settings = Settings()

    def __post_init__(self) -> None:
        self.lexicon = self.priors.lexicon
        self.frame_ids = {frame: i for i, frame in enumerate(self.lexicon.frames)}
        self.role_table = role_table(self.lexicon)

    def read(self, sentences: Sequence[Span]) -> "_Reading":
        """Encode the sentences."""
        windows = [windows_of(self.encoder.vocabulary, sentence) for sentence in sentences]
        every = [window for own in windows for window in own]
        states = self.encoder.encode([window.inputs for window in every])
        return _Reading(self, sentences, windows, dict(zip(every, states, strict=True)))

    def to_disk(self, path: str | Path) -> None:
        """Write a file for the `weights` setting of `frame_parser`."""
        with storage.atomic(path) as draft:
            draft.write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        """All that `from_bytes` needs."""
        meta, graphs = self.encoder.state()
        meta |= {
            "lexicon": self.lexicon.to_json(),
            "counts": [self.priors.senses, self.priors.met, self.priors.marked],
            "settings": self.settings._asdict(),
        }
        return storage.pack(KIND, meta, graphs)

    @classmethod
    def from_bytes(cls, data: bytes) -> "EncoderParser":
        """The parser that `to_bytes` described."""
        return cls._of(*storage.unpack(KIND, data))

    @classmethod
    def shipped(cls) -> "EncoderParser":
        """The parser that comes with the package, trained on FrameNet 1.7."""
        return cls._of(*storage.load(SHIPPED, KIND))

    @classmethod
    def _of(cls, meta: storage.Meta, graphs: storage.Arrays) -> "EncoderParser":
        return cls(
            Encoder.from_state(meta, graphs),
            Priors(Lexicon.from_json(meta["lexicon"]), *meta["counts"]),
            Settings(**meta["settings"]),
        )

    def __reduce__(self) -> tuple[Callable[..., "EncoderParser"], tuple[Any, ...]]:
        return type(self), (self.encoder, self.priors, self.settings)


class _Share(NamedTuple):
    """The targets that one window answers for: their indexes, their words and their states."""

    sentence: int
    window: SentenceWindow
    indexes: list[int]
    words: list[Target]
    states: np.ndarray


@dataclass
class _Reading:
    """See `types.Reading`. A head runs on one window at a time."""

    parser: EncoderParser
    sentences: Sequence[Span]
    windows: list[list[SentenceWindow]]
    states: dict[SentenceWindow, np.ndarray]

    def targets(self) -> list[list[Target]]:
        priors, weight = self.parser.priors, self.parser.settings.rate_weight
        candidates = [priors.candidates(sentence) for sentence in self.sentences]
        features = list(map(priors.of_targets, self.sentences, candidates))
        shares = self._shares(candidates)
        inputs = [{"targets": s.states, "priors": features[s.sentence][s.indexes]} for s in shares]
        odds = [np.zeros(len(own)) for own in candidates]
        for share, (scores,) in zip(
            shares, self.parser.encoder.run("targets", inputs), strict=True
        ):
            rates = features[share.sentence][share.indexes, 0]
            odds[share.sentence][share.indexes] = scores + weight * (rates - scores)
        return list(map(self._likeliest, candidates, odds))

    def frames(self, targets: Sequence[Sequence[Target]]) -> list[list[Annotation]]:
        shares = self._shares(targets)
        outputs = self.parser.encoder.run("frames", [{"targets": share.states} for share in shares])
        scores = {
            (share.sentence, index): row
            for share, (rows,) in zip(shares, outputs, strict=True)
            for index, row in zip(share.indexes, rows, strict=True)
        }
        return [
            [self._frame(sentence, target, scores[n, i]) for i, target in enumerate(targets[n])]
            for n, sentence in enumerate(self.sentences)
        ]

    def roles(self, frames: Sequence[Sequence[Annotation]]) -> list[list[list[Role]]]:
        parser = self.parser
        shares = self._shares([[one.target for one in own] for own in frames])
        names = [[frames[share.sentence][i].frame for i in share.indexes] for share in shares]
        outputs = parser.encoder.run("roles", list(map(self._role_inputs, shares, names)))
        found: list[list[list[Role]]] = [[[] for _ in own] for own in frames]
        for share, own, (kept, probabilities) in zip(shares, names, outputs, strict=True):
            tokens, spans = share.window.tokens, share.window.tree.spans
            margins = probabilities - parser.settings.role_threshold
            for target, span, role in np.argwhere(margins > 0).tolist():
                name = list(parser.lexicon.roles[own[target]])[role]
                first, last = spans[kept[target, span], :2]
                found[share.sentence][share.indexes[target]].append(
                    Role(name, tokens[first], tokens[last] + 1, float(margins[target, span, role]))
                )
        return found

    def _shares(self, targets: Sequence[Sequence[Target]]) -> list[_Share]:
        shares = []
        for number, (windows, own) in enumerate(zip(self.windows, targets, strict=True)):
            for window, indexes in zip(windows, share_out(windows, own), strict=True):
                if indexes:
                    words = [window.words(own[i]) for i in indexes]
                    states = pooling(words, len(window.tokens)) @ self.states[window]
                    shares.append(_Share(number, window, indexes, words, states))
        return shares

    def _likeliest(self, candidates: Sequence[Target], odds: np.ndarray) -> list[Target]:
        """The candidates that pass the threshold. Of two that share a word, the likelier stays."""
        chosen: list[Target] = []
        taken: set[int] = set()
        passed = (odds > logit(self.parser.settings.target_threshold)).sum()
        for index in np.argsort(-odds, kind="stable")[:passed]:
            if taken.isdisjoint(candidates[index]):
                chosen.append(candidates[index])
                taken.update(candidates[index])
        return sorted(chosen)

    def _frame(self, sentence: Span, target: Target, scores: np.ndarray) -> Annotation:
        """The best frame that the lexicon allows: any, if it has no unit of the target's tag."""
        parser, settings = self.parser, self.parser.settings
        listed = parser.priors.is_listed(sentence, target)
        priors = np.full(len(scores), -np.inf if listed else settings.unlisted_prior)
        for frame, prior in parser.priors.of_frames(sentence, target).items():
            priors[parser.frame_ids[frame]] = prior
        (allowed,) = np.nonzero(priors > -np.inf)
        scores = scores[allowed] + settings.prior_weight * priors[allowed]
        probability = float(1 / np.exp((scores - scores.max()) / settings.temperature).sum())
        return Annotation(target, parser.lexicon.frames[allowed[scores.argmax()]], (), probability)

    def _role_inputs(self, share: _Share, frames: Sequence[str]) -> Arrays:
        ids = np.array([self.parser.frame_ids[frame] for frame in frames], np.int64)
        return {
            "words": self.states[share.window],
            "targets": share.states,
            "frames": ids,
            "roles": trimmed(self.parser.role_table[ids]),
            **role_inputs(share.window.tree, share.words),
        }
