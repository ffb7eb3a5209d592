"""The pretrained predictor's network, in PyTorch. Each of its three parts becomes an ONNX graph."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

from spacy_scripts.participants.learned.vectors import WIDTH as VECTOR
from spacy_scripts.prediction.pretrained.inputs import PLACES, UNLABELED, WINDOW

# A wider network that attended to the whole window overfitted within five passes.
TERM, WIDTH, LAYERS, HEADS, DROPOUT = 96, 128, 2, 4, 0.15
NEAR = 10
"""How many events on each side a gap attends to. Of the rest it sees only the predicates."""
SLOTS = 4  # The subject, the two objects and the step.
_GATES = 32
_RELATIONS = 2 * PLACES + 8


def _mlp(inputs: int, hidden: int, outputs: int, dropout: float = 0) -> nn.Sequential:
    layers = nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(dropout), nn.Linear(hidden, outputs)
    return nn.Sequential(*layers)


def _table(rows: int, width: int, scale: float = 0.1) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=scale)
    return table


class Terms(nn.Module):
    """A term's vector is that of its meaning, plus the embeddings of its known features."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.table = _table(features, TERM, 0.02)
        self.linear = nn.Linear(VECTOR, TERM, bias=False)
        self.mlp = _mlp(VECTOR, 2 * TERM, TERM)

    def forward(self, features: Tensor, weights: Tensor, vectors: Tensor) -> Tensor:
        known = (weights[:, None] @ self.table(features))[:, 0]
        return known + self.linear(4 * vectors) + self.mlp(4 * vectors)


class Answers(nn.Module):
    """The vectors that a gap is compared with, and those that compare a verb with its fillers."""

    def __init__(self) -> None:
        super().__init__()
        self.of_predicate = _mlp(TERM, 2 * TERM, TERM + 1)
        self.of_filler = _mlp(TERM, 2 * TERM, TERM)
        self.wanted = _mlp(TERM, 2 * TERM, SLOTS * TERM)

    def forward(self, predicates: Tensor, fillers: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The last of a predicate's vector is its bias. It also has a vector for each slot."""
        rows = pad(predicates, (0, 1)) + self.of_predicate(predicates)
        wanted = self.wanted(predicates).reshape(-1, SLOTS, TERM) / 4
        return rows, fillers + self.of_filler(fillers), wanted


class Block(nn.Module):
    """The gap attends to its neighbours. They are not projected, which spares most of the work."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(2))
        self.query = nn.Linear(WIDTH, HEADS * WIDTH)
        slopes = torch.logspace(0, -1.5, HEADS)  # The heads start out reaching differently far.
        self.bias = nn.Parameter(-slopes[:, None, None] * torch.arange(NEAR).repeat(2, 1))
        self.output = nn.Linear(HEADS * WIDTH, WIDTH)
        self.mlp = _mlp(WIDTH, 3 * WIDTH, WIDTH, DROPOUT)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, gap: Tensor, neighbours: Tensor, mask: Tensor) -> Tensor:
        query = self.query(self.norms[0](gap)).reshape(-1, HEADS, WIDTH)
        scores = query @ neighbours.transpose(1, 2) * WIDTH**-0.5
        weights = (scores + self.bias.flatten(1) + mask[:, None]).softmax(2)
        gap = gap + self.dropout(self.output((weights @ neighbours).flatten(1)))
        return gap + self.dropout(self.mlp(self.norms[1](gap)))


class Copying(nn.Module):
    """Each neighbour raises or lowers the score of its own predicate, and of its participants."""

    def __init__(self) -> None:
        super().__init__()
        self.of_gap = nn.Linear(WIDTH, _GATES + 2)
        self.of_neighbour = nn.Linear(WIDTH, _GATES)
        self.output = nn.Linear(_GATES, 1 + 3 * PLACES, bias=False)

    def forward(self, gap: Tensor, neighbours: Tensor, seen: Tensor) -> tuple[Tensor, Tensor]:
        """What is added for each event of the window, and for each slot and near argument."""
        own, far = self.of_gap(gap).split([_GATES, 2], 1)
        near = self.output(self.of_neighbour(neighbours) * (1 + own[:, None])) / 3
        near = near.reshape(-1, 2, NEAR, 1 + 3 * PLACES) * seen[:, :, :NEAR, None]
        predicates = torch.cat([near[..., 0], far[..., None] * seen[:, :, NEAR:] / 6], 2)
        fillers = near[..., 1:].reshape(-1, 2 * NEAR * PLACES, 3).transpose(1, 2)
        return predicates.flatten(1), fillers


class Reader(nn.Module):
    """Scores each predicate, and each filler of each slot, for gaps among encoded events."""

    def __init__(self) -> None:
        super().__init__()
        self.event = _mlp(6 * TERM, 3 * WIDTH, WIDTH, DROPOUT)
        self.direct = nn.Linear(6 * TERM, WIDTH, bias=False)
        self.distance, self.sizes = _table(2 * NEAR, WIDTH), _table(2 * (WINDOW + 1), WIDTH)
        self.relation = nn.Linear(_RELATIONS, WIDTH, bias=False)
        self.norm, self.last_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.start = nn.Linear(2 * TERM + 6 * WIDTH + 2, WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(LAYERS))
        self.queries = nn.Linear(WIDTH, (1 + SLOTS) * TERM)
        self.copying = Copying()
        self.dropout = nn.Dropout(DROPOUT)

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
        seen, near = (windows > 0).float(), windows[:, :, :NEAR]
        labels, is_near = participants[near], seen[:, :, :NEAR]
        relations, own = _relations(labels, entities[near], sentences[near], asked, entity)
        events = self._events(embedding(words, terms), embedding(participants, filler_terms))
        neighbours = embedding(near, events) + self.relation(relations * is_near[..., None])
        neighbours = self.norm(neighbours.flatten(1, 2) + self.distance.weight)

        # A gap starts as its question, its place in the story, and its nearest neighbours.
        sides, sizes = neighbours.reshape(-1, 2, NEAR, WIDTH), seen.sum(2)
        first_two = sides[:, :, :2] * is_near[:, :, :2, None]
        nearest = torch.cat([first_two, own[:, :, None] @ sides], 2).flatten(1)
        is_one_sentence = sentences[near[:, 0, 0]] == sentences[near[:, 1, 0]]
        place = [is_one_sentence * seen[:, 0, 0] * seen[:, 1, 0], sizes[:, 0] / (sizes.sum(1) + 1)]
        question = embedding(asked, filler_terms), embedding(topic, terms)
        start = torch.cat([*question, nearest, 4 * torch.stack(place, 1)], 1)
        gap = self.start(self.dropout(start))
        gap = gap + self.sizes(sizes[:, 0].long()) + self.sizes(sizes[:, 1].long() + WINDOW + 1)
        for block in self.blocks:
            gap = block(gap, neighbours, (is_near.flatten(1) - 1) * 30)
        gap = self.dropout(self.last_norm(gap))

        queries = self.queries(gap).reshape(-1, 1 + SLOTS, TERM) * 2 * TERM**-0.5
        to_rows, to_fillers = self.copying(gap, neighbours, seen)
        of_rows = queries[:, 0] @ rows[:, :-1].T + rows[:, -1]
        of_rows = of_rows.scatter_add(1, event_rows[windows].flatten(1), to_rows)
        labels = labels.flatten(1)[:, None].expand(-1, 3, -1)
        to_fillers = to_fillers * (labels > UNLABELED)
        of_fillers = (queries[:, 1:] @ fillers.T).scatter_add(2, labels, to_fillers)
        return of_rows, of_fillers, gap

    def _events(self, words: Tensor, labels: Tensor) -> Tensor:
        verb, manner, first_prep, second_prep = words[:, :4].unbind(1)
        subj, dobj, iobj, conjunct, first, second = (words[:, 4:] + labels).unbind(1)
        slots = verb + manner, subj, dobj + conjunct / 2, iobj
        joined = self.dropout(torch.cat([*slots, first_prep + first, second_prep + second], 1))
        return self.direct(joined) + self.event(joined)


def _relations(
    labels: Tensor, entities: Tensor, sentences: Tensor, asked: Tensor, entity: Tensor
) -> tuple[Tensor, Tensor]:
    """How each neighbour stands to the question, and the nearest on each side that mentions it."""
    asked, entity = asked[:, None, None, None], entity[:, None, None, None]
    same_label = ((labels == asked) & (asked > UNLABELED)).float()
    same_entity = ((entities == entity) & (entity >= 0)).float()
    mentions = ((same_label + same_entity).sum(3) > 0).float()
    order = mentions.cumsum(2) * mentions
    breaks = pad((sentences[..., 1:] != sentences[..., :-1]).float().cumsum(2), (1, 0))
    flags = [order == 1, order == 2, order == 3, order > 3, *(breaks == n for n in range(4))]
    relations = torch.cat([same_label, same_entity, torch.stack(flags, 3).float()], 3)
    return relations, (order == 1).float()


class Network(nn.Module):
    """The three parts."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.terms, self.answers, self.reader = Terms(features), Answers(), Reader()
