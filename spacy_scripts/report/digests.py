"""A story as one string, so that a report never holds a corpus of Docs."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..chains import Chain, decode, encode
from ..errors import ScriptsError
from ..events.views import chain_of
from ..participants.views import Cluster, clusters_of
from .passages import Passages
from .ranking import Sentence
from .sketch import Sketch

NARRATOR = {"i": "I", "we": "we"}


class Digest(NamedTuple):
    """All that the report knows of a story."""

    chain: Chain
    words: list[tuple[str, str]]
    """The participant and the head word of each labelled mention."""
    sketch: Sketch
    sentences: list[Sentence]
    id: str | int | None
    columns: dict[str, Any]

    @classmethod
    def read(cls, text: str) -> "Digest":
        """What `digest` wrote."""
        if not isinstance(text, str):
            raise ScriptsError(
                f"The report reads digests, not a {type(text).__name__}. "
                "Call render_report(map(digest, docs))."
            )
        return decode(cls, text)


class DigestChains(Sequence[Chain]):
    """The chains of digests, each read only when it is asked for."""

    def __init__(self, digests: Sequence[str]) -> None:
        self._digests = digests

    def __len__(self) -> int:
        return len(self._digests)

    def __getitem__(self, position: Any) -> Any:
        return Digest.read(self._digests[position]).chain


def digest(doc: Doc) -> str:
    """What the report needs of a Doc with events.

    Its id is `doc.user_data["id"]`, and its columns are the dict `doc.user_data["columns"]`.
    """
    chain = chain_of(doc, str(doc.user_data.get("id", "")))
    words = [
        (cluster.participant, word)
        for cluster in clusters_of(doc) or ()
        if cluster.participant
        for word in _words(cluster)
    ]
    given = doc.user_data.get("id"), doc.user_data.get("columns", {})
    sketch, sentences = Sketch.of(doc), Sentence.all_of(Passages.of(doc))
    return encode(
        Digest(chain, words, sketch, sentences, *json.loads(json.dumps(given, default=str)))
    )


def _words(cluster: Cluster) -> list[str]:
    """Its nouns, or else the pronouns that show it to be the narrator."""
    heads = cluster.heads
    nouns = [head.lemma_ for head in heads if head.pos_ not in ("PRON", "DET", "SCONJ", "ADV")]
    return nouns or [NARRATOR[head.lower_] for head in heads if head.lower_ in NARRATOR]
