"""Scores on reviews, accident reports and stories, where many senses are not FrameNet's.

The words were drawn at random from the nouns, verbs and adjectives that the lexicon lists. Each is
model-labelled with those of its frames that fit, if any. Only offsets are kept here.
"""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
import srsly
import typer
from defusedxml import ElementTree

from research.corpora.inscript import read_inscript
from research.corpora.mcscript import parsed_texts, spaced
from research.frames.scoring import calibration, publish
from spacy_scripts.components.frame_parser import FrameParser
from spacy_scripts.evaluation.frames import precision_recall_f1
from spacy_scripts.frames.decoding import likely_frames
from spacy_scripts.frames.types import Annotation, Sentence
from spacy_scripts.frames.views import sentences_of

LABELS = Path("assets/frame_labels.jsonl")


class Use(NamedTuple):
    """A word in its sentence, and the frames that would be right for it."""

    sentence: Sentence
    word: int
    frames: Sequence[str]


def texts(inscript: Path, corpora: Path) -> dict[str, str]:
    """Each story by its id. None is trained on."""
    stories = (one for one in read_inscript(inscript) if one.split != "train")
    found = {f"inscript/{one.id}": "".join(spaced(one.words)) for one in stories}
    for name, column in ("airline", "review_bodies"), ("osha", "SUMMARY"):
        with (corpora / f"accounts/{name}.csv").open(encoding="utf-8", newline="") as file:
            found |= {f"{name}/{row['id']}": row[column] for row in csv.DictReader(file)}
    for review in ElementTree.parse(corpora / "accounts/restaurant_reviews.xml").iter("Review"):
        found[f"restaurant/{review.get('rid')}"] = " ".join(one.text for one in review.iter("text"))
    return found


def load(split: str, inscript: Path, corpora: Path) -> list[Use]:
    """The labeled words of "dev" or "test", which share no story."""
    rows = [row for row in srsly.read_jsonl(LABELS) if row["split"] == split]
    stories = texts(inscript, corpora)
    docs = parsed_texts(f"frames-{split}", [stories[row["id"]] for row in rows])
    uses = []
    for row, doc in zip(rows, docs, strict=True):
        frames = dict(row["words"])
        uses += [
            Use(sentence, word, frames[sentence.tree.starts[word]])
            for sentence in sentences_of(doc)
            for word in sentence.words
            if sentence.tree.starts[word] in frames
        ]
    return uses


def answers(found: Sequence[Sequence[Annotation]], uses: Sequence[Use]) -> list[Annotation | None]:
    """For each use, the frame of its word among those `found` in its sentence."""
    return [
        next((one for one in frames if one.target == (use.word,)), None)
        for frames, use in zip(found, uses, strict=True)
    ]


def outcomes(given: Sequence[Annotation | None], uses: Sequence[Use]) -> np.ndarray:
    """A row for each frame that was given: its probability, and whether it is right."""
    pairs = zip(given, uses, strict=True)
    return np.array([(one.probability, one.frame in use.frames) for one, use in pairs if one])


def scores(given: Sequence[Annotation | None], uses: Sequence[Use]) -> dict[str, float | None]:
    """Precision, recall and F1 of the frames, and the share of missing senses that got one."""
    right = outcomes(given, uses)[:, 1]
    missing = [one is not None for one, use in zip(given, uses, strict=True) if not use.frames]
    tally = right.sum(), len(right), len(uses) - len(missing)
    return {**precision_recall_f1([tally]), "missing_senses_framed": float(np.mean(missing))}


def main(
    method: str, inscript: Path, corpora: Path, split: str = "test", weights: Path | None = None
) -> None:
    """Write metrics/frames-everyday-METHOD-SPLIT.json. The baseline gives every target a frame."""
    parser = FrameParser(spacy.blank("en"), method=method, weights=weights).parser
    uses = load(split, inscript, corpora)
    stages = parser.prepare([use.sentence for use in uses])
    given = answers(likely_frames(parser, stages), uses)
    metrics: dict[str, dict] = {
        "frames": scores(given, uses),
        "frames_without_threshold": scores(answers(stages.frames(stages.targets()), uses), uses),
        "calibration": calibration(outcomes(given, uses)),
    }
    publish(metrics, f"frames-everyday-{method}-{split}")


if __name__ == "__main__":
    typer.run(main)
