"""Train the log-linear frame parser on FrameNet."""

import time
from pathlib import Path

import spacy
import typer

from research.corpora import framenet
from spacy_scripts.frames.loglinear.parser import SHIPPED
from spacy_scripts.frames.loglinear.training import train_from_scratch


def main(output: Path = SHIPPED) -> None:
    """Write the weights, by default in the place of those that ship."""
    vocab = spacy.blank("en").vocab
    sentences = list(framenet.load("train", vocab))
    exemplars = framenet.load_exemplars(vocab)
    train_from_scratch(framenet.load_lexicon(), sentences, exemplars).to_disk(output)
    typer.echo(f"{output}: {output.stat().st_size / 1e6:.1f} MB, in {time.process_time():.0f} s")


if __name__ == "__main__":
    typer.run(main)
