"""Convert FrameNet 1.7 to a lexicon and DocBins: `python -m ...frames_corpus`."""

from pathlib import Path

import spacy
import srsly
import typer
from spacy.tokens import Doc, DocBin

from research.corpora import framenet
from spacy_scripts.storage import atomic


def main(folder: Path = framenet.FOLDER) -> None:
    """Write the lexicon, the parsed full-text splits, and the tokenised exemplars."""
    nlp = spacy.load("en_core_web_md", exclude=["ner"])
    folder.mkdir(parents=True, exist_ok=True)
    srsly.write_json(folder / "lexicon.json", framenet.read_lexicon().to_json())

    splits: dict[str, list[Doc]] = {"dev": [], "train": [], "test": []}
    full_text = []
    for split, sentence in framenet.read_documents():
        full_text.append((sentence.ID, sentence.text))
        if doc := framenet.to_doc(nlp, sentence):
            splits[split].append(doc)
    for split, docs in splits.items():
        framenet.save(nlp.pipe(docs, batch_size=64), split, folder)
        typer.echo(f"{split}: {len(docs)} sentences")

    shards = [DocBin(["ORTH", "SENT_START"], True) for _ in range(framenet.EXEMPLAR_SHARDS)]
    exemplars = (framenet.to_doc(nlp, one) for one in framenet.read_exemplars(full_text))
    for number, doc in enumerate(filter(None, exemplars)):
        shards[number % len(shards)].add(doc)
    for number, shard in enumerate(shards):
        with atomic(folder / f"exemplars-{number:02}.spacy") as draft:
            shard.to_disk(draft)
    typer.echo(f"exemplars: {sum(map(len, shards))} sentences")


if __name__ == "__main__":
    typer.run(main)
