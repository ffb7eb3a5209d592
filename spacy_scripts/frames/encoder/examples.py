"""Annotated sentences as training examples."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...analysis import Tree
from ...encoder.windows import Vocabulary
from ...errors import ScriptsError
from ..types import Annotated, Annotation, Target
from .inputs import WINDOW, SentenceWindow, assign, windows_of
from .priors import TARGET_FEATURES, Priors
from .syntax import span_index

MAX_CONTEXT = 6
"""An exemplar is cut to its annotated words and up to this many each side. Set by judgement."""


class GoldFrame(NamedTuple):
    """A frame by numbers. `roles` pairs a `span_index` with a column of `role_table`."""

    target: Target
    frame: int
    priors: dict[int, float]
    roles: list[tuple[int, int]]


class Example(NamedTuple):
    """A window with its frames and, unless it is an exemplar, its candidate targets."""

    window: SentenceWindow
    frames: list[GoldFrame]
    candidates: Sequence[Target] = ()
    priors: np.ndarray = np.zeros((0, TARGET_FEATURES), np.float32)


def text_examples(vocabulary: Vocabulary, priors: Priors, annotated: Annotated) -> list[Example]:
    """The examples of a sentence in which every target is marked."""
    sentence, frames = annotated
    windows, candidates = windows_of(vocabulary, sentence), priors.candidates(sentence)
    targets = [found.target for found in frames]
    examples = []
    for window, own_frames, own_candidates in zip(
        windows, assign(windows, targets), assign(windows, candidates), strict=True
    ):
        gold = [_gold(priors, sentence.tree, frames[i], window, counted=True) for i in own_frames]
        chosen = [candidates[i] for i in own_candidates]
        features = priors.of_targets(sentence.tree, chosen, set(targets))
        examples.append(Example(window, gold, list(map(window.positions, chosen)), features))
    return examples


def exemplar_example(
    vocabulary: Vocabulary, priors: Priors, annotated: Annotated, rng: random.Random
) -> Example:
    """The example of a sentence that illustrates a unit and leaves other targets unmarked."""
    (tree, words), frames = annotated

    def is_known(found: Annotation) -> bool:
        roles = priors.lexicon.roles.get(found.frame)
        return roles is not None and all(role.name in roles for role in found.roles)

    if not frames or not all(map(is_known, frames)):
        raise ScriptsError(
            f"The exemplar '{' '.join(tree.texts[word] for word in words)}' has no frame, or a "
            "frame or role that the lexicon lacks. Leave it out, or train with "
            "`lexicon.including(exemplars)`."
        )
    marked = [i for one in frames for i in one.target]
    marked += [i for one in frames for role in one.roles for i in (role.start, role.end - 1)]
    start = max(min(marked) - rng.randint(1, MAX_CONTEXT), words.start)
    end = min(max(marked) + rng.randint(1, MAX_CONTEXT) + 1, words.stop, start + WINDOW)
    window = SentenceWindow(vocabulary, tree, range(start, end), exemplar=True)
    gold = [_gold(priors, tree, one, window, counted=False) for one in frames]
    return Example(window, [one for one in gold if one.target])


def _gold(
    priors: Priors, tree: Tree, found: Annotation, window: SentenceWindow, counted: bool
) -> GoldFrame:
    ids, names = priors.lexicon.frame_ids, list(priors.lexicon.roles[found.frame])
    roles = [
        (span_index(len(window.words), span[0], span[-1]), names.index(role.name))
        for role in found.roles
        if (span := window.positions(range(role.start, role.end)))
    ]
    by_name = priors.of_frames(tree, found.target, found, counted)
    by_id = {ids[frame]: prior for frame, prior in by_name.items()}
    return GoldFrame(window.positions(found.target), ids[found.frame], by_id, roles)
