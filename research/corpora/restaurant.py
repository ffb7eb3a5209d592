"""The embedded restaurant stories with their model-labelled entities and participants.

They have what InScript lacks: dialogue, and stories in the third person. They are for training
only, never for a figure.
"""

from pathlib import Path

import spacy
import srsly

from research.corpora.gold import PARSER, GoldStory

STORIES = Path("assets/restaurant.jsonl")
LABELS = Path("assets/restaurant_labels.jsonl")


def restaurant_stories() -> list[GoldStory]:
    """The stories, parsed. The file gives each mention by the offset of its head."""
    entities = {row["id"]: row["entities"] for row in srsly.read_jsonl(LABELS)}
    texts = [(row["text"], row["id"]) for row in srsly.read_jsonl(STORIES)]
    stories = []
    for doc, id in spacy.load(PARSER, exclude=["ner"]).pipe(texts, as_tuples=True):
        token_at = {token.idx: token.i for token in doc}
        clusters = [[token_at[head] for head in entity["heads"]] for entity in entities[id]]
        labelled = zip(clusters, entities[id], strict=True)
        participants = {i: entity["participant"] for heads, entity in labelled for i in heads}
        stories.append(GoldStory(id, "restaurant", "train", doc, participants, {}, clusters))
    return stories
