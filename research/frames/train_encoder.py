"""Train the encoder frame parser on FrameNet and the written senses, and tune it."""

import logging
import random
from pathlib import Path

import spacy
import torch
import typer

from research.corpora import framenet
from research.frames.senses import written_senses
from research.frames.tuning import tune_encoder
from spacy_scripts.frames.encoder.examples import Marked
from spacy_scripts.frames.encoder.parser import EncoderParser
from spacy_scripts.frames.encoder.training import Source, Steps, Trainer
from spacy_scripts.frames.types import Annotated, Sentence

# These were set by judgement.
EPOCHS = 14
STEPS = Steps(words=600, encoder=2.5e-4, heads=1.5e-3, tables=3e-3)
READ_TWICE = 110_000  # The most useful exemplars. The rest are read once.
MAX_CONTEXT = 6

PRETRAINED_SHARE = 0.2
"""The encoder's layers end as a mean of the trained and the pretrained weights, which undoes some
overfitting. Chosen from 0, 0.12, 0.2 and 0.3 on the development texts."""


def cropped(annotated: Annotated, rng: random.Random) -> Annotated:
    """An exemplar cut to its annotated words and a few on each side, which halves its length."""
    (tree, words), frames = annotated
    marked = [word for one in frames for word in one.target]
    marked += [word for one in frames for role in one.roles for word in (role.start, role.end - 1)]
    start = max(min(marked) - rng.randint(1, MAX_CONTEXT), words.start)
    end = min(max(marked) + rng.randint(1, MAX_CONTEXT) + 1, words.stop)
    return Annotated(Sentence(tree, range(start, end)), frames)


def main(
    inscript: Path,
    corpora: Path,
    output: Path = EncoderParser.SHIPPED,
    checkpoint: Path = Path("training/encoder/checkpoint.pt"),
) -> None:
    """Write the weights, by default in the place of those that ship. A stopped run resumes."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("spacy_scripts").setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("medium")
    vocab, lexicon, rng = spacy.blank("en").vocab, framenet.load_lexicon(), random.Random(0)
    trainer = Trainer(lexicon, list(framenet.load("train", vocab)))
    senses = written_senses(lexicon)
    trainer.priors.count_senses(senses)  # The documents have few everyday senses.
    exemplars = [one for one in framenet.load_exemplars(vocab) if one.frames]
    exemplars = [cropped(one, rng) for one in (*exemplars, *exemplars[:READ_TWICE])]
    sources = [Source(exemplars, Marked.ROLES, fades=True), Source(senses, Marked.FRAMES, EPOCHS)]
    layers = list(trainer.network.encoder.layers.parameters())
    pretrained = [weights.detach().clone() for weights in layers]
    trainer.train(EPOCHS, sources, steps=STEPS, checkpoint=checkpoint)
    for weights, start in zip(layers, pretrained, strict=True):
        weights.detach().lerp_(start, PRETRAINED_SHARE)
    parser = trainer.parser()
    parser.to_disk(checkpoint.with_name("untuned.npz"))
    tune_encoder(parser, inscript, corpora)
    parser.to_disk(output)


if __name__ == "__main__":
    typer.run(main)
