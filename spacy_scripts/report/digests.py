"""A story as one short string, so that a report never holds a corpus of Docs."""

import json
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..chains import Argument, Chain, Event
from ..errors import ScriptsError
from ..events.views import chain_of
from ..participants.views import Cluster, clusters_of
from .sketch import Sketch

NARRATOR = {"i": "I", "we": "we"}


class Digest(NamedTuple):
    """All that the report knows of a story."""

    chain: Chain
    words: list[tuple[str, str]]
    """The participant and the head word of each labelled mention."""
    sketch: Sketch

    @classmethod
    def read(cls, text: str) -> "Digest":
        """What `digest` wrote."""
        if not isinstance(text, str):
            raise ScriptsError(
                f"The report reads digests, not a {type(text).__name__}. "
                "Call render_report(map(digest, docs))."
            )
        (id, script, events), words, sketch = json.loads(text)
        chain = Chain(id, script, tuple(_event(*event) for event in events))
        return cls(chain, words, Sketch.from_json(sketch))


def digest(doc: Doc) -> str:
    """What `render_report` needs of a Doc with PLEs. Its id is `doc.user_data["id"]`."""
    chain = chain_of(doc, str(doc.user_data.get("id", "")))
    words = [
        (cluster.participant, word)
        for cluster in clusters_of(doc) or ()
        if cluster.participant
        for word in _words(cluster)
    ]
    return json.dumps(Digest(chain, words, Sketch.of(doc)), separators=(",", ":"))


def _words(cluster: Cluster) -> list[str]:
    """Its nouns, or else the pronouns that show it to be the narrator."""
    heads = cluster.heads
    nouns = [head.lemma_ for head in heads if head.pos_ not in ("PRON", "DET", "SCONJ", "ADV")]
    return nouns or [NARRATOR[head.lower_] for head in heads if head.lower_ in NARRATOR]


def _event(*values: Any) -> Event:
    event = Event._make(values)
    subj, dobj, iobj = (argument and Argument(*argument) for argument in event.arguments)
    preps = tuple((prep, Argument(*argument)) for prep, argument in event.preps)
    return event._replace(subj=subj, dobj=dobj, iobj=iobj, preps=preps)
