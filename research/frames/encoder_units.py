"""Frame accuracy with each target's lexical unit given, as it is usually published."""

from pathlib import Path

import spacy
import srsly
import typer
from spacy.tokens import Span

from research.corpora import framenet
from spacy_scripts.frames.encoder import EncoderParser
from spacy_scripts.frames.encoder.priors import Entry, Priors
from spacy_scripts.frames.types import Target


class GivenUnit(Priors):
    """Priors that take every target for `unit`, a lemma and part of speech, if it is listed."""

    unit = ""

    def entry(self, sentence: Span, target: Target) -> Entry:
        entry = super().entry(sentence, target)
        known = self.unit in self.lexicon.frames_of_unit
        return entry._replace(units={self.unit: True}) if known else entry


def main(split: str = "test") -> None:
    """Write metrics/frames-best-units-SPLIT.json, for the shipped weights."""
    parser = EncoderParser.shipped()
    counts = parser.priors
    parser.priors = given = GivenUnit(counts.lexicon, counts.senses, counts.met, counts.marked)
    right = []
    for sentence, frames in framenet.load(split, spacy.blank("en").vocab):
        reading = parser.read([sentence])
        for gold in frames:
            given.unit = gold.unit
            [[answer]] = reading.frames([[gold.target]])
            right.append(answer.frame == gold.frame)
    metrics = {"accuracy": sum(right) / len(right), "targets": len(right)}
    typer.echo(metrics)
    Path("metrics").mkdir(exist_ok=True)
    srsly.write_json(f"metrics/frames-best-units-{split}.json", metrics)


if __name__ == "__main__":
    typer.run(main)
