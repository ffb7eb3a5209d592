"""Train the encoder frame parser on FrameNet: `python -m ...encoder_train`. A rerun resumes."""

import logging
import random
from pathlib import Path

import spacy
import torch
import typer

from ..corpus import framenet
from ..frames.encoder.training import Trainer
from .encoder_exemplars import NAMES

EPOCHS, EXEMPLAR_EPOCHS, ROUNDS = 12, 2, 50


def main(folder: Path = Path("training/encoder")) -> None:
    """Write the checkpoint and the int8 parser, with untuned settings, to `folder`."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("spacy_scripts").setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    vocab, rng = spacy.blank("en").vocab, random.Random(0)
    chosen = [one for name in NAMES for one in framenet.load(name, vocab)]
    exemplars = [one for _ in range(EXEMPLAR_EPOCHS) for one in rng.sample(chosen, len(chosen))]
    trainer = Trainer(framenet.load_lexicon(), list(framenet.load("train", vocab)))
    trainer.train(EPOCHS, exemplars, ROUNDS, folder / "checkpoint.pt")
    trainer.parser().to_disk(folder / "untuned.npz")


if __name__ == "__main__":
    typer.run(main)
