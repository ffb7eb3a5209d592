"""Annotated sentences as training examples, and the loss of a batch of them."""

import random
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ...encoder.network import NEVER
from ...encoder.training import half_precision, tensors
from ...encoder.windows import Vocabulary, encoder_inputs, stack
from ...errors import ScriptsError
from ..types import Annotated, Annotation, Target
from .inputs import (
    WINDOW,
    SentenceWindow,
    pooling,
    role_inputs,
    role_table,
    share_out,
    trimmed,
    windows_of,
)
from .network import SPANS_KEPT, Network, normalise
from .priors import TARGET_FEATURES, Priors

MARGIN = 6
"""An exemplar is cut down to its annotated words and up to this many on each side."""


class Gold(NamedTuple):
    """A frame by numbers. `roles` pairs a row of `Tree.spans` with a column of `role_table`."""

    target: Target
    frame: int
    priors: dict[int, float]
    roles: list[tuple[int, int]]


class Example(NamedTuple):
    """A window with its frames and, unless it is an exemplar, its candidate targets."""

    window: SentenceWindow
    frames: list[Gold]
    candidates: Sequence[Target] = ()
    priors: np.ndarray = np.zeros((0, TARGET_FEATURES), np.float32)


class Teacher:
    """Makes examples, and tells how far a network is from their answers."""

    def __init__(self, vocabulary: Vocabulary, priors: Priors) -> None:
        self.vocabulary, self.priors, self.lexicon = vocabulary, priors, priors.lexicon
        self.frame_ids = {frame: i for i, frame in enumerate(self.lexicon.frames)}
        self.role_table = role_table(self.lexicon)

    def from_text(self, annotated: Annotated) -> list[Example]:
        """The examples of a sentence in which every target is marked."""
        sentence, frames = annotated
        windows, candidates = (
            windows_of(self.vocabulary, sentence),
            self.priors.candidates(sentence),
        )
        targets = [found.target for found in frames]
        examples = []
        for window, own, offered in zip(
            windows, share_out(windows, targets), share_out(windows, candidates), strict=True
        ):
            chosen = [candidates[i] for i in offered]
            gold = [self._gold(annotated, frames[i], window, counted=True) for i in own]
            priors = self.priors.of_targets(sentence, chosen, set(targets))
            words = [window.words(target) for target in chosen]
            examples.append(Example(window, [one for one in gold if one.target], words, priors))
        return examples

    def from_exemplar(self, annotated: Annotated, rng: random.Random) -> Example:
        """The example of a sentence that illustrates a unit and leaves other targets unmarked."""
        sentence, frames = annotated
        if not frames or not all(map(self._knows, frames)):
            raise ScriptsError(
                f"The exemplar '{sentence.text}' has no frame, or a frame or role that the lexicon "
                "lacks. Leave it out, or train with `lexicon.including(exemplars)`."
            )
        marked = [i for one in frames for i in one.target]
        marked += [i for one in frames for role in one.roles for i in (role.start, role.end - 1)]
        start = max(min(marked) - rng.randint(1, MARGIN), 0)
        end = min(max(marked) + rng.randint(1, MARGIN) + 1, len(sentence), start + WINDOW)
        window = SentenceWindow(self.vocabulary, sentence, list(range(start, end)), exemplar=True)
        gold = [self._gold(annotated, one, window, counted=False) for one in frames]
        return Example(window, [one for one in gold if one.target])

    def _knows(self, found: Annotation) -> bool:
        roles = self.lexicon.roles.get(found.frame)
        return roles is not None and all(role.name in roles for role in found.roles)

    def _gold(
        self, annotated: Annotated, found: Annotation, window: SentenceWindow, counted: bool
    ) -> Gold:
        priors = self.priors.of_frames(annotated.sentence, found.target, found, counted)
        names = list(self.lexicon.roles[found.frame])
        roles = [
            (window.tree.span_index(words[0], words[-1]), names.index(role.name))
            for role in found.roles
            if (words := window.words(tuple(range(role.start, role.end))))
        ]
        numbered = {self.frame_ids[frame]: prior for frame, prior in priors.items()}
        return Gold(window.words(found.target), self.frame_ids[found.frame], numbered, roles)

    def losses(self, network: Network, batch: Sequence[Example], noise: float) -> dict[str, Tensor]:
        """Each head's loss for each frame of the batch. `noise` is the share of pieces to hide."""
        inputs = tensors(encoder_inputs([example.window.inputs for example in batch]))
        pieces = inputs["pieces"]
        hidden = (torch.rand(pieces.shape) < noise) & (pieces > 0)
        inputs["pieces"] = pieces.masked_fill(hidden, self.vocabulary.special("[MASK]"))
        with half_precision():
            words = network.encoder(**inputs).float()
        gold = [one for example in batch for one in example.frames]
        losses = {"targets": _target_loss(network, words, batch)}
        if gold:
            targets = _pool(words, [[one.target for one in example.frames] for example in batch])
            losses |= _frame_losses(network.frames(targets), gold)
            losses |= self._role_losses(network, words, targets, batch)
        return {name: loss / max(len(gold), 1) for name, loss in losses.items()}

    def _role_losses(
        self, network: Network, words: Tensor, targets: Tensor, batch: Sequence[Example]
    ) -> dict[str, Tensor]:
        head = network.roles
        rows: list[tuple[np.ndarray, ...]] = []
        owners, gold = [], []
        for owner, (window, own, *_) in enumerate(batch):
            if own:
                parse = role_inputs(window.tree, [one.target for one in own])
                rows += zip(parse["paths"], repeat(parse["spans"]), parse["places"])
                owners += [owner] * len(own)
                gold += own
        paths, spans, places = (
            torch.from_numpy(stack(column)) for column in zip(*rows, strict=True)
        )
        lengths = torch.tensor([[len(row[0]), len(row[1])] for row in rows])
        frames = torch.tensor([one.frame for one in gold])
        roles = torch.from_numpy(trimmed(self.role_table[frames.numpy()]))

        query = head.query(targets, frames)
        own_words = head.word(words[:, : paths.shape[1]]).index_select(0, torch.tensor(owners))
        real = (torch.arange(paths.shape[1]) < lengths[:, :1])[..., None]
        states = head.reread(own_words, query, paths) * real
        with half_precision():
            states = states + head.lstm(states)[0]
        odds = head.find(states, spans, places)
        odds = odds.masked_fill(torch.arange(odds.shape[1]) >= lengths[:, 1:], NEVER)

        answers = torch.full(odds.shape, -1)
        for row, one in zip(answers.numpy(), gold, strict=True):
            for span, role in one.roles:
                row[span] = role
        filled = (answers >= 0).float()
        kept = (odds - filled * NEVER).topk(min(SPANS_KEPT, odds.shape[1])).indices
        kept_spans = spans[torch.arange(len(kept))[:, None], kept]
        with half_precision():
            scores = head.label(states, query, kept_spans, places.gather(1, kept), roles).float()
        over_spans, over_roles = normalise(scores + odds.gather(1, kept)[..., None], roles)
        wanted = F.one_hot(answers.gather(1, kept) + 1, roles.shape[1] + 1).float()
        fillers = wanted[..., 1:]
        fillers = torch.cat([(fillers.sum(1, keepdim=True) == 0).float(), fillers], 1)
        by_role = (over_spans * fillers / fillers.sum(1, keepdim=True)).sum()
        return {
            "spans": F.binary_cross_entropy_with_logits(odds, filled, reduction="sum") / 4,
            "roles": -(by_role + (over_roles * wanted).sum()) / 2,
        }


def _target_loss(network: Network, words: Tensor, batch: Sequence[Example]) -> Tensor:
    states = _pool(words, [example.candidates for example in batch])
    odds = network.targets(states, torch.from_numpy(np.vstack([one.priors for one in batch])))
    marked = [
        any(target == one.target for one in example.frames)
        for example in batch
        for target in example.candidates
    ]
    return F.binary_cross_entropy_with_logits(odds, torch.tensor(marked).float(), reduction="sum")


def _frame_losses(scores: Tensor, gold: Sequence[Gold]) -> dict[str, Tensor]:
    """Among the frames that the lexicon allows, and among all, which unseen targets need."""
    priors = np.full(scores.shape, NEVER, np.float32)
    for row, one in zip(priors, gold, strict=True):
        allowed = one.priors if one.frame in one.priors else {one.frame: 0.0}
        row[list(allowed)] = list(allowed.values())
    answers = torch.tensor([one.frame for one in gold])
    return {
        "frames": 2 * F.cross_entropy(scores + torch.from_numpy(priors), answers, reduction="sum"),
        "open": F.cross_entropy(scores, answers, reduction="sum") / 3,
    }


def _pool(words: Tensor, targets: Sequence[Sequence[Target]]) -> Tensor:
    weights = [pooling(own, words.shape[1]) for own in targets]
    pooled = torch.from_numpy(stack(weights)) @ words
    return pooled[torch.arange(pooled.shape[1]) < torch.tensor([[len(own)] for own in targets])]
