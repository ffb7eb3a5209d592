"""Which events of a story are surprising. `Predictor.rank` and `Steps` answer other questions."""

from collections.abc import Sequence
from typing import NamedTuple

from ..chains import Chain, Event
from .base import Predictor


class Surprise(NamedTuple):
    """A PLE, its position in `chain.ples`, and its surprisal."""

    position: int
    event: Event
    bits: float


def surprising(model: Predictor, chain: Chain, k: int = 3) -> list[Surprise]:
    """The story's `k` most surprising PLEs, the most surprising first."""
    return most_surprising(chain, model.surprisal([chain])[0].tolist(), k)


def most_surprising(chain: Chain, bits: Sequence[float], k: int = 3) -> list[Surprise]:
    """The same, from the surprisal of each of `chain.ples`."""
    found = [Surprise(i, *pair) for i, pair in enumerate(zip(chain.ples, bits, strict=True))]
    return sorted(found, key=lambda surprise: -surprise.bits)[:k]
