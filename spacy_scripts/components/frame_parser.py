"""The `frame_parser` component."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..analysis import Analysis
from ..analysis.checks import require_parse
from ..errors import ScriptsError, did_you_mean
from ..evaluation.frames import score_docs
from ..frames.base import Parser
from ..frames.decoding import parse
from ..frames.views import sentences_of, write_frames
from .base import SavedComponent

# By name, so that only the chosen one is imported.
METHODS = {
    "best": "spacy_scripts.frames.encoder:EncoderParser",
    "loglinear": "spacy_scripts.frames.loglinear:LogLinearParser",
}
_SENTENCES_AT_ONCE = 256  # Bounds the memory that a long Doc takes.


class FrameParser(SavedComponent):
    """Sets `doc._.frames`. `weights` is a file that training wrote; None takes those that ship."""

    batched = True
    reads_analysis = True
    file_name = "model"

    def __init__(
        self,
        nlp: Language,
        name: str = "frame_parser",
        *,
        method: str = "best",
        weights: str | Path | None = None,
    ) -> None:
        if method not in METHODS:
            raise ScriptsError(
                f"frame_parser has no method '{method}': it has 'best' and 'loglinear'. "
                + did_you_mean(str(method), METHODS)
            )
        super().__init__(nlp, name)
        self.method = method
        self._weights = weights
        # A pipeline that is being restored has no path yet, and brings its own copy of the weights.
        if weights is not None and nlp.path is not None:
            self.parser = self._parser_class.load(weights)

    @cached_property
    def parser(self) -> Parser:
        """Loaded at first use, so that a saved pipeline reads its own weights and no others."""
        kind = self._parser_class
        return kind.shipped() if self._weights is None else kind.load(self._weights)

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            require_parse(doc, self.name)
        sentences = list(map(sentences_of, docs))
        batches = minibatch(chain.from_iterable(sentences), _SENTENCES_AT_ONCE)
        found = chain.from_iterable(parse(self.parser, batch) for batch in batches)
        for doc, own in zip(docs, sentences, strict=True):
            tree = Analysis.of(doc).tree
            write_frames(doc, chain.from_iterable(islice(found, len(own))), tree.starts, tree.ends)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """For `nlp.evaluate`: `frame_targets_*`, `frames_*` and `frame_structures_*` (p, r, f)."""
        pairs = ((example.predicted, example.reference) for example in examples)
        return score_docs(pairs, self.parser.lexicon)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.parser.to_bytes()

    def from_bytes(
        self, data: bytes, *, exclude: Iterable[str] = (), source: str = "The data"
    ) -> "FrameParser":
        self.parser = self._parser_class.load(data, source)
        return self

    @property
    def _parser_class(self) -> type[Parser]:
        return resolve_name(METHODS[self.method])
