"""Score textacy's triples as events: `python -m research.encoder.textacy_evaluate CORPORA`."""

import runpy
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import spacy
import srsly
import typer
from spacy.tokens import Doc
from textacy.extract import subject_verb_object_triples

from research.corpora.ewt import read_ewt
from research.corpora.gold import PARSER

OUTPUT = Path("metrics/textacy.json")


def events(doc: Doc) -> Iterator[SimpleNamespace]:
    """Each triple as the scorer reads a PLE.

    To textacy's gain, a passive is read as its active, and a clause is not taken for an object.
    """
    for subject, verbs, objects in subject_verb_object_triples(doc):
        verb = next(token for token in verbs if token.head not in verbs or token.head == token)
        is_passive = any(token.dep_ == "nsubjpass" for token in subject)
        slots = ("dobj", "subj") if is_passive else ("subj", "dobj")
        mentions = {
            slot: doc[token.i : token.i + 1]
            for slot, tokens in zip(slots, (subject, objects), strict=True)
            for token in tokens
            if token.dep_ in ("nsubj", "nsubjpass", "dobj", "pobj") and verb in token.ancestors
            if token.head not in tokens
        }
        negated = any(token.dep_ == "neg" for token in verbs)
        yield SimpleNamespace(token=verb, mentions=mentions, negated=negated)


def main(corpora: Path, split: str = "test") -> None:
    """Write metrics/textacy.json, by the scorer that comes with the treebank."""
    score = runpy.run_path(str(corpora / "ewt/score.py"))["score"]
    nlp = spacy.load(PARSER, exclude=["ner"])

    def pipe(texts: Iterable[str], batch_size: int) -> Iterator[SimpleNamespace]:
        for doc in nlp.pipe(texts, batch_size=batch_size):
            yield SimpleNamespace(_=SimpleNamespace(ples=list(events(doc))))

    # The scorer loads a pipeline and adds our components, so it is handed one that ignores them.
    pipeline = SimpleNamespace(pipe=pipe, add_pipe=lambda name, config=None: None)
    with patch("spacy.load", return_value=pipeline):
        results = score(read_ewt(corpora / "ewt", split))["all"]
    OUTPUT.parent.mkdir(exist_ok=True)
    srsly.write_json(OUTPUT, results)
    typer.echo(srsly.json_dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)
