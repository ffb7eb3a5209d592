"""Frames on a Doc: stored as offsets and strings, read as Spans."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from spacy.tokens import Doc, Span, Token

from .. import layers
from ..errors import ScriptsError
from .types import Annotated, Annotation, Role

LAYER = "frames"


@dataclass(frozen=True)
class Frame:
    """A frame in a text. Of a separated target, `target` spans the gap and `tokens` skips it."""

    name: str
    target: Span
    roles: dict[str, Span]
    probability: float = 1.0
    tokens: tuple[Token, ...] = ()

    def __str__(self) -> str:
        roles = ", ".join(f"{name}={span.text}" for name, span in self.roles.items())
        return f"{self.name}({roles})"


def frames_of(doc: Doc) -> list[Frame] | None:
    """The Doc's frames in the order of their targets, or None if none were ever looked for."""
    if not layers.read(doc, LAYER):
        return None
    return [
        Frame(
            name=found.frame,
            target=doc[found.target[0] : found.target[-1] + 1],
            roles={role.name: doc[role.start : role.end] for role in found.roles},
            probability=found.probability,
            tokens=tuple(doc[i] for i in found.target),
        )
        for found in _stored(doc)
    ]


def set_frames(doc: Doc, frames: Iterable[Frame]) -> None:
    """Give a Doc these frames and no others, as gold for training or scoring."""
    found = []
    for frame in frames:
        for part, span in [("target", frame.target), *frame.roles.items()]:
            if not isinstance(span, Span) or span.doc is not doc or not span:
                raise ScriptsError(
                    f"The {part} of the frame {frame.name} is {span!r}. "
                    "Give a Span of this Doc with at least one token, such as doc[1:2]."
                )
        target = tuple(token.i for token in frame.tokens or frame.target)
        roles = tuple(Role(name, span.start, span.end) for name, span in frame.roles.items())
        found.append(Annotation(target, frame.name, roles, frame.probability))
    write_frames(doc, [Annotated(doc[:], sorted(found))])


def annotated_sentences(doc: Doc) -> list[Annotated]:
    """Each sentence with the frames stored for it. A Doc with no boundaries is one sentence."""
    sentences = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
    result = [Annotated(sentence, []) for sentence in sentences]
    owners = [item for item in result for _ in item.sentence]
    for found in _stored(doc):
        sentence, frames = owners[found.target[0]]
        start, end = sentence.start, sentence.end
        roles = tuple(
            Role(role.name, role.start - start, role.end - start)
            for role in found.roles
            if start <= role.start and role.end <= end
        )
        target = tuple(i - start for i in found.target if i < end)
        frames.append(found._replace(target=target, roles=roles))
    return result


def write_frames(doc: Doc, sentences: Iterable[Annotated]) -> None:
    """Store the frames of the Doc's sentences, in the place of any that it had."""
    rows = []
    for sentence, frames in sentences:
        for found in frames:
            target = [_offsets(sentence, i, i + 1) for i in found.target]
            roles = [[role.name, *_offsets(sentence, role.start, role.end)] for role in found.roles]
            rows.append([found.frame, target, roles, float(found.probability), found.unit])
    layers.write(doc, LAYER, {"frames": rows})


def _offsets(sentence: Span, start: int, end: int) -> list[int]:
    last = sentence[end - 1]
    return [sentence[start].idx, last.idx + len(last)]


def _stored(doc: Doc) -> Iterable[Annotation]:
    """The frames with token indexes of the Doc, less whatever was cut away from it."""
    for part in layers.read(doc, LAYER):
        for name, offsets, fillers, probability, unit in part.record["frames"]:
            pieces = [part.span(doc, start, end) for start, end in offsets]
            if not all(pieces):
                continue
            indexes = (token.i for piece in pieces if piece for token in piece)
            roles = tuple(
                Role(role, span.start, span.end)
                for role, start, end in fillers
                if (span := part.span(doc, start, end))
            )
            yield Annotation(tuple(i for i, _ in groupby(indexes)), name, roles, probability, unit)
