"""Text with no frames marked, on which the log-linear parser learns from the encoder one."""

from collections.abc import Iterator
from pathlib import Path

import srsly

from research.corpora.ewt import read_ewt
from research.corpora.inscript import read_inscript
from research.corpora.mcscript import parsed_texts, spaced
from spacy_scripts.frames.types import Sentence
from spacy_scripts.frames.views import sentences_of


def everyday_sentences(inscript: Path, corpora: Path) -> Iterator[Sentence]:
    """MCScript's unlabeled stories, and the training parts of InScript and EWT."""
    stories = [
        one["words"] for one in srsly.read_gzip_jsonl(corpora / "mcscript/unlabelled.jsonl.gz")
    ]
    stories += [one.words for one in read_inscript(inscript) if one.split == "train"]
    texts = ["".join(spaced(words)) for words in stories]
    # FrameNet's test and development documents have Enron's mail, and so has EWT.
    texts += [one["text"] for one in read_ewt(corpora / "ewt", "train") if one["genre"] != "email"]
    for doc in parsed_texts("everyday", texts):
        yield from sentences_of(doc)
