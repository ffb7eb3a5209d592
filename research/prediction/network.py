"""The pretrained predictor's network, in PyTorch. Each of its three parts becomes an ONNX graph."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

SLOTS = 4  # The subject, the two objects and the step.
PLACES, WINDOW, VECTOR = 6, 24, 64


@dataclass(frozen=True)
class Shape:
    """The sizes and the dropout."""

    term: int = 128
    width: int = 192
    layers: int = 2
    heads: int = 4
    dropout: float = 0.2
    variant: str = ""


def _mlp(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Sequential:
    layers = nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(dropout), nn.Linear(hidden, outputs)
    return nn.Sequential(*layers)


def _table(rows: int, width: int, scale: float = 0.1) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=scale)
    return table


class Terms(nn.Module):
    """A term's vector is that of its meaning, plus the embeddings of its known features."""

    def __init__(self, features: int, shape: Shape, vector: int = VECTOR) -> None:
        super().__init__()
        self.table: nn.Module = _table(features, shape.term, 0.02)
        self.linear = nn.Linear(vector, shape.term, bias=False)
        self.mlp = _mlp(vector, 2 * shape.term, shape.term, shape.dropout / 2)

    def forward(self, features: Tensor, weights: Tensor, vectors: Tensor) -> Tensor:
        known = (self.table(features) * weights[..., None]).sum(1)
        return known + self.linear(vectors * 4) + self.mlp(vectors * 4)


class Answers(nn.Module):
    """The vectors that a gap is compared with, and those that compare a verb with its fillers."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.term = shape.term
        self.of_predicate = _mlp(shape.term, 2 * shape.term, shape.term + 1, shape.dropout / 2)
        self.of_filler = _mlp(shape.term, 2 * shape.term, shape.term, shape.dropout / 2)
        self.wanted = _mlp(shape.term, 2 * shape.term, SLOTS * shape.term, shape.dropout / 2)

    def forward(self, predicates: Tensor, fillers: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The last of a predicate's vector is its bias. It also has a vector for each slot."""
        rows = nn.functional.pad(predicates, (0, 1)) + self.of_predicate(predicates)
        wanted = self.wanted(predicates).reshape(-1, SLOTS, self.term) / 4
        return rows, fillers + self.of_filler(fillers), wanted


class Block(nn.Module):
    """The gap attends to its neighbours. They are not projected, which spares most of the work."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.width = shape.heads, shape.width
        self.norms = nn.ModuleList(nn.LayerNorm(shape.width) for _ in range(2))
        self.query = nn.Linear(shape.width, shape.heads * shape.width)
        self.bias = nn.Parameter(torch.zeros(shape.heads, 2, WINDOW))
        with torch.no_grad():  # The heads start out reaching differently far.
            self.bias -= torch.logspace(0, -1.5, shape.heads)[:, None, None] * torch.arange(WINDOW)
        self.output = nn.Linear(shape.heads * shape.width, shape.width)
        self.mlp = _mlp(shape.width, 3 * shape.width, shape.width, shape.dropout)
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, gap: Tensor, neighbours: Tensor, mask: Tensor) -> Tensor:
        query = self.query(self.norms[0](gap)).reshape(-1, self.heads, self.width)
        scores = query @ neighbours.transpose(1, 2) * self.width**-0.5
        weights = (scores + self.bias.flatten(1) + mask[:, None]).softmax(2)
        gap = gap + self.dropout(self.output((weights @ neighbours).flatten(1)))
        return gap + self.dropout(self.mlp(self.norms[1](gap)))


class Reader(nn.Module):
    """Scores each predicate, and each filler of each slot, for gaps among encoded events."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        term, width, self.term = shape.term, shape.width, shape.term
        self.event = _mlp(6 * term, 2 * width, width, shape.dropout)
        self.direct = nn.Linear(6 * term, width, bias=False)
        self.distance = _table(2 * WINDOW, width)
        self.relation = nn.Linear(2 * PLACES + 8, width, bias=False)
        self.norm, self.last_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.sizes = _table(2 * (WINDOW + 1), width)
        self.start = nn.Linear(2 * term + 6 * width + 2, width)
        self.blocks = nn.ModuleList(Block(shape) for _ in range(shape.layers))
        self.queries = nn.Linear(width, (1 + SLOTS) * term)
        self.copy = nn.Linear(width, width)
        self.copy_gates = nn.Linear(width, 32)
        self.copy_keys = nn.Linear(32, 3 * PLACES, bias=False)
        self.copy_slots = nn.Linear(width, 32)
        self.dropout = nn.Dropout(shape.dropout)
        self.variant = shape.variant
        if shape.variant == "gru":
            self.grus = nn.ModuleList(nn.GRU(width, width, batch_first=True) for _ in range(2))
        if shape.variant == "self":
            layer = nn.TransformerEncoderLayer(width, 4, 3 * width, shape.dropout, "gelu", batch_first=True, norm_first=True)
            self.full = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)

    def forward(
        self,
        terms: Tensor,
        rows: Tensor,
        fillers: Tensor,
        filler_terms: Tensor,
        words: Tensor,
        event_rows: Tensor,
        sentences: Tensor,
        participants: Tensor,
        entities: Tensor,
        windows: Tensor,
        questions: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each of `questions` has the filler asked about, its entity, and the script's term."""
        asked, entity, topic = questions.unbind(1)
        seen = (windows > 0).float()
        around = windows.flatten(1)
        relations, own = _relations(
            participants[windows], entities[windows], sentences[windows], seen, asked, entity
        )
        events = self._events(embedding(words, terms), embedding(participants, filler_terms))
        neighbours = embedding(around, events) + self.distance.weight
        neighbours = self.norm(neighbours + self.relation(relations).flatten(1, 2))
        mask = (seen.flatten(1) - 1) * 30
        if self.variant == "self":
            extra = embedding(asked, filler_terms).repeat(1, 3)[:, None, : neighbours.shape[2]]
            neighbours = self.norm(self.full(neighbours + 0.3 * extra, src_key_padding_mask=mask))
        if self.variant == "gru":
            sides = (neighbours * seen.flatten(1)[..., None]).unflatten(1, (2, WINDOW))
            neighbours = neighbours + torch.cat([gru(sides[:, n].flip(1))[0].flip(1) for n, gru in enumerate(self.grus)], 1)
        neighbours = neighbours * seen.flatten(1)[..., None]

        sides = neighbours.reshape(-1, 2, WINDOW, neighbours.shape[2])
        nearest = torch.cat([sides[:, :, :2], own[:, :, None] @ sides], 2).flatten(1)
        sizes = seen.sum(2)
        is_one_sentence = sentences[windows[:, 0, 0]] == sentences[windows[:, 1, 0]]
        flags = [is_one_sentence * seen[:, 0, 0] * seen[:, 1, 0], sizes[:, 0] / (sizes.sum(1) + 1)]
        start = [embedding(asked, filler_terms), embedding(topic, terms), nearest, 4 * torch.stack(flags, 1)]
        gap = self.start(self.dropout(torch.cat(start, 1)))
        gap = gap + self.sizes(sizes[:, 0].long()) + self.sizes(sizes[:, 1].long() + WINDOW + 1)
        for block in self.blocks:
            gap = block(gap, neighbours, mask)
        gap = self.dropout(self.last_norm(gap))

        queries = self.queries(gap).reshape(-1, 1 + SLOTS, self.term) * 2 * self.term**-0.5
        of_rows = queries[:, 0] @ rows[:, :-1].T + rows[:, -1]
        of_fillers = queries[:, 1:] @ fillers.T

        # A neighbour raises or lowers the score of its own predicate, and of its participants.
        copies = (neighbours @ self.copy(gap)[..., None])[..., 0] / neighbours.shape[2] * 4
        of_rows = of_rows.float().scatter_add(1, event_rows[around], copies.float())
        gates = self.copy_gates(neighbours) * (1 + self.copy_slots(gap)[:, None])
        gates = self.copy_keys(gates) * seen.flatten(1)[..., None] / 4
        gates = gates.reshape(-1, 2 * WINDOW * PLACES, 3).transpose(1, 2)
        labels = participants[around].flatten(1)[:, None].expand(-1, 3, -1)
        gates = gates.float() * (labels > 1)
        copied = of_fillers[:, :3].float().scatter_add(2, labels, gates)
        return of_rows, torch.cat([copied, of_fillers[:, 3:].float()], 1), gap

    def _events(self, words: Tensor, labels: Tensor) -> Tensor:
        verb, manner, first_prep, second_prep = words[:, :4].unbind(1)
        subj, dobj, iobj, conjunct, first, second = (words[:, 4:] + labels).unbind(1)
        parts = [verb + manner, subj, dobj + conjunct / 2, iobj, first_prep + first, second_prep + second]
        joined = self.dropout(torch.cat(parts, 1))
        return self.direct(joined) + self.event(joined)


def _relations(
    participants: Tensor, entities: Tensor, sentences: Tensor, seen: Tensor, asked: Tensor, entity: Tensor
) -> tuple[Tensor, Tensor]:
    """How each neighbour stands to the question, and the nearest on each side that mentions it."""
    asked, entity = asked[:, None, None, None], entity[:, None, None, None]
    same_label = ((participants == asked) & (asked > 1)).float()
    same_entity = ((entities == entity) & (entity >= 0)).float()
    mentions = ((same_label + same_entity).sum(3) > 0).float() * seen
    order = mentions.cumsum(2) * mentions
    breaks = (sentences[..., 1:] != sentences[..., :-1]).float().cumsum(2)
    breaks = nn.functional.pad(breaks, (1, 0))
    flags = [order == 1, order == 2, order == 3, order > 3, *(breaks == n for n in range(4))]
    relations = torch.cat([same_label, same_entity, torch.stack(flags, 3).float()], 3)
    return relations, (order == 1).float()


class Network(nn.Module):
    """The three parts."""

    def __init__(self, features: int, shape: Shape, vector: int = VECTOR) -> None:
        super().__init__()
        self.terms, self.answers, self.reader = Terms(features, shape, vector), Answers(shape), Reader(shape)
