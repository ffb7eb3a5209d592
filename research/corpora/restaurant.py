"""Restaurant stories with model-labelled participants and steps: model-written ones, and real ones.

The model-written ones have what InScript lacks, such as dialogue, third persons and a narrator who
serves. They are for training only, never for a figure. Of the real ones only offsets are kept here.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly

from research.corpora.ewt import read_ewt
from research.corpora.gold import FIRST_PERSON, PARSER, GoldStory

ASSETS = Path("assets")
_MARK = re.compile(r"([^\W_]+'?)\{(=?)(\w+)(?::(\d+))?\}")

Row = dict[str, Any]


def restaurant_stories() -> list[GoldStory]:
    """The embedded stories, which have entities and participants."""
    texts = {row["id"]: row["text"] for row in srsly.read_jsonl(ASSETS / "restaurant.jsonl")}
    rows = srsly.read_jsonl(ASSETS / "restaurant_labels.jsonl")
    return list(_parsed((texts[row["id"]], row) for row in rows))


def written_reviews() -> list[GoldStory]:
    """The short model-written reviews, whose labels are inline."""
    lines = (ASSETS / "restaurant_reviews.txt").read_text(encoding="utf-8").splitlines()
    return list(_parsed(_unmarked(line, number) for number, line in enumerate(lines[1:], 1)))


def real_stories(folder: Path) -> list[GoldStory]:
    """EWT's reviews and MCScript's stories of eating out. Their entities are too rough to keep."""
    parts = (read_ewt(folder / "ewt", split) for split in ("train", "dev", "test"))
    texts = {document["id"]: document["text"] for part in parts for document in part}
    for line, story in enumerate(srsly.read_gzip_jsonl(folder / "mcscript/unlabelled.jsonl.gz")):
        texts[f"mcscript/{line}"] = " ".join(story["words"])
    rows = srsly.read_jsonl(ASSETS / "restaurant_real_labels.jsonl")
    stories = list(_parsed((texts[row["id"]], row) for row in rows))
    for story in stories:
        story.clusters = []
    return stories


def _unmarked(line: str, number: int) -> tuple[str, Row]:
    heads: dict[tuple[str, object], list[int]] = defaultdict(list)
    steps = []
    removed = 0
    for mark in _MARK.finditer(line):
        word, is_step, label, entity = mark.groups()
        offset = mark.start() - removed
        removed += len(mark[0]) - len(word)
        if is_step:
            steps.append((offset, label))
        else:
            heads[label, entity or FIRST_PERSON.get(word.lower(), offset)].append(offset)
    entities = [
        {"participant": None if label == "none" else label, "heads": own}
        for (label, _), own in heads.items()
    ]
    return _MARK.sub(r"\1", line), {"id": f"review_{number}", "entities": entities, "steps": steps}


def _parsed(texts: Iterable[tuple[str, Row]]) -> Iterator[GoldStory]:
    """Each row gives its mentions and steps by the offsets of their heads."""
    for doc, row in spacy.load(PARSER, exclude=["ner"]).pipe(texts, as_tuples=True, batch_size=8):
        token_at = {at: token.i for token in doc for at in range(token.idx, token.idx + len(token))}
        clusters = [[token_at[head] for head in entity["heads"]] for entity in row["entities"]]
        labeled = zip(clusters, row["entities"], strict=True)
        participants = {i: entity["participant"] for heads, entity in labeled for i in heads}
        steps = {token_at[verb]: step for verb, step in row.get("steps", ())}
        split = row.get("split", "train")
        yield GoldStory(row["id"], "restaurant", split, doc, participants, steps, clusters)
