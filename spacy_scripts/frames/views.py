"""Frames on a Doc: stored as offsets and strings, read as Spans."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from spacy.tokens import Doc, Span, Token

from .. import layers
from ..analysis import Analysis
from ..errors import ScriptsError
from .types import Annotated, Annotation, Role, Sentence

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
        for found in read_frames(doc)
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
    write_token_frames(doc, sorted(found))


def sentences_of(doc: Doc) -> list[Sentence]:
    """The Doc's sentences that have words. A Doc with no boundaries is one sentence."""
    tree = Analysis.of(doc).tree
    starts = [bisect_left(tree.sentences, number) for number in dict.fromkeys(tree.sentences)]
    return [Sentence(tree, range(start, end)) for start, end in pairwise([*starts, len(tree)])]


def annotated_sentences(doc: Doc) -> list[Annotated]:
    """Each sentence with the frames stored for it, less any of their parts outside it."""
    tree = Analysis.of(doc).tree

    def words_in(start: int, end: int) -> range:
        return range(bisect_left(tree.tokens, start), bisect_left(tree.tokens, end))

    result = [Annotated(sentence, []) for sentence in sentences_of(doc)]
    owners = [item for item in result for _ in item.sentence.words]
    for found in read_frames(doc):
        if target := [word for token in found.target for word in words_in(token, token + 1)]:
            (_, words), frames = owners[target[0]]
            spans = ((role.name, words_in(role.start, role.end)) for role in found.roles)
            roles = tuple(
                Role(name, span.start, span.stop)
                for name, span in spans
                if span and span[0] in words and span[-1] in words
            )
            inside = tuple(word for word in target if word in words)
            frames.append(found._replace(target=inside, roles=roles))
    return result


def write_frames(
    doc: Doc, frames: Iterable[Annotation], starts: Sequence[int], ends: Sequence[int]
) -> None:
    """Replace the Doc's frames. Their indexes are into the words' offsets, `starts` and `ends`."""
    rows = []
    for found in frames:
        target = [[starts[word], ends[word]] for word in found.target]
        roles = [[role.name, starts[role.start], ends[role.end - 1]] for role in found.roles]
        rows.append([found.frame, target, roles, float(found.probability), found.unit])
    layers.write(doc, LAYER, {"frames": rows})


def write_token_frames(doc: Doc, frames: Iterable[Annotation]) -> None:
    """Replace the Doc's frames with some whose indexes are its tokens."""
    write_frames(doc, frames, [t.idx for t in doc], [t.idx + len(t) for t in doc])


def read_frames(doc: Doc) -> Iterator[Annotation]:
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
