"""LitBank (Bamman and others): openings of novels, with coreference for people and places."""

from collections import defaultdict
from pathlib import Path

import srsly
from spacy.tokens import Doc, Span

from research.corpora.gold import GoldStory, cached_parses
from research.corpora.inscript import InScriptStory


def load_books(folder: Path) -> list[GoldStory]:
    """The books, parsed on their gold tokens. Books 0, 10, ... are test; 1, 11, ... development."""
    books = list(srsly.read_gzip_jsonl(folder / "books.jsonl.gz"))
    texts = list(map(_tokens, books, range(len(books))))
    stories = []
    for book, text, doc in zip(books, texts, cached_parses("litbank", texts), strict=True):
        clusters = _clusters(book, doc)
        mentions = dict.fromkeys(head for cluster in clusters for head in cluster)
        stories.append(GoldStory(text.id, "", text.split, doc, mentions, {}, clusters))
    return stories


def _tokens(book: dict, number: int) -> InScriptStory:
    words = [word for sentence in book["sentences"] for word in sentence]
    starts = [not place for sentence in book["sentences"] for place in range(len(sentence))]
    split = {0: "test", 1: "dev"}.get(number % 10, "train")
    return InScriptStory(book["id"], "", split, words, starts, [], [], [])


def _clusters(book: dict, doc: Doc) -> list[list[int]]:
    firsts = [0]
    for sentence in book["sentences"]:
        firsts.append(firsts[-1] + len(sentence))
    entity_at: dict[int, str] = {}
    for sentence, start, end, _, _, entity in sorted(book["mentions"], key=lambda m: m[2] - m[1]):
        span = doc[firsts[sentence] + start : firsts[sentence] + end]
        head = _head(span)
        if head in entity_at:  # "Tom and Mia" is known by its conjunction, since Tom is taken.
            head = next((token.i for token in span if token.dep_ == "cc"), head)
        entity_at.setdefault(head, entity)
    clusters = defaultdict(list)
    for head, entity in sorted(entity_at.items()):
        clusters[entity].append(head)
    return list(clusters.values())


def _head(span: Span) -> int:
    """The root, unless a wrong parse makes that no noun: then the first phrase's last noun."""
    if span.root.pos_ in ("NOUN", "PROPN", "PRON", "NUM"):
        return span.root.i
    nouns = [token for token in span if token.pos_ in ("NOUN", "PROPN", "PRON")]
    heads = [token for token in nouns if token.dep_ not in ("compound", "poss")]
    return (heads or nouns or [span.root])[0].i
