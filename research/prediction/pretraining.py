"""Pretraining on arrays of examples, on a GPU if there is one. It needs only NumPy and PyTorch."""

import copy
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding

from research.prediction.network import WINDOW, Network, Shape

Arrays = Mapping[str, np.ndarray]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass(frozen=True)
class Settings:
    """The schedule, and how the examples are varied."""

    passes: int = 16
    stories: int = 32
    rate: float = 2e-3
    decay: float = 0.1
    optimizer: str = "adam"
    feature_dropout: float = 0.1
    event_dropout: float = 0.05
    far_dropout: float = 0.0
    word_dropout: float = 0.0
    slots_weight: float = 0.5
    smoothing: float = 0.0
    seed: int = 0


# The shares of examples that are put as users put them, set by judgement.
NOTHING_AFTER = {"anyone": 0.65, "participant": 0.12}
SHORT_CONTEXT, ONLY_PLES, NO_ENTITY, NO_TEXT = 0.08, 0.08, 0.2, 0.04
UNKNOWN_SCRIPT = 0.25


class Batch(NamedTuple):
    """Some stories' examples, with terms, events and fillers numbered within the batch."""

    terms: Sequence[Tensor]
    predicates: Tensor
    fillers: Tensor
    events: Sequence[Tensor]
    windows: Tensor
    questions: Tensor
    possible: Tensor
    answers: Tensor
    """The row, the four fillers, and the slot of the one asked about."""


class Data:
    """Draws batches from the arrays of `examples.training_arrays`."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.situation, sizes, self.readings = arrays["stories"].T
        self.bounds = np.cumsum([0, *sizes])
        self.filler_bounds = np.cumsum([0, *arrays["situations"][:, 0]])
        self.is_ple = (arrays["participants"][:, :3] > 1).any(1) & arrays["is_verb"]

    def batch(self, stories: np.ndarray, settings: Settings, rng: np.random.Generator | None) -> Batch:
        """With no `rng`, nothing is varied."""
        arrays = self.arrays
        spans = [np.arange(*self.bounds[story : story + 2]) for story in stories]
        examples = arrays["examples"][np.concatenate(spans)]
        situations, own = np.unique(self.situation[stories], return_inverse=True)
        own = np.repeat(own, list(map(len, spans)))
        windows, asked, entity = arrays["windows"][examples[:, 0]], examples[:, 6], examples[:, 7]
        if rng:
            windows = self._vary(windows, asked == 0, settings, rng)
            entity = np.where((rng.random(len(asked)) < NO_ENTITY) & (asked > 1), -1, entity)

        # The first two fillers are the same in every situation.
        ranges = [np.arange(self.filler_bounds[n] + 2, self.filler_bounds[n + 1]) for n in situations]
        offsets = np.cumsum([0, *map(len, ranges)])
        fillers = np.concatenate([[0, 1], *ranges])
        owner = np.repeat(np.arange(-1, len(ranges)), [2, *map(len, ranges)])
        possible = arrays["possible"][fillers].T & ((owner == own[:, None]) | (owner < 0))[:, None]

        def renumbered(numbers: np.ndarray, situation: np.ndarray) -> np.ndarray:
            return numbers + (numbers > 1) * offsets[situation, None]

        events, inverse = np.unique(np.append(windows, 0), return_inverse=True)
        windows = inverse[:-1].reshape(windows.shape)
        of_event = np.zeros(len(events), int)
        of_event[windows] = own[:, None, None]
        words, sentences = arrays["words"][events], arrays["sentences"][events]
        if rng:
            is_bare = (rng.random(len(situations)) < NO_TEXT)[of_event]
            words[is_bare, 4:] = 0
            words[:, 4:] *= rng.random(words[:, 4:].shape) >= settings.word_dropout
            sentences = np.where(is_bare, -events, sentences)
        topics = arrays["situations"][situations, 1]
        parts = [words, arrays["predicates"], arrays["fillers"][fillers], topics]
        terms, inverse = np.unique(np.concatenate([p.ravel() for p in parts]), return_inverse=True)
        words, predicates, fillers, topics = np.split(inverse, np.cumsum([p.size for p in parts])[:-1])
        features, weights = arrays["features"][terms], arrays["weights"][terms]
        if rng:
            kept = rng.random(weights.shape) >= settings.feature_dropout
            kept &= rng.random((len(terms), 1)) >= settings.feature_dropout
            kept &= ~arrays["is_of_a_script"][features] | (rng.random() >= UNKNOWN_SCRIPT)
            is_word = arrays["vectors"][terms].any(1, keepdims=True)
            weights = weights * (kept | ~is_word)
        answers = renumbered(examples[:, 2:7], own)
        return Batch(
            _tensors(features, weights, arrays["vectors"][terms]),
            *_tensors(predicates, fillers),
            _tensors(
                words.reshape(len(events), -1),
                arrays["rows"][events],
                sentences,
                renumbered(arrays["participants"][events], of_event),
                arrays["entities"][events],
            ),
            *_tensors(
                windows,
                np.column_stack([answers[:, 4], entity, topics[own]]),
                possible,
                np.column_stack([examples[:, 1], answers[:, :4], examples[:, 8]]),
            ),
        )

    def _vary(self, windows: np.ndarray, anyone: np.ndarray, settings: Settings, rng: np.random.Generator) -> np.ndarray:
        size = len(windows)
        kept = (windows > 0) & (rng.random(windows.shape) >= settings.event_dropout + settings.far_dropout * np.minimum(np.arange(WINDOW) / 8, 1) ** 2)
        kept &= self.is_ple[windows] | (rng.random((size, 1, 1)) >= ONLY_PLES)
        kept[:, 1] &= (rng.random(size) >= np.where(anyone, *NOTHING_AFTER.values()))[:, None]
        reach = np.where(rng.random(size) < SHORT_CONTEXT, rng.integers(1, 6, size), WINDOW)
        kept &= kept.cumsum(2) <= reach[:, None, None]
        return np.take_along_axis(windows * kept, np.argsort(~kept, 2, kind="stable"), 2)


def _tensors(*arrays: np.ndarray) -> list[Tensor]:
    return [torch.from_numpy(array).to(DEVICE, non_blocking=True) for array in arrays]


def scores(network: Network, batch: Batch) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The scores of the predicates, those of the fillers, and the vectors that join the two."""
    with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
        terms = network.terms(*batch.terms)
        rows, fillers, wanted = network.answers(terms[batch.predicates], terms[batch.fillers])
        of_rows, of_fillers, _ = network.reader(
            terms, rows, fillers, terms[batch.fillers], *batch.events, batch.windows, batch.questions
        )
    return of_rows, of_fillers.masked_fill(~batch.possible, -1e4), wanted.float(), fillers.float()


def answered(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """Log probabilities of the predicates, and of each slot's fillers given the true predicate."""
    of_rows, of_fillers, wanted, fillers = scores(network, batch)
    of_fillers = of_fillers + embedding(batch.answers[:, 0], wanted.flatten(1)).unflatten(1, (4, -1)) @ fillers.T * AFFINITY
    return of_rows.log_softmax(1), of_fillers.log_softmax(2)


AFFINITY = 1


def loss(network: Network, batch: Batch, settings: Settings, teachers: Sequence[Network] = ()) -> Tensor:
    """The negative log-likelihood of the predicate, of its fillers, and of the asked one's slot."""
    of_rows, of_fillers = answered(network, batch)
    asked, answers = batch.questions[:, 0], batch.answers
    in_slots = of_fillers[:, :3].gather(2, asked[:, None, None].expand(-1, 3, 1))[..., 0]
    slot = cross_entropy(in_slots, answers[:, 5], reduction="none") * (asked > 0)
    fillers = -of_fillers.gather(2, answers[:, 1:5, None])[..., 0]
    is_asked = (torch.arange(4, device=DEVICE) == answers[:, 5, None]) & (asked[:, None] > 0)
    predicate = cross_entropy(of_rows, answers[:, 0], label_smoothing=settings.smoothing)
    if teachers:
        with torch.no_grad():
            taught = torch.stack([scores(t, batch)[0] for t in teachers]).mean(0).softmax(1)
        predicate = 0.2 * predicate + 0.8 * cross_entropy(of_rows, taught)
    return predicate + slot.mean() + settings.slots_weight * (fillers * ~is_asked).sum(1).mean()


def pretrain(
    data: Data, network: Network, settings: Settings, teachers: Sequence[Network] = (),
    after_pass: Callable[[int, Network], None] = lambda *_: None,
) -> Network:
    """AdamW with a warm-up and a linear decay. The result is a running average of the weights."""
    rng = np.random.default_rng(settings.seed)
    network.to(DEVICE).train()
    average = copy.deepcopy(network).eval()
    named = dict(network.named_parameters())
    tables = [p for name, p in named.items() if "table" in name]
    matrices = [p for name, p in named.items() if p.ndim == 2 and "table" not in name]
    others = [p for p in named.values() if p.ndim != 2]
    groups = [{"params": tables, "lr": 3 * settings.rate}, {"params": others, "weight_decay": 0}]
    optimizers = []
    if settings.optimizer == "muon":
        optimizers.append(torch.optim.Muon(matrices, settings.rate, settings.decay, adjust_lr_fn="match_rms_adamw"))
    else:
        groups.append({"params": matrices})
    optimizers.append(torch.optim.AdamW(groups, settings.rate, (0.9, 0.98), weight_decay=settings.decay, fused=True))
    stories = np.repeat(np.arange(len(data.readings)), data.readings)
    each = math.ceil(len(stories) / settings.stories)
    steps = each * settings.passes
    schedules = [torch.optim.lr_scheduler.LambdaLR(o, lambda n: min((n + 1) / 60, 1.05 - n / steps)) for o in optimizers]
    step = 0
    for done in range(settings.passes):
        for own in np.array_split(rng.permutation(stories), each):
            loss(network, data.batch(own, settings, rng), settings, teachers).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            for optimizer, schedule in zip(optimizers, schedules):
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
            step += 1
            with torch.no_grad():
                torch._foreach_lerp_(list(average.parameters()), list(network.parameters()), min(1, 8 / step))
        after_pass(done, average)
    return average
