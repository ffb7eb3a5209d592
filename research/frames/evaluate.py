"""Score and time a frame parser on FrameNet: `python -m ...frames_evaluate METHOD`."""

import time
from collections.abc import Sequence
from pathlib import Path

import spacy
import srsly
import typer
from spacy.language import Language

from research.corpora import framenet
from spacy_scripts.components.frame_parser import FrameParser
from spacy_scripts.evaluation.frames import evaluate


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


def main(method: str, split: str = "test", weights: Path | None = None) -> None:
    """Write metrics/frames-METHOD-SPLIT.json, for the shipped weights or for those given."""
    nlp = spacy.load("en_core_web_md")
    component = FrameParser(nlp, "frame_parser", method=method, weights=weights)
    sentences = list(framenet.load(split, nlp.vocab))
    metrics = {"speed": speed(nlp, component, [sentence.text for sentence, _ in sentences])}
    metrics |= evaluate(component.parser, sentences)
    for measure, figures in metrics.items():
        shown = (f"{name} {value:.4g}" for name, value in figures.items() if value is not None)
        typer.echo(f"{measure:28}{'  '.join(shown)}")
    Path("metrics").mkdir(exist_ok=True)
    srsly.write_json(f"metrics/frames-{method}-{split}.json", metrics)


if __name__ == "__main__":
    typer.run(main)
