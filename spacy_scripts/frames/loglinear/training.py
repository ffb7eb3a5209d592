"""Training the log-linear parser, on FrameNet or on one's own frames."""

import random
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from spacy.tokens import Doc

from ...analysis.checks import require_parse
from ...errors import ScriptsError
from ..lexicon import Lexicon
from ..types import Annotated
from ..views import annotated_sentences, frames_of
from .arguments import RoleCase, RoleModel, span_features
from .candidates import Candidates, Pruner
from .frames import FrameCase, FrameModel, context_features
from .parser import LogLinearParser
from .targets import Segmenter
from .trees import Batch, Trees, batches

GROUPS = ("basic", "types", "ontology", "distributional", "relations")
# The exemplars are a biased sample: they count for less, and have some features of their own.
EXEMPLAR_WEIGHT = 0.5
_RATE = 0.05
Case = TypeVar("Case", FrameCase, RoleCase)


def train(docs: Iterable[Doc], *, base: LogLinearParser | None = None) -> LogLinearParser:
    """A parser for the frames that are set on some parsed Docs, and for those of `base`.

    Mark every use of a word that evokes one of the frames: the rest count as evoking none.
    """
    sentences = []
    for number, doc in enumerate(docs):
        require_parse(doc, "frame_parser")
        if frames_of(doc) is None:
            raise ScriptsError(
                f"Doc {number} has no gold frames. Set `doc._.frames` to a list of Frame objects, "
                "or to [] if it evokes none."
            )
        sentences += annotated_sentences(doc)
    if not any(frames for _, frames in sentences):
        raise ScriptsError("There are no frames to learn from. Set `doc._.frames` on some Docs.")
    # What FrameNet teaches about spans and about roles such as Time holds for new frames too.
    start = LogLinearParser.from_bytes(base.to_bytes()) if base else LogLinearParser.shipped()
    lexicon = (base.lexicon if base else Lexicon()).including(sentences)
    segmenter = Segmenter.train(lexicon, sentences)
    if base:
        segmenter.counts = base.segmenter.counts | segmenter.counts_of_targets()
    parser = replace(
        start,
        lexicon=lexicon,
        segmenter=segmenter,
        frame_model=FrameModel(lexicon, start.frame_model.weights),
        role_model=RoleModel(lexicon, start.role_model.weights, start.groups),
    )
    gold = list(batches(sentences))
    describe = partial(span_features, groups=parser.groups)
    fit(parser.frame_model.learn, frame_cases(gold, parser.frame_model, parser.groups))
    fit(parser.role_model.learn, role_cases(gold, parser.pruner, describe))
    return parser


def train_from_scratch(
    lexicon: Lexicon, sentences: Sequence[Annotated], exemplars: Iterable[Annotated]
) -> LogLinearParser:
    """A parser from fully annotated sentences, and exemplars that have one frame marked each."""
    lexicon, gold = lexicon.including(sentences), list(batches(sentences))
    pruner = Pruner.train(gold)
    frame_model, role_model = FrameModel.untrained(lexicon), RoleModel.untrained(lexicon, GROUPS)
    frames = frame_cases(gold, frame_model, GROUPS)
    roles = role_cases(gold, pruner, partial(span_features, groups=GROUPS))
    describe = partial(span_features, groups=GROUPS, source=1)
    for batch in batches(exemplars):
        frames += frame_cases([batch], frame_model, GROUPS, source=1, weight=EXEMPLAR_WEIGHT)
        roles += role_cases([batch], pruner, describe, weight=EXEMPLAR_WEIGHT)
    fit_frames(frame_model, frames)
    fit(role_model.learn, roles)
    segmenter = Segmenter.train(lexicon, sentences)
    return LogLinearParser(lexicon, GROUPS, segmenter, frame_model, pruner, role_model)


def frame_cases(
    gold: Iterable[Batch],
    model: FrameModel,
    groups: Collection[str],
    source: int = 0,
    weight: float = 1.0,
) -> list[FrameCase]:
    """One case for each gold frame."""
    return [
        FrameCase(word, context, found.frame, weight)
        for trees, targets, frames in gold
        for word, context, found in zip(
            model.words(trees, targets),
            context_features(trees, targets, groups, source),
            frames,
            strict=True,
        )
    ]


def role_cases(
    gold: Iterable[Batch],
    pruner: Pruner,
    describe: Callable[[Trees, Candidates], np.ndarray],
    weight: float = 1.0,
) -> list[RoleCase]:
    """One case for each gold frame, with the features that `describe` gives its candidates."""
    cases = []
    for trees, targets, frames in gold:
        candidates = pruner(trees, trees.locate(targets))
        features = describe(trees, candidates)
        for found, (rows, spans) in zip(frames, candidates.by_target(len(frames)), strict=True):
            cases.append(RoleCase(found, spans, features[rows], weight))
    return cases


def fit_frames(model: FrameModel, cases: Sequence[FrameCase]) -> None:
    """Learn about unseen words from known ones with their units hidden, then about known words."""
    # Each word is met once, or its own features would give the answer away.
    once = {case.word.entry: case for case in cases}.values()
    hidden = [case._replace(word=case.word._replace(units=()), weight=1.0) for case in once]
    for case in random.Random(0).sample(hidden, len(hidden)):
        model.learn(case, _RATE)
    fit(model.learn, [case for case in cases if len(model.own_frames(case.word)) > 1])


def fit(learn: Callable[[Case, float], None], cases: Sequence[Case]) -> None:
    """Stochastic gradient descent: three passes over the cases, or more if they are few."""
    shuffler = random.Random(0)
    for _ in range(np.clip(2000 // (len(cases) + 1), 3, 30)):
        for case in shuffler.sample(cases, len(cases)):
            learn(case, _RATE)
