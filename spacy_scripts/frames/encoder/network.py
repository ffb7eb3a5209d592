"""The network, in PyTorch: an encoder that runs once a sentence, and three light heads."""

from collections.abc import Hashable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import BertModel

from ...encoder.network import NEVER, EncoderNetwork, embedding
from ..lexicon import Lexicon
from ..types import NO_FRAME
from .priors import TARGET_FEATURES
from .syntax import PATH_FEATURES, PLACES, SHAPES, WIDTHS

# These were set by judgement.
WIDTH = 192
ROLE_WIDTH = 256
SPANS_KEPT = 20
_MAX_ANCESTORS = 4
_SPAN_BIAS = -4  # Few spans fill a role.


class SharedEmbedding(nn.Module):
    """Each item's vector is the sum of its parts' vectors, which rare items share with others."""

    members: Tensor

    def __init__(self, parts: Sequence[Sequence[Hashable]], width: int, deviation: float) -> None:
        super().__init__()
        ids: dict[Hashable, int] = {}
        rows = [[ids.setdefault(part, len(ids) + 1) for part in item] for item in parts]
        members = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        self.register_buffer("members", members, persistent=False)
        self.parts = nn.EmbeddingBag(len(ids) + 1, width, mode="sum", padding_idx=0)
        nn.init.normal_(self.parts.weight, std=deviation)

    def forward(self, items: Tensor) -> Tensor:
        return self.parts(self.members[items.flatten()]).unflatten(0, items.shape)


def _with_ancestors(item: Hashable, parents: dict[Hashable, list[Hashable]]) -> list[Hashable]:
    """The item and its nearest few ancestors."""
    line = [item]
    for member in line:
        line += [parent for parent in parents.get(member, ()) if parent not in line]
    return line[: 1 + _MAX_ANCESTORS]


def _parts(lexicon: Lexicon) -> tuple[list[list[Hashable]], list[list[Hashable]]]:
    """The parts of each frame and of each role, in the order of `inputs.role_table`."""
    parents = lexicon.parents
    role_parts: list[list[Hashable]] = [
        [name, (core,), (core, name), ("type", kind), *_with_ancestors((frame, name), parents)]
        for frame in lexicon.frames
        for name, (core, kind) in lexicon.roles[frame].items()
    ]
    return [_with_ancestors(frame, parents) for frame in lexicon.frames], [[None], *role_parts]


class TargetHead(nn.Module):
    """The log odds that each candidate is a target."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.state, self.priors = nn.Linear(size, WIDTH), nn.Linear(TARGET_FEATURES, WIDTH)
        self.score, self.direct = nn.Linear(WIDTH, 1), nn.Linear(TARGET_FEATURES, 1)

    def forward(self, targets: Tensor, priors: Tensor) -> Tensor:
        hidden = F.relu(self.state(targets) + self.priors(priors))
        return (self.score(hidden) + self.direct(priors))[:, 0] + priors[:, 0]


class FrameHead(nn.Module):
    """The score of every frame for each target, and last the score that a frame must beat to fit.

    A frame starts as the mean of its units' words.
    """

    meanings: Tensor

    def __init__(self, parts: Sequence[Sequence[Hashable]], meanings: Tensor) -> None:
        super().__init__()
        size = meanings.shape[1]
        self.register_buffer("meanings", F.pad(meanings, (0, 0, 0, 1)))
        self.frames = SharedEmbedding([*parts, [NO_FRAME]], size, 0)
        self.query = nn.Linear(size, size)
        nn.init.eye_(self.query.weight)

    def vectors(self) -> Tensor:
        """A row for each score."""
        return self.frames.parts(self.frames.members) / 2 + self.meanings

    def forward(self, targets: Tensor) -> Tensor:
        return self.query(targets) @ self.vectors().T


class RoleHead(nn.Module):
    """Rereads a sentence for each of its targets, keeps the likeliest spans, and labels them."""

    def __init__(self, lexicon: Lexicon, size: int) -> None:
        super().__init__()
        frame_parts, role_parts = _parts(lexicon)
        self.frames: nn.Module = SharedEmbedding(frame_parts, WIDTH, 0.05)
        self.roles: nn.Module = SharedEmbedding(role_parts, ROLE_WIDTH, 0.01)
        self.paths = embedding(PATH_FEATURES, WIDTH, 0.05)
        self.word, self.target = nn.Linear(size, 2 * WIDTH), nn.Linear(size, 2 * WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.edges = nn.Linear(WIDTH, 2 * PLACES + SHAPES + WIDTHS)
        self.layout = embedding(PLACES * SHAPES, 1, 0)
        self.span = nn.Linear(4 * WIDTH, ROLE_WIDTH)
        self.span_layout = embedding(PLACES + SHAPES + WIDTHS, ROLE_WIDTH, 0.05)
        self.span_target = nn.Linear(2 * WIDTH, ROLE_WIDTH)
        self.dropout = nn.Dropout(0.15)

    def reread(self, words: Tensor, query: Tensor, paths: Tensor) -> Tensor:
        """A state for each target and word, from the outputs of `word` and `query`."""
        mixed = words[..., :WIDTH] + words[..., WIDTH:] * query[:, None, WIDTH:]
        mixed = mixed + query[:, None, :WIDTH] + self.paths(paths).sum(2)
        return self.dropout(F.relu(self.norm(mixed)))

    def query(self, targets: Tensor, frames: Tensor) -> Tensor:
        """What the head knows of each target and its frame."""
        return self.target(targets) + self.frames(frames).repeat(1, 2)

    def find(self, states: Tensor, spans: Tensor, places: Tensor) -> Tensor:
        """The log odds that each span fills some role: a sum over its two ends and its head."""
        first, last, head, shape, width = spans.unbind(-1)
        votes = self.edges(states).flatten(1)
        size = self.edges.out_features
        by_head = head * size + 2 * PLACES
        odds = votes.gather(1, first * size + places)
        odds = odds + votes.gather(1, last * size + PLACES + places)
        for column in (by_head + shape, by_head + SHAPES + width):
            odds = odds + votes.gather(1, column.expand_as(places))
        return odds + self.layout(places * SHAPES + shape)[..., 0] + _SPAN_BIAS

    def label(
        self, states: Tensor, query: Tensor, spans: Tensor, places: Tensor, roles: Tensor
    ) -> Tensor:
        """The score of each kept span in each role."""
        first, last, head, shape, width = spans.unbind(-1)
        words = torch.arange(states.shape[1], device=states.device)
        inside = ((words >= first[..., None]) & (words <= last[..., None])).float()
        starts = (
            torch.arange(states.shape[0], device=states.device)[:, None, None] * states.shape[1]
        )
        corners = F.embedding(spans[..., :3] + starts, states.flatten(0, 1)).flatten(2)
        mean = inside / inside.sum(2, keepdim=True) @ states
        layout = torch.stack([places, PLACES + shape, PLACES + SHAPES + width], 2)
        hidden = self.span(torch.cat([corners, mean], 2)) + self.span_layout(layout).sum(2)
        hidden = self.dropout(F.relu(hidden + self.span_target(query)[:, None]))
        return hidden @ self.roles(roles).transpose(1, 2)

    def forward(
        self,
        words: Tensor,
        targets: Tensor,
        frames: Tensor,
        roles: Tensor,
        paths: Tensor,
        spans: Tensor,
        places: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """For one sentence: the spans kept for each target, and their probability in each role."""
        query = self.query(targets, frames)
        states = self.reread(self.word(words)[None], query, paths)
        states = states + self.lstm(states)[0]
        odds = self.find(states, spans, places)
        odds, kept = odds.topk(torch.tensor(SPANS_KEPT).clamp(max=odds.shape[1]))  # type: ignore
        scores = self.label(states, query, spans[kept], places.gather(1, kept), roles)
        over_spans, over_roles = normalise(scores + odds[..., None], roles)
        return kept, (over_spans[:, 1:].exp() + over_roles[..., 1:].exp()) / 2


def normalise(scores: Tensor, roles: Tensor) -> tuple[Tensor, Tensor]:
    """Log probabilities of each role's span and of each span's role. Index 0 is "none"."""
    scores = scores + (roles == 0)[:, None] * NEVER
    over_spans = torch.cat([scores[:, :1] * 0, scores], 1).log_softmax(1)
    return over_spans, torch.cat([scores[..., :1] * 0, scores], 2).log_softmax(2)


class Network(nn.Module):
    """The four parts, which are trained together and exported apart."""

    def __init__(self, bert: BertModel, lexicon: Lexicon, pieces: Sequence[list[int]]) -> None:
        """`pieces` holds the word pieces of each frame's name and units."""
        super().__init__()
        words = F.normalize(bert.embeddings.word_embeddings.weight.detach())
        meanings = torch.stack([words[ids].mean(0) for ids in pieces])
        self.encoder = EncoderNetwork(bert)
        self.targets = TargetHead(bert.config.hidden_size)
        self.frames = FrameHead(_parts(lexicon)[0], F.normalize(meanings - meanings.mean(0)))
        self.roles = RoleHead(lexicon, bert.config.hidden_size)
