"""Learn the measure of gravity: model-written incidents against the sentences of daily life.

Each incident is read inside an everyday story of MCScript, and again inside a model-written review.
So is each of the ordinary complaints, which count as daily life.
"""

import random
from itertools import zip_longest
from pathlib import Path

import numpy as np
import spacy
import srsly
import typer
from sklearn.linear_model import LogisticRegression

from research.corpora.gold import PARSER
from research.corpora.restaurant import written_reviews
from research.report.planting import incidents, planted
from spacy_scripts import storage
from spacy_scripts.report.passages import KIND, PATH, Passages

STORIES = 500
# Chosen on the development incidents.
INVERSE_L2 = {"meanings": 3.0, "words": 1.0}
WEIGHT = {"meanings": 1.0, "words": 0.6}


def main(shared: Path) -> None:
    rows = list(srsly.read_gzip_jsonl(shared / "mcscript/unlabelled.jsonl.gz"))
    everyday = [" ".join(row["words"]) for row in random.Random(0).sample(rows, STORIES)]
    reviews = [story.doc.text for story in written_reviews()]
    grave_ones = incidents("train")
    texts = (
        (planted(text, added) if added else text, added if added in grave_ones else "")
        for corpus in (everyday, reviews)
        for text, added in zip_longest(corpus, grave_ones + incidents("complaints"), fillvalue="")
    )
    stories, grave = [], []
    for doc, incident in spacy.load(PARSER, exclude=["ner"]).pipe(texts, as_tuples=True):
        if (passages := Passages.of(doc)).spans:
            middle = doc.text.find(incident) + len(incident) // 2 if incident else -1
            stories.append(passages)
            grave += [start <= middle < end for start, end in passages.spans]
    weights = {}
    for name, c in INVERSE_L2.items():
        vectors = np.concatenate([getattr(story, name) for story in stories])
        model = LogisticRegression(C=c, class_weight="balanced", max_iter=500).fit(vectors, grave)
        weights[name] = (WEIGHT[name] * model.coef_[0]).astype(np.float32)
    storage.save(PATH, KIND, {}, weights)
    print(f"Wrote {PATH}, from {sum(grave)} incidents among {len(grave):,} sentences.")


if __name__ == "__main__":
    typer.run(main)
