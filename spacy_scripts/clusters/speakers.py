"""Who "I" and "you" are inside quotations."""

from collections.abc import Iterator

from ..analysis.clauses import Clauses
from ..analysis.quotations import Quotation
from .entities import Entity

# In words, set by judgement.
_MAX_DISTANCE = 60  # How far back a speaker or an earlier turn may be.
_MAX_INTERRUPTION = 8  # The "he said" within one speech is shorter.


def speakers(
    clauses: Clauses, quotations: list[Quotation], entity_at: dict[int, Entity]
) -> Iterator[tuple[Entity, Entity]]:
    """The speaker and the addressee of each quotation. An unknown one is a new entity."""
    tree = clauses.tree
    speaker = addressee = None
    previous_end = -_MAX_DISTANCE
    quoted = {word for q in quotations for word in range(q.start, q.end)}
    for quotation in quotations:
        window = range(quotation.start - 1, max(quotation.start - _MAX_DISTANCE, -1), -1)
        present = [
            (word, entity_at[word])
            for word in window
            if word in entity_at and entity_at[word].person and word not in quoted
        ]
        named = hearer = None
        if quotation.verb is not None:
            clause = clauses[quotation.verb]
            subject, hearers = clause.subj, [clause.iobj, clause.dobj]
            if subject is None or subject in quoted:  # "Yes," said the waiter.
                subject, hearers = clause.dobj, []
            hearers += [noun for prep, noun in clause.preps if prep in ("to", "at")]
            named = None if subject is None else entity_at.get(subject)
            hearer = next(
                (entity_at[w] for w in hearers if w in entity_at and w not in quoted), None
            )
        if named is None:
            actors = (e for w, e in present if w > previous_end and tree.deps[w] == "nsubj")
            if (
                tree.words[quotation.start - 1] == ","
                and quotation.start - previous_end < _MAX_INTERRUPTION
            ):
                named = speaker  # "Yes," he said, "I will."
            else:
                named = next(actors, addressee)
        named = named or Entity()
        if hearer is None or not hearer.person:
            if quotation.start - previous_end < _MAX_DISTANCE and speaker and speaker.mentions:
                hearer = addressee if named is speaker else speaker
            else:
                hearer = None
            others = [
                e for _, e in present if e is not named and not (e.narrator and named.narrator)
            ]
            others.sort(key=lambda entity: not entity.narrator)
            if hearer is None or not hearer.mentions:
                hearer = others[0] if others else Entity()
        speaker, addressee, previous_end = named, hearer, quotation.end
        yield speaker, addressee
