"""The Muon optimizer (Jordan and others, 2024), in float32.

PyTorch's own works in bfloat16, which makes training five times as slow on most processors.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
_QUINTIC, _ITERATIONS = (3.4445, -4.775, 2.0315), 5
_ADAM_SIZE = 0.2  # The usual root mean square of Adam's update, so that the two share a rate.


class Muon(torch.optim.Optimizer):
    """Nesterov momentum for matrices, with each update made nearly orthogonal."""

    def __init__(self, matrices: Iterable[Tensor], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix))
                mean.lerp_(matrix.grad, 1 - MOMENTUM)
                update = _orthogonalised(matrix.grad.lerp(mean, MOMENTUM))
                matrix *= 1 - group["lr"] * group["weight_decay"]
                matrix -= group["lr"] * _ADAM_SIZE * max(matrix.shape) ** 0.5 * update


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz iterations, which bring each singular value near to 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    first, third, fifth = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        square = matrix @ matrix.T
        matrix = first * matrix + (third * square + fifth * square @ square) @ matrix
    return matrix
