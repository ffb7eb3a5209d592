"""Train the encoder frame parser on FrameNet, and tune it on the development documents."""

import logging
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from pathlib import Path

import numpy as np
import spacy
import torch
import typer

from research.corpora import framenet
from spacy_scripts.evaluation.frames import Frames, Scorer, Tally, precision_recall_f1, target_tally
from spacy_scripts.frames.decoding import fill_roles
from spacy_scripts.frames.encoder.parser import EncoderParser
from spacy_scripts.frames.encoder.training import Trainer

THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


def main(
    output: Path = EncoderParser.SHIPPED,
    epochs: int = 12,
    checkpoint: Path = Path("training/encoder/checkpoint.pt"),
) -> None:
    """Write the weights, by default in the place of those that ship. A stopped run resumes."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("spacy_scripts").setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    vocab = spacy.blank("en").vocab
    exemplars = chain.from_iterable(map(framenet.load_exemplars, repeat(vocab)))
    trainer = Trainer(framenet.load_lexicon(), list(framenet.load("train", vocab)))
    trainer.train(epochs, exemplars, checkpoint=checkpoint)
    parser = trainer.parser()
    parser.to_disk(checkpoint.with_name("untuned.npz"))
    tune(parser)
    parser.to_disk(output)


def tune(parser: EncoderParser) -> None:
    """Give each of the parser's settings in turn its best value on the development documents."""
    sentences, gold = zip(*framenet.load("dev", spacy.blank("en").vocab), strict=True)
    targets = [[one.target for one in frames] for frames in gold]
    stages, scorer = parser.prepare(sentences), Scorer(parser.lexicon)

    def f1(tally: Callable[[Frames, Frames], Tally], answers: Iterable[Frames]) -> float:
        return precision_recall_f1(list(map(tally, answers, gold)))["f"] or 0.0

    def target_f1() -> float:
        return f1(target_tally, stages.frames(stages.targets()))

    def accuracy() -> float:
        return f1(scorer.frames, stages.frames(targets))

    def calibration() -> float:
        """One less the Brier score of the chosen frames' probabilities."""
        errors = [
            answer.probability - (answer.frame == wanted.frame)
            for answers, frames in zip(stages.frames(targets), gold, strict=True)
            for answer, wanted in zip(answers, frames, strict=True)
        ]
        return 1 - float(np.square(errors).mean())

    def choose(setting: str, values: Iterable[float], measure: Callable[[], float]) -> None:
        results = {}
        for value in values:
            parser.settings = parser.settings._replace(**{setting: value})
            results[value] = measure()
        parser.settings = parser.settings._replace(
            **{setting: max(results, key=results.__getitem__)}
        )
        typer.echo(f"{setting}: " + ", ".join(f"{v} gives {x:.4f}" for v, x in results.items()))

    choose("rate_weight", (0, 0.2, 0.4, 0.6), target_f1)
    choose("target_threshold", THRESHOLDS, target_f1)
    choose("role_threshold", THRESHOLDS, lambda: f1(scorer.roles, fill_roles(stages, gold)))
    choose("prior_weight", (0.5, 1, 1.5, 2, 3), accuracy)
    choose("unlisted_prior", (-6, -8, -10, -14), accuracy)
    choose("temperature", (1, 1.25, 1.5, 2, 2.5, 3, 4), calibration)


if __name__ == "__main__":
    typer.run(main)
