"""Fine-tuning, in rounds that can be resumed."""

import logging
import math
import random
import time
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from ...encoder.model import Encoder
from ...encoder.training import BASE, Optimizer, batches, pretrained, torch
from ...errors import ScriptsError
from ..lexicon import Lexicon, words_of
from ..types import Annotated
from .examples import Example, Teacher
from .export import export
from .network import Network
from .parser import EncoderParser
from .priors import Priors

BATCH_PIECES = 512
ROUND = 512
EXEMPLARS_A_SENTENCE = 7
RATES = {"encoder": 2e-4, "heads": 1.2e-3, "tables": 3e-3}

logger = logging.getLogger(__name__)


class Trainer:
    """Trains on fully annotated `text`, from the pretrained BERT encoder named by `base`."""

    def __init__(self, lexicon: Lexicon, text: Sequence[Annotated], base: str = BASE) -> None:
        if not any(frames for _, frames in text):
            raise ScriptsError("There are no frames to learn from. Give Docs with gold frames.")
        torch.manual_seed(0)
        lexicon = lexicon.including(text)
        labels = (label for words, _ in text for word in words for label in (word.dep_, word.tag_))
        bert, vocabulary = pretrained(base, labels)
        self.teacher = Teacher(vocabulary, Priors.count(lexicon, text))
        self.text = [example for one in text for example in self.teacher.from_text(one)]
        meanings = [
            " ".join([frame.replace("_", " "), *map(words_of, lexicon.units[frame])])
            for frame in lexicon.frames
        ]
        pieces = [
            vocabulary.tokenizer.encode(words, add_special_tokens=False).ids for words in meanings
        ]
        self.network = Network(bert, lexicon, pieces)
        self.optimizer = Optimizer(self.network, RATES, ("encoder", "frames.query"))
        self.done = {"text": 0.0, "exemplars": 0.0, "seconds": 0.0}

    def train(
        self,
        epochs: int,
        exemplars: Iterable[Annotated] = (),
        *,
        minutes: float = math.inf,
        checkpoint: Path | None = None,
    ) -> None:
        """Read the text `epochs` times, with a share of exemplars that falls to nothing.

        If that would take more than `minutes`, the schedule is squeezed to end on time. The
        `checkpoint` is written after each round, and training goes on from it if it exists.
        """
        if epochs < 1 or minutes <= 0:
            raise ScriptsError("Nothing would be learnt. Give `epochs` and `minutes` above 0.")
        if checkpoint and checkpoint.exists():
            self.restore(checkpoint)
        rng, done = random.Random(0), self.done
        text = [one for _ in range(epochs) for one in rng.sample(self.text, len(self.text))]
        unread = islice(exemplars, int(done["exemplars"]), None)
        started = time.monotonic() - done["seconds"]

        def progress(read: float) -> float:
            return min(max(read / len(text), (time.monotonic() - started) / 60 / minutes), 1)

        while progress(start := int(done["text"])) < 1:
            rng = random.Random(start)
            torch.manual_seed(start)
            some = text[start : start + ROUND]
            share = round(len(some) * EXEMPLARS_A_SENTENCE * (1 - progress(start) ** 2))
            cut = [self.teacher.from_exemplar(one, rng) for one in islice(unread, share)]
            steps = [
                b
                for part in (some, cut)
                for b in batches(part, lambda e: e.window.inputs, BATCH_PIECES)
            ]
            rng.shuffle(steps)
            totals: dict[str, list[float]] = {}
            for step, batch in enumerate(steps, 1):
                for name, loss in self._step(
                    batch, progress(start + len(some) * step / len(steps))
                ):
                    totals.setdefault(name, []).append(loss)
            done["text"] += len(some)
            done["exemplars"] += len(cut)
            done["seconds"] = time.monotonic() - started
            if checkpoint:
                self.optimizer.save(checkpoint, "", done)
            logger.info(
                "%.0f%%, %d sentences and %d exemplars read: %s",
                100 * progress(done["text"]), done["text"], done["exemplars"],
                ", ".join(f"{name} {np.mean(totals[name]):.3f}" for name in sorted(totals)),
            )  # fmt: skip

    def parser(self) -> EncoderParser:
        """The network as it stands, in the int8 form that runs without PyTorch."""
        example = max(self.text, key=lambda example: len(example.frames))
        graphs = export(self.network, self.teacher, example)
        return EncoderParser(Encoder(self.teacher.vocabulary, graphs), self.teacher.priors)

    def restore(self, checkpoint: Path) -> None:
        """Take up the state that `train` wrote."""
        self.done = self.optimizer.restore(checkpoint, "")  # type: ignore[assignment]

    def _step(self, batch: Sequence[Example], progress: float) -> list[tuple[str, float]]:
        # The text is read many times and needs dropout. An exemplar is read once or twice.
        is_text = any(example.candidates for example in batch)
        self.network.train(is_text)
        losses = self.teacher.losses(self.network, batch, noise=0.05 * is_text)
        self.optimizer.step(torch.stack(list(losses.values())).sum(), progress)
        source = "text" if is_text else "exemplar"
        return [(f"{source} {name}", loss.item()) for name, loss in losses.items()]
