"""The encoder in PyTorch, for training."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import BertModel

from .windows import WORD_FEATURES

NEVER = -1e4
"""A score that rules a choice out."""


def embedding(rows: int, width: int, deviation: float) -> nn.Embedding:
    """A table of random vectors."""
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=deviation)
    return table


class Dropout(nn.Module):
    """Dropout whose masks are slices of one long mask. Drawing each anew is a fifth of training."""

    mask: Tensor

    def __init__(self, rate: float) -> None:
        super().__init__()
        mask = (torch.rand(2**21) >= rate) / (1 - rate)
        self.register_buffer("mask", mask.bfloat16(), persistent=False)

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        mask = (
            self.mask.repeat(2 + states.numel() // len(self.mask))
            if 2 * states.numel() > len(self.mask)
            else self.mask
        )
        start = int(torch.randint(len(mask) - states.numel(), ()))
        return states * mask[start : start + states.numel()].view(states.shape)


class EncoderNetwork(nn.Module):
    """A state for each word, from its pieces, tag, dependency label and case."""

    def __init__(self, bert: BertModel) -> None:
        super().__init__()
        self.embeddings, self.layers = bert.embeddings, bert.encoder.layer
        self.embeddings.word_embeddings.requires_grad_(False)
        dropout = Dropout(bert.config.hidden_dropout_prob)
        for name, module in list(bert.named_modules()):
            if isinstance(module, nn.Dropout) and module.p:
                bert.set_submodule(name, dropout)
        self.syntax = embedding(WORD_FEATURES, bert.config.hidden_size, 0)
        self.late_syntax = embedding(WORD_FEATURES, bert.config.hidden_size, 0.05)

    def forward(self, pieces: Tensor, features: Tensor, ends: Tensor) -> Tensor:
        given = self.embeddings
        positions = given.position_embeddings(torch.arange(pieces.shape[1], device=pieces.device))
        states = given.word_embeddings(pieces) + self.syntax(features).sum(2)
        states = states + (positions + given.token_type_embeddings.weight[0])
        states = given.dropout(given.LayerNorm(states))
        padding = (pieces == 0)[:, None, None] * NEVER
        for layer in self.layers:
            states = layer(states, padding)
        states = states + self.late_syntax(features).sum(2)
        starts = torch.arange(pieces.shape[0], device=pieces.device) * pieces.shape[1]
        rows = ends + starts[:, None, None]
        return F.embedding(rows, states.flatten(0, 1)).mean(2)
