"""The losses of the network's heads on a batch."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional as F

from ...encoder.network import NEVER
from ...encoder.training import half_precision
from .examples import NONE_FITS
from .network import SPANS_KEPT, Network, RoleHead, normalise
from .priors import UNLISTED_PRIOR

# These were set by judgement. "open" is the choice among all frames, which unseen targets need.
EARLY_WEIGHTS = {
    "targets": 1, "frames": 2, "open": 1 / 3, "each fits": 1 / 2, "any fits": 0,
    "spans": 1 / 4, "roles": 1 / 2,
}  # fmt: skip
LATE_WEIGHTS = EARLY_WEIGHTS | {"each fits": 1 / 8, "any fits": 1}
"""Once a word's frames are told apart, the question becomes whether any of them fits."""
FRAMES_ONLY_WEIGHT = 4.0
"""In "any fits", of a sentence with no roles marked. Only those few show a missing sense."""
MASKED_SHARE = 0.05

Batch = Mapping[str, Tensor]


def losses(network: Network, batch: Batch, role_table: Tensor, mask: int) -> dict[str, Tensor]:
    """Each loss for each frame of the batch. Some of its word pieces become `mask`."""
    pieces = batch["pieces"]
    hidden = (torch.rand(pieces.shape, device=pieces.device) < MASKED_SHARE) & (pieces > 0)
    with half_precision(pieces.device.type):
        words = network.encoder(pieces.masked_fill(hidden, mask), batch["features"], batch["ends"])

    def pooled(name: str) -> Tensor:
        states = batch[f"{name}_weights"] @ words.float()
        return states.flatten(0, 1).index_select(0, batch[f"{name}_rows"])

    odds, targets = network.targets(pooled("candidate"), batch["priors"]), pooled("target")
    sums = {"targets": _logistic(odds, batch["marks"]).sum()}
    if len(targets):
        sums |= _frame_losses(network.frames(targets), batch)
        sums |= _role_losses(network.roles, words.float(), targets, batch, role_table)
    return {name: loss / max(len(targets), 1) for name, loss in sums.items()}


def _frame_losses(scores: Tensor, batch: Batch) -> dict[str, Tensor]:
    """Of choosing among the word's frames and among all, and of judging whether its frames fit.

    A word's uses in one of its frames teach that the others do not fit there.
    """
    frames, scores, fit_odds = batch["frames"], scores[:, :-1], scores[:, :-1] - scores[:, -1:]
    priors = torch.where(batch["is_listed"], NEVER, UNLISTED_PRIOR)[:, None]
    priors = priors.repeat(1, scores.shape[1])
    priors[batch["listed"].unbind(1)] = batch["listed_priors"]
    chosen = torch.arange(scores.shape[1], device=scores.device) == frames[:, None]
    judged = chosen | (priors > UNLISTED_PRIOR)
    any_fits = _logistic(fit_odds.masked_fill(~judged, NEVER).logsumexp(1), frames != NONE_FITS)
    return {
        "frames": F.cross_entropy(scores + priors, frames, ignore_index=NONE_FITS, reduction="sum"),
        "open": F.cross_entropy(scores, frames, ignore_index=NONE_FITS, reduction="sum"),
        "each fits": (_logistic(fit_odds, chosen) * judged).sum(),
        "any fits": any_fits @ torch.where(batch["has_roles"], 1.0, FRAMES_ONLY_WEIGHT),
    }


def _role_losses(
    head: RoleHead, words: Tensor, targets: Tensor, batch: Batch, role_table: Tensor
) -> dict[str, Tensor]:
    """Of finding the spans that fill some role, and of matching the best spans with roles."""
    paths, spans, places, lengths = (batch[name] for name in "paths spans places lengths".split())
    frames, device = batch["frames"].clamp(min=0), words.device
    roles, query = role_table[frames], head.query(targets, frames)
    own_words = head.word(words[:, : paths.shape[1]]).index_select(0, batch["owners"])
    real = torch.arange(paths.shape[1], device=device) < lengths
    states = head.reread(own_words, query, paths) * real[..., None]
    with half_precision():  # On a GPU, the LSTM stays in full precision.
        states = states + head.lstm(states)[0]
    padding = torch.arange(spans.shape[1], device=device) >= lengths * (lengths + 1) // 2
    odds = head.find(states, spans, places).masked_fill(padding, NEVER)

    row, span, role = batch["fillers"].unbind(1)
    answers = torch.zeros_like(odds, dtype=torch.long).index_put((row, span), role + 1)
    # The gold spans are always among those kept.
    kept = (odds - (answers > 0) * NEVER).topk(min(SPANS_KEPT, odds.shape[1])).indices
    kept_spans = spans.take_along_dim(kept[..., None], 1)
    with half_precision(device.type):
        scores = head.label(states, query, kept_spans, places.gather(1, kept), roles).float()
    over_spans, over_roles = normalise(scores + odds.gather(1, kept)[..., None], roles)
    wanted = F.one_hot(answers.gather(1, kept), roles.shape[1] + 1).float()
    fillers = wanted[..., 1:]
    fillers = torch.cat([(fillers.sum(1, keepdim=True) == 0).float(), fillers], 1)
    by_role = (over_spans * fillers / fillers.sum(1, keepdim=True)).sum((1, 2))
    counted = batch["has_roles"].float()
    return {
        "spans": _logistic(odds, answers > 0).sum(1) @ counted,
        "roles": -(by_role + (over_roles * wanted).sum((1, 2))) @ counted,
    }


def _logistic(odds: Tensor, answers: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(odds, answers.float(), reduction="none")
