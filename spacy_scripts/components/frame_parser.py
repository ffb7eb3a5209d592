"""The `frame_parser` component."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..analysis.checks import require_parse
from ..evaluation.frames import score_docs
from ..frames.decoding import parse
from ..frames.methods import check_method, load_method
from ..frames.types import Annotated, Method
from ..frames.views import write_frames
from ..storage import atomic

# Bounds the memory that a long Doc takes.
_SENTENCES_AT_ONCE = 256
_FILE = "model"


class FrameParser:
    """Sets `doc._.frames`. `weights` is a file that training wrote; None takes those that ship."""

    def __init__(
        self,
        nlp: Language,
        name: str = "frame_parser",
        *,
        method: str = "best",
        weights: str | Path | None = None,
    ) -> None:
        check_method(method)
        self.name = name
        self.method = method
        self._weights = weights
        # A pipeline that is being restored has no path yet, and brings its own copy of the weights.
        if weights is not None and nlp.path is not None:
            self.parser = load_method(method, weights)

    @cached_property
    def parser(self) -> Method:
        """Loaded at first use, so that a saved pipeline reads its own weights and no others."""
        return load_method(self.method, self._weights)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """The Docs with their frames, found for many sentences at once."""
        for batch in minibatch(docs, batch_size):
            for doc in batch:
                require_parse(doc, self.name)
            sentences = (sentence for doc in batch for sentence in doc.sents)
            found = (
                frames
                for some in minibatch(sentences, _SENTENCES_AT_ONCE)
                for frames in parse(self.parser, some)
            )
            for doc in batch:
                write_frames(doc, [Annotated(sentence, next(found)) for sentence in doc.sents])
                yield doc

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
        """For `nlp.evaluate`: `frame_targets_*`, `frames_*` and `frame_structures_*` (p, r, f)."""
        pairs = ((example.predicted, example.reference) for example in examples)
        return score_docs(pairs, self.parser.lexicon)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.parser.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "FrameParser":
        self.parser = load_method(self.method, data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with atomic(Path(path) / _FILE) as draft:
            draft.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "FrameParser":
        self.parser = load_method(self.method, Path(path) / _FILE)
        return self
