"""Training the log-linear parser on one's own frames, from the weights that ship."""

import random
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from spacy.tokens import Doc
from spacy.util import minibatch

from ...analysis.checks import require_parse
from ...errors import ScriptsError
from ...linear import fit_online
from ..lexicon import Lexicon
from ..types import Annotated, Annotation
from ..views import annotated_sentences, frames_of
from .arguments import RoleExample, RoleModel, span_features
from .candidates import Candidates, likely_candidates
from .columns import Columns, columns_of, locate
from .fit import FitExample, FitModel
from .frames import FrameExample, FrameModel, context_features
from .parser import LogLinearParser
from .targets import Segmenter

# These were set by judgement. Few examples get more passes, until about `_MIN_SEEN` are seen.
_MIN_PASSES, _MAX_PASSES = 3, 30
_MIN_SEEN = 2000

Example = TypeVar("Example")
SpanFeatures = Callable[[Columns, Candidates], np.ndarray]


class Batch(NamedTuple):
    """Gold sentences, their frames end to end, and what `columns_of` and `locate` give for them."""

    sentences: list[Annotated]
    frames: list[Annotation]
    columns: Columns
    located: np.ndarray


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
    start = base or LogLinearParser.shipped()
    lexicon = (base.lexicon if base else Lexicon()).including(sentences)
    segmenter = Segmenter.train(lexicon, sentences)
    if base:
        segmenter.counts = base.segmenter.counts | segmenter.counts_of_targets()
    gold, groups = list(batches(sentences)), start.groups
    frame_model = FrameModel(lexicon, start.frame_model.weights)
    examples = frame_examples(gold, frame_model, groups)
    fit(frame_model, passes(examples))
    role_model = RoleModel(lexicon, start.role_model.weights, groups)
    features = partial(span_features, groups=groups)
    fit(role_model, passes(role_examples(gold, start.pruner, features)))
    parser = LogLinearParser(lexicon, groups, segmenter, frame_model, start.pruner, role_model)
    if base and base.fit_model:
        parser.fit_model, parser.calibration = FitModel(base.fit_model.weights), base.calibration
        fit(parser.fit_model, passes([FitExample(*one[:3], chance=1.0) for one in examples]))
    return parser


def batches(sentences: Iterable[Annotated]) -> Iterator[Batch]:
    """Gold sentences, a few hundred at a time."""
    for some in minibatch(sentences, 256):
        plain, frames = zip(*some, strict=True)
        located = locate(plain, [[found.target for found in own] for own in frames])
        yield Batch(some, [found for own in frames for found in own], columns_of(plain), located)


def frame_examples(
    gold: Iterable[Batch], model: FrameModel, groups: Collection[str], source: int = 0
) -> list[FrameExample]:
    """One example for each gold frame."""
    examples = []
    for sentences, _, columns, located in gold:
        contexts = iter(context_features(columns, located, groups, source))
        examples += [
            FrameExample(model.word(tree, found.target), next(contexts), found.frame)
            for (tree, _), frames in sentences
            for found in frames
        ]
    return examples


def role_examples(
    gold: Iterable[Batch], pruner: np.ndarray, features_of: SpanFeatures
) -> list[RoleExample]:
    """One example for each gold frame, with its candidates and their features."""
    examples = []
    for _, frames, columns, located in gold:
        candidates = likely_candidates(pruner, columns, located)
        features = features_of(columns, candidates)
        for found, (rows, spans) in zip(frames, candidates.by_target(len(frames)), strict=True):
            examples.append(RoleExample(found, spans, features[rows]))
    return examples


def passes(examples: Sequence[Example]) -> Iterator[Example]:
    """The examples several times, each time in a new order."""
    rng = random.Random(0)
    for _ in range(np.clip(_MIN_SEEN // (len(examples) + 1), _MIN_PASSES, _MAX_PASSES)):
        yield from rng.sample(examples, len(examples))


def fit(model: FrameModel | FitModel | RoleModel, examples: Iterable[Any]) -> None:
    """Give a model new weights, learnt from its kind of example."""
    model.weights = fit_online(model.choices(examples), model.weights, model.LEARNING_RATE)
