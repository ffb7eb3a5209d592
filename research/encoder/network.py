"""The story encoder in PyTorch: the shared encoder, and small heads on its word states."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import BertModel

from spacy_scripts.analysis.pairs import PAIR_FEATURES
from spacy_scripts.encoder.network import Dropout, EncoderNetwork, embedding

ARC_WIDTH = 96
ARC_REACH = 10
VECTOR_WIDTH = 64


class WordHead(nn.Module):
    """Scores for each word's classes in several layers, side by side."""

    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.hidden, self.scores = nn.Linear(size, 128), nn.Linear(size + 128, classes)

    def forward(self, states: Tensor) -> Tensor:
        return self.scores(torch.cat([states, F.relu(self.hidden(states))], 1))


class ArcHead(nn.Module):
    """For each word, the log probability of each word as its head. A root is its own."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(size, 2 * ARC_WIDTH)
        self.dependant = nn.Linear(ARC_WIDTH, ARC_WIDTH + 1 + 2 * ARC_REACH + 1)

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        """`heads` are the pipeline's, and each word has its own trust in them."""
        hidden = F.leaky_relu(self.hidden(states), 0.1)
        own = self.dependant(hidden[:, :ARC_WIDTH])
        query, trust, by_distance = own.split([ARC_WIDTH, 1, 2 * ARC_REACH + 1], 1)
        words = torch.arange(states.shape[0])
        distances = (words - words[:, None]).clamp(-ARC_REACH, ARC_REACH) + ARC_REACH
        scores = query @ hidden[:, ARC_WIDTH:].T + by_distance.gather(1, distances)
        return (scores + (trust + 2) * (words == heads[:, None])).log_softmax(1)


class PairHead(nn.Module):
    """Scores for pairs of words, from both states, their product, and the pair's features."""

    def __init__(self, size: int, width: int, classes: int) -> None:
        super().__init__()
        self.lefts, self.rights = nn.Linear(size, 2 * width), nn.Linear(size, 2 * width)
        self.features = embedding(PAIR_FEATURES, width, 0.05)
        self.scores = nn.Linear(width, classes)
        self.width = width

    def forward(
        self, lefts: Tensor, rights: Tensor, left: Tensor, right: Tensor, features: Tensor
    ) -> Tensor:
        first = self.lefts(lefts).index_select(0, left)
        second = self.rights(rights).index_select(0, right)
        (a, b), (c, d) = first.split(self.width, 1), second.split(self.width, 1)
        return self.scores(F.relu(a + c + b * d + self.features(features).sum(1)))


class VectorHead(nn.Module):
    """Projections of a state: to what it refers to, and to its part in any script."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.referent = nn.Sequential(nn.Linear(size, 256), nn.ReLU(), nn.Linear(256, VECTOR_WIDTH))
        self.participant, self.step = nn.Linear(size, 128), nn.Linear(size, 128)


class Network(nn.Module):
    """All the parts. `classes` has the names in each layer of labels."""

    WORD_LAYERS = ("pos", "tag", "kind", "subject", "happened", "is participant", "is step")

    def __init__(self, bert: BertModel, classes: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        size = bert.config.hidden_size
        self.classes = classes
        self.encoder = EncoderNetwork(bert)
        self.dropout = Dropout(0.15)
        self.words = WordHead(size, sum(len(classes[layer]) for layer in self.WORD_LAYERS))
        self.arcs = ArcHead(size)
        self.deps = PairHead(size, 64, len(classes["dep"]))
        self.slots = PairHead(size, 96, len(classes["slot"]))
        self.links = PairHead(size, 128, 1)
        self.vectors = VectorHead(size)
        self.meaning = nn.Linear(size, size)
        nn.init.eye_(self.meaning.weight)
        # A vector for each label of each scenario. They shape the states, and do not ship.
        self.participant_labels = embedding(len(classes["participant"]), 128, 0.1)
        self.step_labels = embedding(len(classes["step"]), 128, 0.1)
