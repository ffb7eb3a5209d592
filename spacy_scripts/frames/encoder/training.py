"""Fine-tuning, on a GPU if there is one, in epochs that can be resumed."""

import hashlib
import logging
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, cast

from ...encoder.model import Encoder
from ...encoder.training import BASE, Optimizer, batches, pretrained, tensors, torch
from ...encoder.windows import Arrays, Vocabulary
from ...errors import ScriptsError
from ..lexicon import Lexicon, words_of
from ..types import NO_FRAME, Annotated
from .batch import collate
from .examples import Marked, examples_of
from .export import export
from .inputs import role_table
from .losses import EARLY_WEIGHTS, LATE_WEIGHTS, losses
from .network import Network
from .parser import EncoderParser
from .priors import Priors

logger = logging.getLogger(__name__)

GPU_FEEDERS = 4 if sys.platform == "linux" else 0
"""The processes that prepare batches for a GPU. They are cheap to start only where they fork."""


class Source(NamedTuple):
    """Sentences that are only partly annotated, and how many times they are read.

    If it `fades`, less of it is read in each epoch, so that training ends mostly on the rest.
    """

    sentences: Sequence[Annotated]
    marked: Marked
    passes: float = 1.0
    fades: bool = False

    def share(self, epoch: int, epochs: int) -> int:
        """How many sentences are read in an epoch."""
        weights = [1 - self.fades * (number / epochs) ** 2 for number in range(epochs)]
        return round(len(self.sentences) * self.passes * weights[epoch] / sum(weights))


class Steps(NamedTuple):
    """The words of a batch, and the learning rates. The defaults suit a few thousand sentences."""

    words: int = 400
    encoder: float = 2e-4
    heads: float = 1.2e-3
    tables: float = 3e-3


Batch = list[tuple[Annotated, Marked]]


class Trainer:
    """Trains on fully annotated `text`, from the pretrained BERT encoder named by `base`."""

    def __init__(self, lexicon: Lexicon, text: Sequence[Annotated], base: str = BASE) -> None:
        if not any(frames for _, frames in text):
            raise ScriptsError("There are no frames to learn from. Give Docs with gold frames.")
        torch.manual_seed(0)
        lexicon = lexicon.including(text)
        pairs = ((tree.deps[word], tree.tags[word]) for (tree, words), _ in text for word in words)
        bert, self.vocabulary = pretrained(base, (label for pair in pairs for label in pair))
        self.text, self.base, self.priors = text, base, Priors.count(lexicon, text)
        meanings = (
            " ".join([frame.replace("_", " "), *map(words_of, lexicon.units[frame])])
            for frame in lexicon.frames
        )
        encode = self.vocabulary.tokenizer.encode
        pieces = [encode(words, add_special_tokens=False).ids for words in meanings]
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = Network(bert, lexicon, pieces).to(self.device)
        self.role_table = torch.from_numpy(role_table(lexicon)).to(self.device)

    def train(
        self,
        epochs: int,
        sources: Sequence[Source] = (),
        *,
        steps: Steps = Steps(),  # noqa: B008 (It cannot be changed.)
        checkpoint: Path | None = None,
    ) -> None:
        """Read the text `epochs` times, each time with a share of the `sources`.

        The `checkpoint` is written after each epoch and deleted at the end. If it exists, training
        goes on from it, provided that the data and the settings are the same.
        """
        if epochs < 1:
            raise ScriptsError("Nothing would be learnt. Give `epochs` above 0.")
        self._check(sources)
        sources = [Source(self.text, Marked.EVERYTHING, epochs), *sources]
        rates = {"encoder": steps.encoder, "heads": steps.heads, "tables": steps.tables}
        optimizer = Optimizer(self.network, rates, ("encoder", "frames.query"))
        run, done = "", 0
        if checkpoint:
            settings = (self.base, self.priors.lexicon, steps, EARLY_WEIGHTS, LATE_WEIGHTS)
            run = _digest(settings, sources)
            done = cast(int, optimizer.restore(checkpoint, run)) if checkpoint.exists() else 0
        for epoch, plan in islice(enumerate(_epochs(sources, epochs, steps.words)), done, None):
            torch.manual_seed(epoch)
            weights = LATE_WEIGHTS if epoch > epochs // 3 else EARLY_WEIGHTS
            totals = dict.fromkeys(weights, torch.zeros((), device=self.device))
            for step, arrays in enumerate(self._collated(plan), 1):
                parts = self._losses(arrays)
                loss = torch.stack([weights[name] * part for name, part in parts.items()]).sum()
                optimizer.step(loss, (epoch + step / len(plan)) / epochs)
                totals |= {name: totals[name] + part.detach() for name, part in parts.items()}
            means = ", ".join(f"{name} {total / len(plan):.3f}" for name, total in totals.items())
            logger.info("Epoch %d of %d: %s", epoch + 1, epochs, means)
            if checkpoint:
                optimizer.save(checkpoint, run, epoch + 1)
        if checkpoint:
            checkpoint.unlink()

    def parser(self) -> EncoderParser:
        """The network as it stands, in the int8 form that runs without PyTorch."""
        richest = max(self.text, key=lambda annotated: len(annotated.frames))
        examples = examples_of(self.vocabulary, self.priors, richest, Marked.EVERYTHING)
        example = max(examples, key=lambda example: len(example.frames))
        graphs = export(self.network, self.role_table.cpu().numpy(), example)
        return EncoderParser(Encoder(self.vocabulary, graphs), self.priors)

    def _check(self, sources: Iterable[Source]) -> None:
        roles: dict[str, dict] = self.priors.lexicon.roles | {NO_FRAME: {}}
        for (tree, words), frames in (one for source in sources for one in source.sentences):
            for found in frames:
                known = roles.get(found.frame)
                if known is None or any(role.name not in known for role in found.roles):
                    raise ScriptsError(
                        f"'{' '.join(tree.texts[word] for word in words)}' has a frame or role "
                        "that the lexicon lacks. Leave it out, or use `lexicon.including(...)`."
                    )

    def _collated(self, plan: Any) -> Iterable[Arrays]:
        workers = GPU_FEEDERS if self.device.type == "cuda" else 0
        collating = partial(_collate, self.vocabulary, self.priors)
        return torch.utils.data.DataLoader(plan, None, collate_fn=collating, num_workers=workers)

    def _losses(self, batch: Arrays) -> dict[str, torch.Tensor]:
        arrays = {name: one.to(self.device) for name, one in tensors(batch).items()}
        mask = self.vocabulary.special("[MASK]")
        return losses(self.network.train(), arrays, self.role_table, mask)


def _collate(vocabulary: Vocabulary, priors: Priors, batch: Batch) -> Arrays:
    return collate([example for one in batch for example in examples_of(vocabulary, priors, *one)])


def _epochs(sources: Sequence[Source], epochs: int, words: int) -> Iterator[list[Batch]]:
    """Each epoch's batches, in which the sources are mixed."""
    rng = random.Random(0)
    streams = [_shuffled_forever(source, rng) for source in sources]
    for epoch in range(epochs):
        read = [
            (annotated, source.marked)
            for source, stream in zip(sources, streams, strict=True)
            for annotated in islice(stream, source.share(epoch, epochs))
        ]
        rng.shuffle(read)
        plan = list(batches(read, lambda item: len(item[0].sentence.words), words))
        yield rng.sample(plan, len(plan))


def _shuffled_forever(source: Source, rng: random.Random) -> Iterator[Annotated]:
    while True:
        yield from rng.sample(source.sentences, len(source.sentences))


def _digest(settings: object, sources: Iterable[Source]) -> str:
    """A hash of the settings and of all that training reads of the sentences."""
    digest = hashlib.sha256(repr(settings).encode())
    for sentences, *how in sources:
        digest.update(repr(how).encode())
        for (tree, words), frames in sentences:
            columns = (tree.texts, tree.lemmas, tree.pos, tree.tags, tree.deps, tree.heads)
            digest.update(repr(([c[words.start : words.stop] for c in columns], frames)).encode())
    return digest.hexdigest()
