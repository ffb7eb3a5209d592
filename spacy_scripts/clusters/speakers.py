"""Who "I" and "you" are inside quotations."""

from collections.abc import Iterator

from ..analysis.clauses import Clauses
from ..analysis.quotations import Quotation
from ..analysis.tree import Tree
from .entities import Entity
from .mentions import Mention

_GREETINGS = frozenset({"dear", "hello", "hey", "hi", "to"})
# In words, set by judgement.
_MAX_DISTANCE = 60  # How far back a speaker or an earlier turn may be.
_MAX_INTERRUPTION = 8  # The "he said" within one speech is shorter.


def is_vocative(tree: Tree, mention: Mention) -> bool:
    """Whether a person is being addressed: "Waiter, you ...", "Dear manager," or "To the chef:"."""
    if not mention.profile.person or mention.kind not in ("noun", "name"):
        return False
    words, start = tree.words, mention.start
    is_greeted = start > 0 and words[start - 1] in _GREETINGS or words[start] in _GREETINGS
    start -= start > 0 and words[start - 1] in _GREETINGS
    opens = (
        not start
        or words[start - 1] in '".!?'
        or tree.sentences[start - 1] != tree.sentences[start]
    )
    following = words[mention.end : mention.end + 3]
    is_set_off = following[:1] in ([","], [":"], ["-"], ["!"])
    if not opens or not is_set_off:
        return False
    says_you = not {"you", "your"}.isdisjoint(following)
    is_bare = not mention.determiner and following[0] != ":"
    return says_you and (is_greeted or is_bare) or is_greeted and words[start] != "to"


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
        for word in range(quotation.start + 1, min(quotation.start + 4, quotation.end)):
            entity = entity_at.get(word)
            if entity and any(
                m.head == word and is_vocative(tree, m) for m in entity.mentions[-9:]
            ):
                hearer = entity
        if named is None and ":" in tree.words[max(quotation.start - 1, 0) : quotation.start + 1]:
            named = next((e for word, e in present if word >= quotation.start - 2), None)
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
