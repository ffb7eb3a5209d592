"""The training texts of each corpus, as labeled words."""

from collections.abc import Iterator
from pathlib import Path

import srsly

from research.corpora import ewt
from research.corpora.gold import GoldStory, load_stories
from research.corpora.labeled import LabeledText
from research.corpora.litbank import load_books
from research.corpora.restaurant import real_stories, restaurant_stories, written_reviews

NO_ANTECEDENT = -2
"""In place of an entity: a pronoun that stands for nothing."""
THIRD_PERSON = frozenset(
    "he him his himself she her hers herself it its itself they them their themselves".split()
)


def training_texts(inscript: Path, folder: Path) -> dict[str, list[LabeledText]]:
    """Each corpus's texts, with none of its development or test part."""
    documents = ewt.read_ewt(folder / "ewt", "train")
    real = real_stories(folder)
    held_out = {story.id for story in real if story.split != "train"}
    restaurant = [*restaurant_stories(), *written_reviews(), *real]
    return {
        "ewt": list(map(ewt.Labeler(documents), documents)),
        "inscript": list(_labeled(load_stories(inscript))),
        "litbank": list(_labeled(load_books(folder / "litbank"))),
        "restaurant": list(_labeled(restaurant)),
        "mcscript": [
            LabeledText.joined(story["words"])
            for line, story in enumerate(
                srsly.read_gzip_jsonl(folder / "mcscript/unlabelled.jsonl.gz")
            )
            if f"mcscript/{line}" not in held_out
        ],
    }


def _labeled(stories: list[GoldStory]) -> Iterator[LabeledText]:
    for story in stories:
        if story.split != "train":
            continue
        tokens = [token for token in story.doc if not token.is_space]
        place = {token.i: number for number, token in enumerate(tokens)}
        text = LabeledText.joined([token.text for token in tokens])
        text.scenario = story.scenario
        for layer, gold in ("participant", story.participants), ("step", story.events):
            if story.scenario and gold:
                text.labels[layer] = {place[t.i]: gold.get(t.i) or "" for t in tokens}
        for entity, cluster in enumerate(story.clusters):
            # InScript leaves many a pronoun unlinked if it is no participant.
            is_loose = len(cluster) == 1 and not story.participants.get(cluster[0])
            if not (is_loose and story.doc[cluster[0]].lower_ in THIRD_PERSON):
                text.entities |= {place[head]: entity for head in cluster if head in place}
        for token in tokens if story.scenario and story.clusters else ():
            if token.lower_ == "it" and token.i not in story.participants:
                text.entities[place[token.i]] = NO_ANTECEDENT
        yield text
