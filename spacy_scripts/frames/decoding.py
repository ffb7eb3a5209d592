"""From a parser's scores to targets and roles that do not overlap."""

from collections.abc import Iterable, Sequence

from ..analysis import Tree
from .base import Parser, Stages
from .prepositions import without_stranded
from .types import Annotation, Role, Sentence, Target

BEAM_WIDTH = 100  # Set by judgement. A frame seldom has this many sets of roles to choose from.


def without_overlaps(targets: Iterable[Target]) -> list[Target]:
    """In text order, each target that shares no word with one that was kept before it."""
    kept: list[Target] = []
    taken: set[int] = set()
    for target in targets:
        if taken.isdisjoint(target):
            kept.append(target)
            taken.update(target)
    return sorted(kept)


def beam_search(candidates: Iterable[Role]) -> tuple[Role, ...]:
    """The best choice of at most one span a role with no word used twice, in text order."""
    options: dict[str, list[Role]] = {}
    for role in sorted(candidates, key=lambda role: -role.score):
        if role.score > 0:
            options.setdefault(role.name, []).append(role)
    beam: list[tuple[float, tuple[Role, ...]]] = [(0.0, ())]
    for spans in options.values():
        beam += [
            (score + role.score, (*chosen, role))
            for role in spans
            for score, chosen in beam
            if all(role.end <= other.start or other.end <= role.start for other in chosen)
        ]
        beam = sorted(beam, key=lambda hypothesis: -hypothesis[0])[:BEAM_WIDTH]
    return tuple(sorted(beam[0][1], key=lambda role: role.start))


def fill_roles(stages: Stages, frames: Sequence[Sequence[Annotation]]) -> list[list[Annotation]]:
    """The frames of each sentence, with the roles that the parser finds for them."""

    def filled(tree: Tree, found: Annotation, spans: Iterable[Role]) -> Annotation:
        names = stages.parser.lexicon.roles.get(found.frame, {})
        return found._replace(roles=beam_search(without_stranded(tree, found, spans, names)))

    return [
        [filled(tree, *pair) for pair in zip(found, scored, strict=True)]
        for (tree, _), found, scored in zip(
            stages.sentences, frames, stages.roles(frames), strict=True
        )
    ]


def likely_frames(parser: Parser, stages: Stages) -> list[list[Annotation]]:
    """The targets with their frames, less those to which no frame is likely enough to apply."""
    least = parser.calibration.threshold
    found = stages.frames(stages.targets())
    return [[one for one in frames if one.probability >= least] for frames in found]


def parse(parser: Parser, sentences: Sequence[Sentence]) -> list[list[Annotation]]:
    """The frames of each sentence: all three stages in turn."""
    stages = parser.prepare(sentences)
    return fill_roles(stages, likely_frames(parser, stages))
