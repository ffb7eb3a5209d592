"""A Doc's script, clusters and labels: how they are stored, and the objects that users read."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span, Token

from .. import layers
from .reason import Reason

if TYPE_CHECKING:
    from ..analysis import Analysis
    from .labeler import Labeling

LAYER = "clusters"


@dataclass(frozen=True)
class Cluster:
    """An entity: every mention of it, and the participant that it is, if any."""

    mentions: tuple[Span, ...]
    heads: tuple[Token, ...]
    """The head of each mention."""
    participant: str | None
    reason: Reason | None


def store(doc: Doc, analysis: "Analysis", labeling: "Labeling") -> None:
    """Put a labeling on its Doc. Each list of mentions' values is in text order."""
    rows = sorted(
        (mention.head, mention.start, mention.end - 1, number)
        for number, entity in enumerate(labeling.entities)
        for mention in entity.mentions
    )
    starts, ends = analysis.tree.starts, analysis.tree.ends
    record = {
        "script": labeling.script,
        "heads": [starts[row[0]] for row in rows],
        "starts": [starts[row[1]] for row in rows],
        "ends": [ends[row[2]] for row in rows],
        "entities": [row[3] for row in rows],
        "reasons": [reason and tuple(reason) for reason in labeling.reasons],
        "persons": [entity.person for entity in labeling.entities],
        "steps": [(starts[verb], step) for verb, step in labeling.steps.items()],
        "boilerplate": [starts[word] for word in sorted(labeling.boilerplate)],
        "narrator": labeling.narrator(),
        "encoded": analysis.encoding is not None,
    }
    layers.write(doc, LAYER, record)


def was_encoded(doc: Doc) -> bool:
    """Whether the labeler read the Doc with the encoder."""
    return any(part.record.get("encoded") for part in layers.read(doc, LAYER))


def script_of(doc: Doc) -> str | None:
    """The name of the Doc's script. Joined Docs have one only if all their parts agree."""
    names = {part.record["script"] for part in layers.read(doc, LAYER)}
    return names.pop() if len(names) == 1 else None


def clusters_of(doc: Doc) -> list[Cluster] | None:
    """The entities in order of first mention, or None if the labeler has not run."""
    parts = layers.read(doc, LAYER)
    clusters = []
    for part in parts:
        found: dict[int, list[tuple[Span, Token]]] = {}
        for number, entity in enumerate(part.record["entities"]):
            span, head = mention(doc, part, number), part.token(doc, part.record["heads"][number])
            if span is not None and head is not None:
                found.setdefault(entity, []).append((span, head))
        for entity, mentions in found.items():
            spans, heads = zip(*mentions, strict=True)
            reason = _reason(part, entity)
            clusters.append(Cluster(spans, heads, reason.label if reason else None, reason))
    return clusters if parts else None


def mention(doc: Doc, part: layers.Part, number: int) -> Span | None:
    """One of a record's mentions, less any words that were cut away. None if its head was."""
    start, head, end = (part.record[name][number] for name in ("starts", "heads", "ends"))
    if not part.holds(head, head + 1):
        return None
    return part.span(doc, max(start, part.low - part.start), min(end, part.high - part.start))


def reason_of(token: Token) -> Reason | None:
    """Why the token has its label, if it has one."""
    for part in layers.read(token.doc, LAYER):
        heads, start = part.record["heads"], token.idx - part.start
        last = bisect_left(heads, start + len(token)) - 1  # A merged token may hold several.
        if last >= 0 and heads[last] >= start and part.holds(heads[last], heads[last] + 1):
            return _reason(part, part.record["entities"][last])
    return None


def participant_of(token: Token) -> str | None:
    """The label of the mention that the token heads, if any."""
    reason = reason_of(token)
    return reason.label if reason else None


def labels_of(doc: Doc) -> dict[int, str]:
    """The label of each token that has one, by its index."""
    return {token.i: label for token in doc if (label := participant_of(token))}


def steps_of(doc: Doc) -> dict[int, str]:
    """The event type of each verb that has one, by its index. Copulas are among them."""
    steps = ((part, step) for part in layers.read(doc, LAYER) for step in part.record["steps"])
    found = ((part.token(doc, start), name) for part, (start, name) in steps)
    return {token.i: name for token, name in found if token is not None}


def _reason(part: layers.Part, entity: int) -> Reason | None:
    values = part.record["reasons"][entity]
    return Reason(*values) if values else None
