"""What the picture of a story needs from its Doc, as plain values."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..chains import VERB
from ..errors import ScriptsError
from ..events.views import events_of
from ..frames.views import frames_of
from ..participants.views import clusters_of


class Mention(NamedTuple):
    """The characters to colour for a participant."""

    start: int
    end: int
    label: str
    first: bool
    """Whether it is the first mention of its entity."""


class EventMark(NamedTuple):
    """An event's word: its characters, and its index in the Doc."""

    start: int
    end: int
    token: int


class FrameNote(NamedTuple):
    """A frame, with the words of its target and of each role."""

    start: int
    name: str
    target: str
    roles: list[tuple[str, str]]


class Sketch(NamedTuple):
    """A story's text and where its annotations lie. `events` has one for each event's word."""

    text: str
    sentences: list[int]
    """Where each sentence starts."""
    tokens: list[int]
    """Where each token starts."""
    mentions: list[Mention]
    events: list[EventMark]
    frames: list[FrameNote]

    @property
    def labels(self) -> Counter[str]:
        """How often each participant is mentioned."""
        return Counter(mention.label for mention in self.mentions)

    @classmethod
    def of(cls, doc: Doc) -> "Sketch":
        if not isinstance(doc, Doc):
            raise ScriptsError(
                f"A picture is of a Doc, not a {type(doc).__name__}. Give it what the pipeline "
                "returns, as in: show(nlp(text))."
            )
        frames = frames_of(doc)
        if frames is None and clusters_of(doc) is None:
            raise ScriptsError(
                "This Doc has nothing to draw. Run it through a pipeline with "
                "'participant_labeler' and 'ple_extractor', or with 'frame_parser', first."
            )
        sentences = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
        events = events_of(doc) or ()
        tokens = dict.fromkeys(event.token for event in events)
        return cls(
            doc.text,
            [sentence.start_char for sentence in sentences if sentence],
            [token.idx for token in doc],
            sorted(_mentions(doc, [event.token for event in events if event.kind == VERB])),
            [EventMark(token.idx, token.idx + len(token), token.i) for token in tokens],
            [
                FrameNote(
                    frame.target.start_char,
                    frame.name,
                    " ".join(token.text for token in frame.tokens),
                    [(role, span.text) for role, span in frame.roles.items()],
                )
                for frame in frames or ()
            ],
        )


def _mentions(doc: Doc, verbs: Iterable[Token]) -> Iterator[Mention]:
    """Mentions nest, as in "my wife": each is cut to the run of its own words around its head."""
    found: list[tuple[Span, int, str, bool]] = [
        (span, head.i, cluster.participant, number == 0)
        for cluster in clusters_of(doc) or ()
        if cluster.participant
        for number, (span, head) in enumerate(zip(cluster.mentions, cluster.heads, strict=True))
    ]
    found.sort(key=lambda mention: -len(mention[0]))
    owners: dict[int, int | None] = {}
    for number, (span, *_) in enumerate(found):
        owners.update(dict.fromkeys(range(span.start, span.end), number))
    owners.update({verb.i: None for verb in verbs})
    owners.update({head: number for number, (_, head, *_) in enumerate(found)})
    for number, (_, head, label, first) in enumerate(found):
        if owners[head] == number:
            start, end = head, head + 1
            while owners.get(start - 1) == number:
                start -= 1
            while owners.get(end) == number:
                end += 1
            yield Mention(doc[start].idx, doc[start:end].end_char, label, first)
