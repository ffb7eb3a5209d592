"""Choose and parse the exemplars that the encoder learns from: `python -m ...encoder_exemplars`."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import spacy
import typer
from spacy.util import minibatch

from research.corpora import framenet
from spacy_scripts.frames.types import Annotated

SHARDS, SHARD_SIZE = 11, 10_000
NAMES = [f"chosen-exemplars-{shard:02}" for shard in range(SHARDS)]


def most_useful_first(exemplars: Sequence[Annotated], text: Sequence[Annotated]) -> list[Annotated]:
    """A weighted shuffle: for frames and units that running text uses, against crowded units."""
    senses = [(frames[0].unit, frames[0].frame) for _, frames in exemplars]
    crowd = Counter(senses)
    used = Counter(found.frame for _, frames in text for found in frames)
    seen = {(found.unit, found.frame) for _, frames in text for found in frames}
    weights = [
        (1 + used[sense[1]]) ** 0.5 * (1 + 2 * (sense in seen)) / crowd[sense] ** 0.7
        for sense in senses
    ]
    waits = np.random.default_rng(0).exponential(size=len(senses)) / weights
    return [exemplars[i] for i in np.argsort(waits)]


def main() -> None:
    """Write the shards that are not there yet, beside the rest of the converted FrameNet."""
    nlp = spacy.load("en_core_web_md", exclude=["ner"])
    exemplars = list(framenet.load_exemplars(nlp.vocab, None))
    chosen = most_useful_first(exemplars, list(framenet.load("train", nlp.vocab)))
    for name, shard in zip(NAMES, minibatch(chosen, SHARD_SIZE), strict=False):
        if not (framenet.FOLDER / f"{name}.spacy").exists():
            docs = (sentence.doc.copy() for sentence, _ in shard)
            framenet.save(nlp.pipe(docs, batch_size=64), name)
            typer.echo(name)


if __name__ == "__main__":
    typer.run(main)
