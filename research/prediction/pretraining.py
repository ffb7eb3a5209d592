"""The loss of the pretrained predictor, and its training."""

import copy
import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding

from research.prediction.batches import Batch, Data
from research.prediction.muon import Muon
from research.prediction.network import SLOTS, Network
from spacy_scripts.prediction.pretrained.inputs import EMPTY

# These were set by judgement.
RATE, TABLE_RATE, DECAY, WARM_UP = 3e-3, 9e-3, 0.2, 60
BATCH_STORIES = 16
FILLERS_WEIGHT = 0.5
AVERAGED_SHARE = 1 / 8
"""The weights that are kept are a running average over about this share of the updates."""


def scores(network: Network, batch: Batch) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The scores of the predicates, those of the fillers, and the vectors that join the two."""
    terms = network.terms(*batch.terms)
    filler_terms = terms[batch.fillers]
    rows, fillers, wanted = network.answers(terms[batch.predicates], filler_terms)
    of_rows, of_fillers, _ = network.reader(
        terms, rows, fillers, filler_terms, *batch.events, batch.windows, batch.questions
    )
    return of_rows, of_fillers.masked_fill(~batch.possible, -1e4), wanted, fillers


def losses(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """The mean loss on the predicate with the slot of the one asked about, and on other fillers."""
    of_rows, of_fillers, wanted, fillers = scores(network, batch)
    asked, (row, *_, slot) = batch.questions[:, 0], batch.answers.T
    wanted = embedding(row, wanted.flatten(1)).unflatten(1, (SLOTS, -1))
    of_fillers = (of_fillers + wanted @ fillers.T).log_softmax(2)
    in_slots = of_fillers[:, :3].gather(2, asked[:, None, None].expand(-1, 3, 1))[..., 0]
    of_slot = cross_entropy(in_slots, slot, reduction="none") * (asked != EMPTY)
    is_given = (torch.arange(SLOTS) == slot[:, None]) & (asked[:, None] != EMPTY)
    of_others = -of_fillers.gather(2, batch.answers[:, 1:5, None])[..., 0] * ~is_given
    return cross_entropy(of_rows, row) + of_slot.mean(), of_others.sum(1).mean()


def passes(data: Data, network: Network, readings: np.ndarray, count: int) -> Iterator[Network]:
    """The averaged network after each pass, which reads a story `readings` times on average.

    Muon trains the matrices and AdamW the rest, with a warm-up and then a linear decay.
    """
    rng = np.random.default_rng(0)
    average = copy.deepcopy(network).eval()
    tables = [network.terms.table.weight]
    others = [own for own in network.train().parameters() if own is not tables[0]]
    groups = [
        {"params": tables, "lr": TABLE_RATE},
        {"params": [own for own in others if own.ndim != 2], "weight_decay": 0},
    ]
    matrices = [own for own in others if own.ndim == 2]
    optimizers = (
        torch.optim.AdamW(groups, RATE, (0.9, 0.98), weight_decay=DECAY, fused=True),
        Muon(matrices, RATE, DECAY),
    )
    batches = math.ceil(readings.sum() / BATCH_STORIES)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda done: min((done + 1) / WARM_UP, 1.05 - done / (batches * count))
        )
        for optimizer in optimizers
    ]
    for number in range(count):
        times = (readings + rng.random(len(readings))).astype(int)
        stories = rng.permutation(np.repeat(np.arange(len(readings)), times))
        for done, own in enumerate(np.array_split(stories, batches), number * batches + 1):
            of_predicates, of_fillers = losses(network, data.batch(own, rng))
            (of_predicates + FILLERS_WEIGHT * of_fillers).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            for optimizer, schedule in zip(optimizers, schedules, strict=True):
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
            for kept, latest in zip(average.parameters(), network.parameters(), strict=True):
                kept.data.lerp_(latest.data, min(1, 1 / (done * AVERAGED_SHARE)))
        yield average
