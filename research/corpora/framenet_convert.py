"""Convert FrameNet 1.7 to a lexicon and parsed DocBins under corpus/framenet."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import spacy
import srsly
import typer
from spacy.tokens import Doc
from spacy.util import minibatch

from research.corpora import framenet
from spacy_scripts.frames.types import Annotation
from spacy_scripts.frames.views import read_frames

SHARD_SIZE = 10_000
# The order of the shipped weights' exemplars was drawn after dealing them into this many piles.
PILES = 20

app = typer.Typer()


@app.command()
def documents() -> None:
    """Write the lexicon and the three splits of the fully annotated documents."""
    nlp = spacy.load("en_core_web_md", exclude=["ner"])
    framenet.FOLDER.mkdir(parents=True, exist_ok=True)
    srsly.write_json(framenet.FOLDER / "lexicon.json", framenet.read_lexicon().to_json())
    splits: dict[str, list[Doc]] = {"dev": [], "train": [], "test": []}
    for split, sentence in framenet.read_documents():
        if doc := framenet.to_doc(nlp, sentence):
            splits[split].append(doc)
    for split, docs in splits.items():
        framenet.save(nlp.pipe(docs, batch_size=64), split)
        typer.echo(f"{split}: {len(docs)} sentences")


@app.command()
def exemplars() -> None:
    """Write the example sentences that the parsers learn from, the most useful first."""
    nlp = spacy.load("en_core_web_md", exclude=["ner"])
    full_text = []
    training: list[Annotation] = []
    for split, sentence in framenet.read_documents():
        full_text.append((sentence.ID, sentence.text))
        if split == "train" and (doc := framenet.to_doc(nlp, sentence)):
            training += read_frames(doc)
    converted = (framenet.to_doc(nlp, one) for one in framenet.read_exemplars(full_text))
    found = list(filter(None, converted))
    dealt = [one for pile in range(PILES) for one in found[pile::PILES]]
    shards = minibatch(most_useful_first(dealt, training), SHARD_SIZE)
    for number, shard in enumerate(shards):
        name = f"exemplars/{number:02}"
        framenet.save(nlp.pipe((doc.copy() for doc in shard), batch_size=64), name)
        typer.echo(f"{name}: {len(shard)} sentences")


def most_useful_first(exemplars: Sequence[Doc], text: Sequence[Annotation]) -> list[Doc]:
    """A weighted shuffle that favours the frames and units of running text, and rare units."""
    senses = [(first.unit, first.frame) for first in map(next, map(read_frames, exemplars))]
    exemplar_counts = Counter(senses)
    frame_counts = Counter(found.frame for found in text)
    in_text = {(found.unit, found.frame) for found in text}
    weights = [
        (1 + frame_counts[frame]) ** 0.5
        * (3 if (unit, frame) in in_text else 1)
        / exemplar_counts[unit, frame] ** 0.7
        for unit, frame in senses
    ]
    # Sorting exponential draws over the weights samples without replacement.
    draws = np.random.default_rng(0).exponential(size=len(senses)) / weights
    return [exemplars[i] for i in np.argsort(draws)]


if __name__ == "__main__":
    app()
