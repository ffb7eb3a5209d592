"""Fine-tuning, in rounds that can be resumed."""

import logging
import math
import random
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from pickle import UnpicklingError

import numpy as np
from tokenizers import Tokenizer

from ...errors import ScriptsError
from ...storage import atomic
from ..lexicon import Lexicon, words_of
from ..types import Annotated
from .inputs import Reader
from .parser import EncoderParser
from .priors import Priors
from .syntax import LABELS

try:
    import torch
    from transformers import AutoTokenizer, BertModel

    from .examples import Example, Teacher
    from .export import export
    from .network import Network
except ModuleNotFoundError as error:
    raise ScriptsError(
        f"Training the encoder needs {error.name}. Run `pip install 'spacy-scripts[train]'`."
    ) from error

BASE = "sentence-transformers/all-MiniLM-L6-v2"
BATCH_PIECES = 512
ROUND = 512
EXEMPLARS_A_SENTENCE = 7
RATES = {"encoder": 2e-4, "heads": 1.2e-3, "tables": 3e-3}
WARM_UP = 0.025

logger = logging.getLogger(__name__)


class Trainer:
    """Trains on fully annotated `text`, from the pretrained BERT encoder named by `base`."""

    def __init__(self, lexicon: Lexicon, text: Sequence[Annotated], base: str = BASE) -> None:
        if not any(frames for _, frames in text):
            raise ScriptsError("There are no frames to learn from. Give Docs with gold frames.")
        torch.manual_seed(0)
        lexicon = lexicon.including(text)
        tokenizer = Tokenizer.from_str(
            AutoTokenizer.from_pretrained(base).backend_tokenizer.to_str()
        )
        tokenizer.no_padding()
        tokenizer.no_truncation()
        labels = Counter(
            label for sentence, _ in text for word in sentence for label in (word.dep_, word.tag_)
        )
        numbers = {label: i for i, (label, _) in enumerate(labels.most_common(LABELS - 1), 1)}
        self.teacher = Teacher(Reader(tokenizer, numbers), Priors.count(lexicon, text))
        self.text = [example for one in text for example in self.teacher.from_text(one)]
        meanings = [
            " ".join([frame.replace("_", " "), *map(words_of, lexicon.units[frame])])
            for frame in lexicon.frames
        ]
        bert = BertModel.from_pretrained(
            base, attn_implementation="eager", attention_probs_dropout_prob=0.0
        )
        pieces = [tokenizer.encode(words, add_special_tokens=False).ids for words in meanings]
        self.network = Network(bert, lexicon, pieces)
        self.optimizer = _optimizer(self.network)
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
            batches = [*_batches(some), *_batches(cut)]
            rng.shuffle(batches)
            totals: dict[str, list[float]] = {}
            for step, batch in enumerate(batches, 1):
                for name, loss in self._step(
                    batch, progress(start + len(some) * step / len(batches))
                ):
                    totals.setdefault(name, []).append(loss)
            done["text"] += len(some)
            done["exemplars"] += len(cut)
            done["seconds"] = time.monotonic() - started
            if checkpoint:
                self._save(checkpoint)
            logger.info(
                "%.0f%%, %d sentences and %d exemplars read: %s",
                100 * progress(done["text"]), done["text"], done["exemplars"],
                ", ".join(f"{name} {np.mean(totals[name]):.3f}" for name in sorted(totals)),
            )  # fmt: skip

    def parser(self) -> EncoderParser:
        """The network as it stands, in the int8 form that runs without PyTorch."""
        example = max(self.text, key=lambda example: len(example.frames))
        graphs = export(self.network, self.teacher, example)
        return EncoderParser(self.teacher.reader, self.teacher.priors, graphs)

    def restore(self, checkpoint: Path) -> None:
        """Take up the state that `train` wrote."""
        try:
            state = torch.load(checkpoint, weights_only=True)
            self.network.load_state_dict(state["network"])
        except (RuntimeError, UnpicklingError, EOFError, LookupError) as error:
            raise ScriptsError(
                f"{checkpoint} is damaged, or is the checkpoint of other frames or another "
                "encoder. Delete it to start afresh."
            ) from error
        self.optimizer.load_state_dict(state["optimizer"])
        self.done = state["done"]

    def _save(self, checkpoint: Path) -> None:
        state = {"network": self.network.state_dict(), "optimizer": self.optimizer.state_dict()}
        with atomic(checkpoint) as draft, draft.open("wb") as file:
            torch.save({**state, "done": self.done}, file)

    def _step(self, batch: Sequence[Example], progress: float) -> list[tuple[str, float]]:
        # The text is read many times and needs dropout. An exemplar is read once or twice.
        is_text = any(example.candidates for example in batch)
        self.network.train(is_text)
        for group, rate in zip(self.optimizer.param_groups, RATES.values(), strict=True):
            group["lr"] = rate * min(progress / WARM_UP, 1, 1.25 * (1.01 - progress))
        losses = self.teacher.losses(self.network, batch, noise=0.05 * is_text)
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        source = "text" if is_text else "exemplar"
        return [(f"{source} {name}", loss.item()) for name, loss in losses.items()]


def _optimizer(network: Network) -> torch.optim.AdamW:
    groups: dict[str, list[torch.Tensor]] = {name: [] for name in RATES}
    for name, module in network.named_modules():
        is_table = isinstance(module, torch.nn.Embedding | torch.nn.EmbeddingBag)
        is_encoder = name.startswith("encoder") and "late_syntax" not in name
        group = (
            "encoder" if is_encoder or name == "frames.query" else "tables" if is_table else "heads"
        )
        groups[group] += [one for one in module.parameters(recurse=False) if one.requires_grad]
    return torch.optim.AdamW(
        [{"params": group} for group in groups.values()],
        betas=(0.9, 0.99),
        eps=1e-6,
        weight_decay=0.03,
        fused=True,
    )


def _batches(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Examples of much the same length, so that little is padding."""
    batch: list[Example] = []
    for example in sorted(examples, key=lambda example: -len(example.window.pieces)):
        batch.append(example)
        if len(batch) * len(batch[0].window.pieces) >= BATCH_PIECES:
            yield batch
            batch = []
    if batch:
        yield batch
