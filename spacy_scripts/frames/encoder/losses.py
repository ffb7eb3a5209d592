"""The losses of the network's heads on a batch of examples."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ...encoder.network import NEVER
from ...encoder.training import half_precision, tensors
from ...encoder.windows import encoder_inputs, stack
from ..types import Target
from .examples import Example, GoldFrame
from .inputs import pooling, trimmed
from .network import SPANS_KEPT, Network, RoleHead, normalise

# Set by judgement. "open" is the choice among all frames, which unseen targets need.
WEIGHTS = {"targets": 1, "frames": 2, "open": 1 / 3, "spans": 1 / 4, "roles": 1 / 2}
MASKED_SHARE = 0.05


def losses(
    network: Network, batch: Sequence[Example], role_table: np.ndarray, mask: int
) -> dict[str, Tensor]:
    """Each loss for each frame of the batch. In training mode, some pieces become `mask`."""
    inputs = tensors(encoder_inputs([example.window.inputs for example in batch]))
    pieces = inputs["pieces"]
    hidden = (torch.rand(pieces.shape) < MASKED_SHARE * network.training) & (pieces > 0)
    inputs["pieces"] = pieces.masked_fill(hidden, mask)
    with half_precision():
        words = network.encoder(**inputs).float()
    gold = [one for example in batch for one in example.frames]
    sums = {"targets": _target_loss(network, words, batch)}
    if gold:
        targets = _pool(words, [[one.target for one in example.frames] for example in batch])
        sums |= _frame_losses(network.frames(targets), gold)
        sums |= _role_losses(network.roles, words, targets, batch, role_table)
    return {name: WEIGHTS[name] * loss / max(len(gold), 1) for name, loss in sums.items()}


def _role_losses(
    head: RoleHead, words: Tensor, targets: Tensor, batch: Sequence[Example], role_table: np.ndarray
) -> dict[str, Tensor]:
    """Of finding the spans that fill some role, and of matching the best spans with roles."""
    rows: list[tuple[np.ndarray, ...]] = []
    owners, gold = [], []
    for owner, (window, own, *_) in enumerate(batch):
        if own:
            parse = window.syntax([one.target for one in own])
            rows += zip(parse["paths"], repeat(parse["spans"]), parse["places"])
            owners += [owner] * len(own)
            gold += own
    paths, spans, places = (torch.from_numpy(stack(column)) for column in zip(*rows, strict=True))
    lengths = torch.tensor([[len(row[0]), len(row[1])] for row in rows])
    frames = torch.tensor([one.frame for one in gold])
    roles = torch.from_numpy(trimmed(role_table[frames.numpy()]))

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
    # The gold spans are always among those kept.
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
        "spans": F.binary_cross_entropy_with_logits(odds, filled, reduction="sum"),
        "roles": -(by_role + (over_roles * wanted).sum()),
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


def _frame_losses(scores: Tensor, gold: Sequence[GoldFrame]) -> dict[str, Tensor]:
    """Among the frames that the lexicon allows, and among all."""
    priors = np.full(scores.shape, NEVER, np.float32)
    for row, one in zip(priors, gold, strict=True):
        allowed = one.priors if one.frame in one.priors else {one.frame: 0.0}
        row[list(allowed)] = list(allowed.values())
    answers = torch.tensor([one.frame for one in gold])
    return {
        "frames": F.cross_entropy(scores + torch.from_numpy(priors), answers, reduction="sum"),
        "open": F.cross_entropy(scores, answers, reduction="sum"),
    }


def _pool(words: Tensor, targets: Sequence[Sequence[Target]]) -> Tensor:
    weights = [pooling(own, words.shape[1]) for own in targets]
    pooled = torch.from_numpy(stack(weights)) @ words
    return pooled[torch.arange(pooled.shape[1]) < torch.tensor([[len(own)] for own in targets])]
