"""What all fine-tuning of the encoder shares: the pretrained base, batches, steps, checkpoints."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from pickle import UnpicklingError
from typing import TypeVar

import numpy as np
from tokenizers import Tokenizer

from ..errors import ScriptsError
from ..storage import atomic
from .windows import LABELS, Vocabulary

try:
    import onnx  # noqa: F401 (Its absence should show before the training, not after.)
    import torch
    from transformers import AutoTokenizer, BertModel
except ModuleNotFoundError as error:
    raise ScriptsError(
        f"Training the encoder needs {error.name}. Run `pip install 'spacy-scripts[train]'`."
    ) from error

BASE = "sentence-transformers/all-MiniLM-L6-v2"
WARM_UP = 0.025
"""The share of training over which the learning rates rise."""

Item = TypeVar("Item")


def pretrained(base: str, labels: Iterable[str]) -> tuple[BertModel, Vocabulary]:
    """A pretrained BERT, and its vocabulary with the commonest of the tags and labels."""
    tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(base).backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    common = [label for label, _ in Counter(labels).most_common(LABELS - 1)]
    bert = BertModel.from_pretrained(
        base, attn_implementation="eager", attention_probs_dropout_prob=0.0
    )
    return bert, Vocabulary(tokenizer, {label: n for n, label in enumerate(common, 1)})


def batches(
    items: Sequence[Item], length: Callable[[Item], int], size: int
) -> Iterator[list[Item]]:
    """Batches whose lengths add up to about `size`, each of items of much the same length."""
    batch: list[Item] = []
    for item in sorted(items, key=lambda item: -length(item)):
        batch.append(item)
        if len(batch) * length(batch[0]) >= size:
            yield batch
            batch = []
    if batch:
        yield batch


def tensors(arrays: Mapping[str, np.ndarray]) -> dict[str, torch.Tensor]:
    """The arrays as PyTorch takes them."""
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def half_precision(device: str = "cpu") -> torch.autocast:
    """bfloat16 doubles the speed where the processor has it, and is far slower elsewhere."""
    is_fast = (
        torch.cuda.is_bf16_supported if device == "cuda" else torch.cpu._is_avx512_bf16_supported
    )
    return torch.autocast(device, torch.bfloat16, enabled=is_fast())


class Optimizer:
    """AdamW, with one learning rate each for the "encoder", the "heads" and their "tables".

    `pretrained` names the modules that learn at the encoder's rate.
    """

    def __init__(
        self,
        network: torch.nn.Module,
        rates: Mapping[str, float],
        pretrained: tuple[str, ...] = ("encoder",),
    ) -> None:
        self.network, self.rates = network, rates
        groups: dict[str, list[torch.Tensor]] = {name: [] for name in rates}
        for name, module in network.named_modules():
            is_table = isinstance(module, torch.nn.Embedding | torch.nn.EmbeddingBag)
            group = "tables" if is_table else "heads"
            if name.startswith(pretrained) and "late_syntax" not in name:
                group = "encoder"
            groups[group] += [one for one in module.parameters(recurse=False) if one.requires_grad]
        self._adam = torch.optim.AdamW(
            [{"params": group} for group in groups.values()],
            betas=(0.9, 0.99),
            eps=1e-6,
            weight_decay=0.03,
            fused=True,
        )

    def step(self, loss: torch.Tensor, progress: float) -> None:
        """Follow a loss's gradient, at the rates for this share of the training."""
        for group, rate in zip(self._adam.param_groups, self.rates.values(), strict=True):
            group["lr"] = rate * min(progress / WARM_UP, 1, 1.25 * (1.01 - progress))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        self._adam.step()
        self._adam.zero_grad()

    def save(self, checkpoint: Path, run: str, done: object) -> None:
        """Write the state. `run` identifies the data and settings, and `done` is the progress."""
        state = {"network": self.network.state_dict(), "optimizer": self._adam.state_dict()}
        with atomic(checkpoint) as draft, draft.open("wb") as file:
            torch.save({**state, "run": run, "done": done}, file)

    def restore(self, checkpoint: Path, run: str) -> object:
        """Take up the state that `save` wrote for the same run, and return its progress."""
        refusal = ScriptsError(
            f"{checkpoint} is damaged, or is the checkpoint of other data or settings. "
            "Delete it to start afresh."
        )
        try:
            state = torch.load(checkpoint, "cpu", weights_only=True)
            if state["run"] != run:
                raise refusal
            self.network.load_state_dict(state["network"])
        except (RuntimeError, UnpicklingError, EOFError, LookupError) as error:
            raise refusal from error
        self._adam.load_state_dict(state["optimizer"])
        return state["done"]
