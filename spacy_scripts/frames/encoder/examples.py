"""Annotated sentences as training examples."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from ...analysis import Tree
from ...encoder.windows import Vocabulary
from ..prepositions import is_bare_preposition
from ..types import NO_FRAME, Annotated, Annotation, Target
from .inputs import SentenceWindow, assign, windows_of
from .priors import Priors
from .syntax import span_index

NONE_FITS = -1
"""In place of a frame's number, for `NO_FRAME`."""


class Marked(Enum):
    """What a sentence's annotation gives."""

    EVERYTHING = "every target, with its frame and roles"
    ROLES = "some targets, with their frames and roles"
    FRAMES = "some targets, with their frames only"


class GoldFrame(NamedTuple):
    """A frame by numbers. `roles`, if they are marked, pair a `span_index` with a role's column."""

    target: Target
    frame: int
    priors: dict[int, float]
    is_listed: bool
    roles: list[tuple[int, int]] | None


class Example(NamedTuple):
    """A window with its frames and, if every target is marked, the candidates with features."""

    window: SentenceWindow
    frames: list[GoldFrame]
    candidates: Sequence[Target]
    features: np.ndarray


def examples_of(
    vocabulary: Vocabulary, priors: Priors, annotated: Annotated, marked: Marked
) -> list[Example]:
    """An example for each window of the sentence."""
    sentence, frames = annotated
    windows, targets = windows_of(vocabulary, sentence), [found.target for found in frames]
    candidates = priors.candidates(sentence) if marked is Marked.EVERYTHING else []
    examples = []
    for window, own_frames, own_candidates in zip(
        windows, assign(windows, targets), assign(windows, candidates), strict=True
    ):
        gold = [_gold(priors, sentence.tree, frames[i], window, marked) for i in own_frames]
        chosen = [candidates[i] for i in own_candidates]
        features = priors.of_targets(sentence.tree, chosen, set(targets))
        examples.append(Example(window, gold, list(map(window.positions, chosen)), features))
    return examples


def _gold(
    priors: Priors, tree: Tree, found: Annotation, window: SentenceWindow, marked: Marked
) -> GoldFrame:
    ids, target = priors.lexicon.frame_ids, window.positions(found.target)
    by_name = priors.of_frames(tree, found.target, found, counted=marked is Marked.EVERYTHING)
    by_id = {ids[frame]: prior for frame, prior in by_name.items()}
    is_listed = priors.is_listed(tree, found.target)
    if found.frame == NO_FRAME:
        return GoldFrame(target, NONE_FITS, by_id, is_listed, None)
    names = list(priors.lexicon.roles[found.frame])
    roles = [
        (span_index(len(window.words), span[0], span[-1]), names.index(role.name))
        for role in found.roles
        if not is_bare_preposition(tree, role, found.target)
        and (span := window.positions(range(role.start, role.end)))
    ]
    is_listed = is_listed and found.frame in by_name
    return GoldFrame(
        target, ids[found.frame], by_id, is_listed, None if marked is Marked.FRAMES else roles
    )
