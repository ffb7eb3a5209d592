"""The `ple_extractor` component."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..analysis import Analysis, load_encoder
from ..analysis.checks import require_parse
from ..evaluation.labels import Scores
from ..events import ples_of
from ..events.extraction import extract_events
from ..participants.views import was_encoded
from .base import Component
from .linking import LabelerListener


class PLEExtractor(Component, LabelerListener):
    """Sets `doc._.ples` and `doc._.events`. It reads a Doc as the labeler did."""

    reads_analysis = True

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            require_parse(doc, self.name)
            encoder = None
            if was_encoded(doc):
                encoder = self.labeler and self.labeler.encoder or load_encoder()
            extract_events(doc, Analysis.of(doc).read_by(encoder))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Agreement with the PLEs of the reference Docs that have them."""
        right = found = wanted = 0
        for example in examples:
            if ples_of(example.reference) is not None:
                ours, theirs = _forms(example.predicted), _forms(example.reference)
                right += (ours & theirs).total()
                found, wanted = found + ours.total(), wanted + theirs.total()
        scores = Scores.of(right / (found or 1), right / (wanted or 1)) if found or wanted else None
        return Scores.named("ples", scores)


def _forms(doc: Doc) -> Counter[tuple[int, str]]:
    return Counter((ple.token.idx, str(ple)) for ple in ples_of(doc) or ())
