"""An event's frame, with each role tied to the participant that fills it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from spacy.tokens import Span

from ..frames.views import Frame
from ..participants.views import participant_of


@dataclass(frozen=True)
class EventFrame:
    """Prints as `Commerce_pay(Buyer=customer, Money=payment)`."""

    name: str
    target: Span
    roles: Mapping[str, Span]
    probability: float
    participants: Mapping[str, str | None]
    """The label of whatever fills each role."""

    @classmethod
    def of(cls, frame: Frame, arguments: Mapping[int, str | None]) -> "EventFrame":
        """`arguments` has the label at each head token that the event itself points to."""
        participants = {role: _participant(span, arguments) for role, span in frame.roles.items()}
        return cls(frame.name, frame.target, frame.roles, frame.probability, participants)

    def __str__(self) -> str:
        roles = (f"{role}={label or 'O'}" for role, label in self.participants.items())
        return f"{self.name}({', '.join(roles)})"


def frames_by_target(frames: Iterable[Frame]) -> dict[int, Frame]:
    """Each frame under the first token of its target, which is the verb of "pick it up"."""
    return {frame.target.start: frame for frame in frames}


def _participant(span: Span, arguments: Mapping[int, str | None]) -> str | None:
    head = span.root
    if head.pos_ == "ADP":
        head = next((child for child in head.children if child.dep_ == "pobj"), head)
    if head.pos_ in ("VERB", "AUX"):
        return None  # A clause is no participant, whoever it speaks of.
    own = (label for token, label in arguments.items() if span.start <= token < span.end)
    return next(own, participant_of(head))
