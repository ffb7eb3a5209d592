"""MCScript2.0 (Ostermann, Roth and Pinkal, 2019), with the labels of Zhai and others (2022)."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import spacy
import srsly

from research.corpora.gold import PARSER, GoldStory
from research.corpora.labeled import LabeledText

_OUTSIDE = ("irregular", "partitive/quantitative")
_CLITICS = ("s", "m", "d", "re", "ve", "ll", "t")


def labeled_stories(shared: Path) -> list[GoldStory]:
    """The stories of the ten labeled scenarios, parsed from their raw text."""
    rows = list(srsly.read_gzip_jsonl(shared / "mcscript/labelled.jsonl.gz"))
    spaced = [_spaced(row["words"]) for row in rows]
    docs = spacy.load(PARSER, exclude=["ner"]).pipe(map("".join, spaced), batch_size=16)
    stories = []
    for number, (row, words, doc) in enumerate(zip(rows, spaced, docs, strict=True)):
        token_at = {at: token.i for token in doc for at in range(token.idx, token.idx + len(token))}
        tokens = [token_at[start] for start in accumulate(map(len, words[:-1]), initial=0)]
        participants, events = (
            {
                token: None if label in _OUTSIDE else label
                for token, label in zip(tokens, row[layer], strict=True)
                if label
            }
            for layer in ("participants", "events")
        )
        name = f"mcscript/labelled/{number}"
        stories.append(GoldStory(name, row["scenario"], "all", doc, participants, events, []))
    return stories


def unlabeled_texts(shared: Path) -> list[tuple[str, str]]:
    """The scenario and the text of each of the other stories."""
    rows = srsly.read_gzip_jsonl(shared / "mcscript/unlabelled.jsonl.gz")
    return [(row["scenario"], "".join(_spaced(row["words"]))) for row in rows]


def _spaced(words: Sequence[str]) -> list[str]:
    """Each word with the space after it. The corpus has "I've" as three words."""
    spaces = LabeledText.joined(words).spaces
    for n, word in enumerate(words[1:-1], 1):
        if word == "-" or word in ("'", "’") and words[n + 1].lower() in _CLITICS:
            spaces[n - 1] = spaces[n] = ""
    return [word + space for word, space in zip(words, spaces, strict=True)]
