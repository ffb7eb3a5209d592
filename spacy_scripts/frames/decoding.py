"""From a method's scores to frames whose roles do not overlap."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Span

from .types import Annotation, Method, Reading, Role

BEAM_WIDTH = 100


def beam_search(candidates: Iterable[Role]) -> tuple[Role, ...]:
    """The best choice of at most one span a role with no token used twice, in text order."""
    options: dict[str, list[Role]] = {}
    for role in sorted(candidates, key=lambda role: -role.score):
        if role.score > 0:
            options.setdefault(role.name, []).append(role)
    # A hypothesis is its score, the tokens it uses as bits, and its roles.
    beam: list[tuple[float, int, tuple[Role, ...]]] = [(0.0, 0, ())]
    for spans in options.values():
        beam += [
            (score + role.score, used | bits, (*chosen, role))
            for role in spans
            for bits in [(1 << int(role.end)) - (1 << int(role.start))]
            for score, used, chosen in beam
            if not used & bits
        ]
        beam = sorted(beam, key=lambda hypothesis: -hypothesis[0])[:BEAM_WIDTH]
    return tuple(sorted(beam[0][2], key=lambda role: role.start))


def fill_roles(reading: Reading, frames: Sequence[Sequence[Annotation]]) -> list[list[Annotation]]:
    """The frames of each sentence, with the roles that the method finds for them."""
    return [
        [one._replace(roles=beam_search(spans)) for one, spans in zip(found, scored, strict=True)]
        for found, scored in zip(frames, reading.roles(frames), strict=True)
    ]


def parse(method: Method, sentences: Sequence[Span]) -> list[list[Annotation]]:
    """The frames of each sentence: all three stages in turn."""
    reading = method.read(sentences)
    return fill_roles(reading, reading.frames(reading.targets()))
