"""Score and time a frame parser on FrameNet."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import spacy
import typer
from spacy.language import Language

from research.corpora import framenet
from research.frames.scoring import calibration, evaluate, outcomes, publish
from spacy_scripts.analysis import Tree
from spacy_scripts.components.frame_parser import FrameParser
from spacy_scripts.frames.base import Parser
from spacy_scripts.frames.encoder import EncoderParser
from spacy_scripts.frames.encoder.priors import Entry, Priors
from spacy_scripts.frames.types import Annotated, Target


class GivenUnit(Priors):
    """Priors that take every target for `unit`, a lemma and part of speech, if it is listed."""

    unit = ""

    def entry(self, tree: Tree, target: Target) -> Entry:
        entry = super().entry(tree, target)
        known = self.unit in self.lexicon.frames_of_unit
        return entry._replace(units={self.unit: True}) if known else entry


def accuracy_given_units(parser: EncoderParser, sentences: Sequence[Annotated]) -> dict[str, float]:
    """Frame accuracy as it is usually published, with each target's lexical unit given."""
    counts = parser.priors
    given = GivenUnit(counts.lexicon, counts.senses, counts.seen, counts.marked)
    parser = replace(parser, priors=given)
    right = []
    for sentence, frames in sentences:
        stages = parser.prepare([sentence])
        for gold in frames:
            given.unit = gold.unit
            [[answer]] = stages.frames([[gold.target]])
            right.append(answer.frame == gold.frame)
    return {"accuracy": sum(right) / len(right), "gold": len(right)}


def speed(nlp: Language, component: FrameParser, texts: Sequence[str]) -> dict[str, float]:
    """The processor time of the pipeline and of the component, on text that is new to both."""
    list(component.pipe(nlp.pipe(["They loaded the weights."])))
    start = time.process_time()
    docs = list(nlp.pipe(texts))
    parsed = time.process_time()
    docs = list(component.pipe(docs))
    seconds = time.process_time() - parsed
    return {
        "pipeline_seconds": parsed - start,
        "component_seconds": seconds,
        "ratio": seconds / (parsed - start),
        "sentences_a_second": len(texts) / seconds,
    }


def probabilities(parser: Parser, sentences: Sequence[Annotated]) -> dict[str, float]:
    """How well calibrated the frames of the gold targets are."""
    plain, gold = zip(*sentences, strict=True)
    answers = parser.prepare(plain).frames([[one.target for one in frames] for frames in gold])
    return calibration(outcomes(answers, gold))


def main(method: str, split: str = "test", weights: Path | None = None) -> None:
    """Write metrics/frames-METHOD-SPLIT.json, for the shipped weights or for those given."""
    nlp = spacy.load("en_core_web_md")
    component = FrameParser(nlp, "frame_parser", method=method, weights=weights)
    sentences = list(framenet.load(split, nlp.vocab))
    texts = [doc.text for doc in framenet.load_docs(split, nlp.vocab)]
    metrics = {"speed": speed(nlp, component, texts)}
    metrics |= evaluate(component.parser, sentences)
    if isinstance(component.parser, EncoderParser):
        metrics["frames_given_units"] = accuracy_given_units(component.parser, sentences)
    metrics["calibration"] = probabilities(component.parser, sentences)
    publish(metrics, f"frames-{method}-{split}")


if __name__ == "__main__":
    typer.run(main)
