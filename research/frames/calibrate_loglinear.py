"""Teach the log-linear frame parser when its frame does not fit, and calibrate it.

FrameNet marks no use of a word as lacking a frame, so the answers are the encoder parser's.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.util import minibatch

from research.corpora import framenet
from research.frames.senses import written_senses
from research.frames.tuning import Development
from research.frames.unlabeled import everyday_sentences
from spacy_scripts.frames.base import Parser
from spacy_scripts.frames.encoder import EncoderParser
from spacy_scripts.frames.loglinear import LogLinearParser
from spacy_scripts.frames.loglinear.fit import FitExample, FitModel
from spacy_scripts.frames.loglinear.training import batches, fit, frame_examples, passes
from spacy_scripts.frames.types import Annotated, Sentence

# These were set by judgement.
EXEMPLARS = 10_000  # Read as unlabeled text, so that not all of it is everyday.
WRITTEN_WEIGHT = 3


def train_fit(
    parser: LogLinearParser, teacher: Parser, unlabeled: Iterable[Sentence], senses: list[Annotated]
) -> FitModel:
    """Learn how often the teacher agrees with the parser's frames, and how often `senses` do."""
    examples = list(fit_examples(parser, senses)) * WRITTEN_WEIGHT
    for some in minibatch(unlabeled, 256):
        answers = teacher.prepare(some).frames(list(map(parser.segmenter, some)))
        examples += fit_examples(parser, map(Annotated, some, answers))
    model = FitModel(np.zeros(2**20, np.float32))
    fit(model, passes(examples))
    return model


def fit_examples(parser: LogLinearParser, answered: Iterable[Annotated]) -> Iterator[FitExample]:
    """The parser's own frame for each target, which has no chance if the answer is another."""
    for batch in batches(answered):
        examples = frame_examples([batch], parser.frame_model, parser.groups)
        for (word, context, *_), answer in zip(examples, batch.frames, strict=True):
            frame, _ = parser.frame_model.best(word, context)
            yield FitExample(word, context, frame, answer.probability * (frame == answer.frame))


def main(inscript: Path, corpora: Path, weights: Path = LogLinearParser.SHIPPED) -> None:
    """Rewrite the weights, by default those that ship."""
    parser = LogLinearParser.load(weights)
    exemplars = islice(framenet.load_exemplars(spacy.blank("en").vocab), EXEMPLARS)
    unlabeled = chain(everyday_sentences(inscript, corpora), (one.sentence for one in exemplars))
    senses = written_senses(framenet.load_lexicon())
    parser.fit_model = train_fit(parser, EncoderParser.shipped(), unlabeled, senses)
    parser = LogLinearParser.load(parser.to_bytes())  # Saving rounds the weights.
    Development(parser, inscript, corpora).calibrate()
    parser.to_disk(weights)


if __name__ == "__main__":
    typer.run(main)
