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


class EncoderNetwork(nn.Module):
    """A state for each word, from its pieces, tag, dependency label and case."""

    def __init__(self, bert: BertModel) -> None:
        super().__init__()
        self.embeddings, self.layers = bert.embeddings, bert.encoder.layer
        self.embeddings.word_embeddings.requires_grad_(False)
        self.syntax = embedding(WORD_FEATURES, bert.config.hidden_size, 0)
        self.late_syntax = embedding(WORD_FEATURES, bert.config.hidden_size, 0.05)

    def forward(self, pieces: Tensor, features: Tensor, ends: Tensor) -> Tensor:
        given = self.embeddings
        positions = given.position_embeddings(torch.arange(pieces.shape[1]))
        states = given.word_embeddings(pieces) + self.syntax(features).sum(2)
        states = states + (positions + given.token_type_embeddings.weight[0])
        states = given.dropout(given.LayerNorm(states))
        padding = (pieces == 0)[:, None, None] * NEVER
        for layer in self.layers:
            states = layer(states, padding)
        states = states + self.late_syntax(features).sum(2)
        rows = ends + (torch.arange(pieces.shape[0]) * pieces.shape[1])[:, None, None]
        return F.embedding(rows, states.flatten(0, 1)).mean(2)
