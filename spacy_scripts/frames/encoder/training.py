"""Fine-tuning, in rounds that can be resumed."""

import hashlib
import logging
import random
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np

from ...encoder.model import Encoder
from ...encoder.training import BASE, Optimizer, batches, pretrained, torch
from ...errors import ScriptsError
from ..lexicon import Lexicon, words_of
from ..types import Annotated
from .examples import Example, exemplar_example, text_examples
from .export import export
from .inputs import role_table
from .losses import WEIGHTS, losses
from .network import Network
from .parser import EncoderParser
from .priors import Priors

# These were set by judgement.
BATCH_PIECES = 512
ROUND_SIZE = 512
EXEMPLARS_PER_SENTENCE = 7
RATES = {"encoder": 2e-4, "heads": 1.2e-3, "tables": 3e-3}

logger = logging.getLogger(__name__)


class Trainer:
    """Trains on fully annotated `text`, from the pretrained BERT encoder named by `base`."""

    def __init__(self, lexicon: Lexicon, text: Sequence[Annotated], base: str = BASE) -> None:
        if not any(frames for _, frames in text):
            raise ScriptsError("There are no frames to learn from. Give Docs with gold frames.")
        torch.manual_seed(0)
        lexicon = lexicon.including(text)
        pairs = ((tree.deps[word], tree.tags[word]) for (tree, words), _ in text for word in words)
        bert, self.vocabulary = pretrained(base, (label for pair in pairs for label in pair))
        self.priors, self.role_table = Priors.count(lexicon, text), role_table(lexicon)
        self.text = [e for one in text for e in text_examples(self.vocabulary, self.priors, one)]
        meanings = (
            " ".join([frame.replace("_", " "), *map(words_of, lexicon.units[frame])])
            for frame in lexicon.frames
        )
        encode = self.vocabulary.tokenizer.encode
        pieces = [encode(words, add_special_tokens=False).ids for words in meanings]
        self.network = Network(bert, lexicon, pieces)
        self.optimizer = Optimizer(self.network, RATES, ("encoder", "frames.query"))
        self._data_digest = _digest(repr((base, lexicon)), text)

    def train(
        self, epochs: int, exemplars: Iterable[Annotated] = (), *, checkpoint: Path | None = None
    ) -> None:
        """Read the text `epochs` times, with a share of exemplars that falls to nothing.

        The `checkpoint` is written after each round and deleted at the end. If it exists, training
        goes on from it, provided that the data and the settings are the same.
        """
        if epochs < 1:
            raise ScriptsError("Nothing would be learnt. Give `epochs` above 0.")
        settings = (epochs, BATCH_PIECES, ROUND_SIZE, EXEMPLARS_PER_SENTENCE, RATES, WEIGHTS)
        run, done, saved_digest = f"{self._data_digest} {settings}", 0, ""
        if checkpoint and checkpoint.exists():
            done, saved_digest = cast(tuple[int, str], self.optimizer.restore(checkpoint, run))
        rng = random.Random(0)
        text = [one for _ in range(epochs) for one in rng.sample(self.text, len(self.text))]
        unread, digest = iter(exemplars), ""
        for start in range(0, len(text), ROUND_SIZE):
            end = min(start + ROUND_SIZE, len(text))
            count = (end - start) * EXEMPLARS_PER_SENTENCE * (1 - (start / len(text)) ** 2)
            drawn = list(islice(unread, round(count)))
            digest = _digest(digest, drawn)
            if end == done and digest != saved_digest:
                raise ScriptsError(
                    f"{checkpoint} was trained on other exemplars. Delete it to start afresh."
                )
            if end > done:
                self._train_round(text[start:end], drawn, start, len(text))
                if checkpoint:
                    self.optimizer.save(checkpoint, run, (end, digest))
        if checkpoint:
            checkpoint.unlink()

    def parser(self) -> EncoderParser:
        """The network as it stands, in the int8 form that runs without PyTorch."""
        example = max(self.text, key=lambda example: len(example.frames))
        graphs = export(self.network, self.role_table, example)
        return EncoderParser(Encoder(self.vocabulary, graphs), self.priors)

    def _train_round(
        self, text: list[Example], exemplars: list[Annotated], start: int, total: int
    ) -> None:
        """Learn from `text`, which follows `start` of the `total` examples of text."""
        rng = random.Random(start)
        torch.manual_seed(start)
        cropped = [exemplar_example(self.vocabulary, self.priors, one, rng) for one in exemplars]
        steps = [
            (source, batch)
            for source, examples in (("text", text), ("exemplar", cropped))
            for batch in batches(examples, lambda example: example.window.inputs, BATCH_PIECES)
        ]
        rng.shuffle(steps)
        history: dict[str, list[float]] = {}
        for number, (source, batch) in enumerate(steps, 1):
            # The text is read many times and needs dropout. An exemplar is read once or twice.
            self.network.train(source == "text")
            parts = losses(self.network, batch, self.role_table, self.vocabulary.special("[MASK]"))
            progress = (start + len(text) * number / len(steps)) / total
            self.optimizer.step(torch.stack(list(parts.values())).sum(), progress)
            for name, loss in parts.items():
                history.setdefault(f"{source} {name}", []).append(loss.item())
        means = ", ".join(f"{name} {np.mean(history[name]):.3f}" for name in sorted(history))
        logger.info("%d of %d sentences read: %s", start + len(text), total, means)


def _digest(earlier: str, sentences: Iterable[Annotated]) -> str:
    """A hash of an earlier one and of all that training reads of the sentences."""
    digest = hashlib.sha256(earlier.encode())
    for (tree, words), frames in sentences:
        columns = (tree.texts, tree.lemmas, tree.pos, tree.tags, tree.deps, tree.heads)
        digest.update(repr(([c[words.start : words.stop] for c in columns], frames)).encode())
    return digest.hexdigest()
