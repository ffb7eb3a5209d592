"""Text with no frames marked, on which the log-linear parser learns from the encoder one."""

from collections.abc import Iterator
from pathlib import Path

from research.corpora.ewt import read_ewt
from research.corpora.inscript import read_inscript
from research.corpora.mcscript import parsed_texts, scenario_texts, spaced
from spacy_scripts.frames.types import Sentence
from spacy_scripts.frames.views import sentences_of


def everyday_sentences(inscript: Path, corpora: Path) -> Iterator[Sentence]:
    """MCScript's unlabeled stories, and the training parts of InScript and EWT."""
    texts = [text for own in scenario_texts(corpora).values() for text in own]
    training = (one for one in read_inscript(inscript) if one.split == "train")
    texts += ["".join(spaced(one.words)) for one in training]
    # FrameNet's test and development documents have Enron's mail, and so has EWT.
    texts += [one["text"] for one in read_ewt(corpora / "ewt", "train") if one["genre"] != "email"]
    for doc in parsed_texts("everyday", texts):
        yield from sentences_of(doc)
