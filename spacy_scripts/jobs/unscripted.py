"""Counting the stories in which the labeler detected no script."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from spacy.tokens import Doc

from .. import layers
from ..participants import views


@dataclass(frozen=True)
class Flagged:
    """Puts a byte before what `keep` makes of a Doc: 1 if it was labeled and got no script."""

    keep: Callable[[Doc], bytes]

    def __call__(self, doc: Doc) -> bytes:
        parts = layers.read(doc, views.LAYER)
        is_unscripted = bool(parts) and not any(part.record["script"] for part in parts)
        return bytes([is_unscripted]) + self.keep(doc)


def without_flags(results: Iterable[bytes]) -> Iterator[bytes]:
    """The results as `keep` made them, and after the last a warning if any had no script."""
    stories = unscripted = 0
    for result in results:
        stories, unscripted = stories + 1, unscripted + result[0]
        yield result[1:]
    if unscripted:
        warnings.warn(
            f"{unscripted:,} of {stories:,} stories fit none of the scripts, and so have no "
            "participants. Name their script with --script, or make one: `spacy-scripts induce`.",
            stacklevel=2,
        )
