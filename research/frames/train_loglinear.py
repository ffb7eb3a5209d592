"""Train the log-linear frame parser on FrameNet, from nothing."""

import random
import time
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
import typer

from research.corpora import framenet
from spacy_scripts.frames.lexicon import Lexicon
from spacy_scripts.frames.loglinear import LogLinearParser
from spacy_scripts.frames.loglinear.arguments import RoleModel, span_features
from spacy_scripts.frames.loglinear.candidates import (
    PRUNER_TEMPLATES,
    SpanAtoms,
    all_candidates,
    fillers,
)
from spacy_scripts.frames.loglinear.frames import FrameExample, FrameModel
from spacy_scripts.frames.loglinear.hashing import NO_KEY, extract, gradient, score
from spacy_scripts.frames.loglinear.targets import Segmenter
from spacy_scripts.frames.loglinear.training import (
    Batch,
    batches,
    fit,
    frame_examples,
    passes,
    role_examples,
)
from spacy_scripts.frames.types import Annotated
from spacy_scripts.linear import Choices, Gradient, fit_online

GROUPS = ("basic", "types", "ontology", "distributional", "relations")
# These were set by judgement. The exemplars are a biased sample, so they count for less.
EXEMPLAR_WEIGHT = 0.5
EXEMPLARS = 110_000  # The most useful of 173,000.
PRUNER_PASSES, PRUNER_BATCH, PRUNER_RATE = 2, 256, 0.15


class PrunerFeatures(NamedTuple):
    """A row of hashed features for each span, as the learner takes them."""

    table_size: int
    rows: np.ndarray

    def scores(self, weights: np.ndarray) -> np.ndarray:
        return score(weights, self.rows)[:, 0]

    def gradient(self, errors: np.ndarray) -> Gradient:
        return [gradient(self.table_size, self.rows, NO_KEY, errors[:, None])]


def untrained_frames(lexicon: Lexicon) -> FrameModel:
    return FrameModel(lexicon, np.zeros(2**22, np.float32))


def untrained_roles(lexicon: Lexicon, groups: Collection[str]) -> RoleModel:
    return RoleModel(lexicon, np.zeros(2**23, np.float32), groups)


def train_from_scratch(
    lexicon: Lexicon, sentences: Sequence[Annotated], exemplars: Iterable[Annotated]
) -> LogLinearParser:
    """A parser from fully annotated sentences, and exemplars that have one frame marked each."""
    lexicon, gold = lexicon.including(sentences), list(batches(sentences))
    pruner = train_pruner(gold)
    frame_model, role_model = untrained_frames(lexicon), untrained_roles(lexicon, GROUPS)
    frames = frame_examples(gold, frame_model, GROUPS)
    roles = role_examples(gold, pruner, partial(span_features, groups=GROUPS))
    for batch in batches(exemplars):
        more_frames = frame_examples([batch], frame_model, GROUPS, source=1)
        more_roles = role_examples([batch], pruner, partial(span_features, groups=GROUPS, source=1))
        frames += (example._replace(weight=EXEMPLAR_WEIGHT) for example in more_frames)
        roles += (example._replace(weight=EXEMPLAR_WEIGHT) for example in more_roles)
    fit_frames(frame_model, frames)
    fit(role_model, passes(roles))
    segmenter = Segmenter.train(lexicon, sentences)
    return LogLinearParser(lexicon, GROUPS, segmenter, frame_model, pruner, role_model)


def train_pruner(gold: Iterable[Batch]) -> np.ndarray:
    """The weights of a logistic model of whether a span fills any role at all."""
    rows, labels = [], []
    for _, frames, columns, located in gold:
        candidates = all_candidates(columns, located)
        fills = np.zeros(len(candidates.owner), bool)
        for found, (own, spans) in zip(frames, candidates.by_target(len(frames)), strict=True):
            fills[own][[row for row, _ in fillers(spans, found)]] = True
        rows.append(extract(PRUNER_TEMPLATES, SpanAtoms(columns, candidates)))
        labels.append(fills)
    features, right = np.concatenate(rows), np.concatenate(labels)
    start, rng = np.zeros(2**19, np.float32), np.random.default_rng(0)

    def choices(some: np.ndarray) -> Choices:
        chosen = PrunerFeatures(len(start), features[some])
        return Choices(chosen, np.ones_like(some), right[some], optional=True)

    orders = (rng.permutation(len(right)) for _ in range(PRUNER_PASSES))
    steps = (np.array_split(order, len(right) // PRUNER_BATCH + 1) for order in orders)
    return fit_online(map(choices, chain.from_iterable(steps)), start, PRUNER_RATE)


def fit_frames(model: FrameModel, examples: Sequence[FrameExample]) -> None:
    """Learn about unseen words from known ones with their units hidden, then about known words."""
    # Each word comes once, or its own features would give the answer away.
    once = {example.word.entry: example for example in examples}.values()
    hidden = [one._replace(word=one.word._replace(units=()), weight=1.0) for one in once]
    ambiguous = [one for one in examples if len(model.lexicon.frames_with(one.word.units)) > 1]
    fit(model, chain(random.Random(0).sample(hidden, len(hidden)), passes(ambiguous)))


def main(output: Path = LogLinearParser.SHIPPED) -> None:
    """Write the weights, by default in the place of those that ship."""
    vocab = spacy.blank("en").vocab
    sentences = list(framenet.load("train", vocab))
    exemplars = islice(framenet.load_exemplars(vocab), EXEMPLARS)
    train_from_scratch(framenet.load_lexicon(), sentences, exemplars).to_disk(output)
    typer.echo(f"{output}: {output.stat().st_size / 1e6:.1f} MB, in {time.process_time():.0f} s")


if __name__ == "__main__":
    typer.run(main)
