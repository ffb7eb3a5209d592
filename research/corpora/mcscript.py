"""MCScript2.0 (Ostermann, Roth and Pinkal, 2019), with the labels of Zhai and others (2022)."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import spacy
import srsly
from spacy.tokens import Doc, DocBin

from research.corpora.gold import CACHE, PARSER, GoldStory
from research.corpora.labeled import LabeledText
from spacy_scripts.storage import atomic

_STORIES_OF_EACH = 6
_OUTSIDE = ("irregular", "partitive/quantitative")
_CLITICS = ("s", "m", "d", "re", "ve", "ll", "t")


def labeled_stories(corpora: Path) -> list[GoldStory]:
    """The stories of the ten labeled scenarios, parsed from their raw text."""
    rows = list(srsly.read_gzip_jsonl(corpora / "mcscript/labelled.jsonl.gz"))
    stories_words = [spaced(row["words"]) for row in rows]
    docs = parsed_texts("mcscript-labeled", list(map("".join, stories_words)))
    stories = []
    for number, (row, words, doc) in enumerate(zip(rows, stories_words, docs, strict=True)):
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


def scenario_texts(corpora: Path) -> dict[str, list[str]]:
    """The raw texts of each unlabeled scenario."""
    texts = defaultdict(list)
    for row in srsly.read_gzip_jsonl(corpora / "mcscript/unlabelled.jsonl.gz"):
        texts[row["scenario"]].append("".join(spaced(row["words"])))
    return dict(texts)


def everyday_stories(corpora: Path) -> list[tuple[str, Doc]]:
    """The first few stories of each unlabeled scenario, after its name. The parses are kept."""
    scenarios = scenario_texts(corpora).items()
    stories = [(name, text) for name, texts in scenarios for text in texts[:_STORIES_OF_EACH]]
    docs = parsed_texts("mcscript", [text for _, text in stories])
    return [(name, doc) for (name, _), doc in zip(stories, docs, strict=True)]


def parsed_texts(corpus: str, texts: Sequence[str]) -> list[Doc]:
    """The parses of raw texts, which are kept under `corpus/` for the next call."""
    parses = CACHE / f"{corpus}-{hashlib.sha256(repr(texts).encode()).hexdigest()[:12]}.spacy"
    if not parses.exists():
        with atomic(parses) as draft:
            DocBin(docs=spacy.load(PARSER, exclude=["ner"]).pipe(texts, batch_size=16)).to_disk(
                draft
            )
    return list(DocBin().from_disk(parses).get_docs(spacy.blank("en").vocab))


def spaced(words: Sequence[str]) -> list[str]:
    """Each word with the space after it. The corpus has "I've" as three words."""
    spaces = LabeledText.joined(words).spaces
    for n, word in enumerate(words[1:-1], 1):
        if word == "-" or word in ("'", "’") and words[n + 1].lower() in _CLITICS:
            spaces[n - 1] = spaces[n] = ""
    return [word + space for word, space in zip(words, spaces, strict=True)]
