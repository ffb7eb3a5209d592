"""Train the encoder frame parser on FrameNet: `python -m ...encoder_train`. A rerun resumes."""

import logging
from itertools import cycle
from pathlib import Path

import spacy
import torch
import typer

from research.corpora import framenet
from research.frames.encoder_exemplars import NAMES
from spacy_scripts.frames.encoder.training import Trainer

EPOCHS = 12


def main(folder: Path = Path("training/encoder"), minutes: float = 160) -> None:
    """Write the checkpoint and the int8 parser, with untuned settings, to `folder`."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("spacy_scripts").setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    vocab = spacy.blank("en").vocab
    exemplars = (one for name in cycle(NAMES) for one in framenet.load(name, vocab))
    trainer = Trainer(framenet.load_lexicon(), list(framenet.load("train", vocab)))
    trainer.train(EPOCHS, exemplars, minutes=minutes, checkpoint=folder / "checkpoint.pt")
    trainer.parser().to_disk(folder / "untuned.npz")


if __name__ == "__main__":
    typer.run(main)
