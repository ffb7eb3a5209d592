"""The labels that come from a story's point of view, not from its words."""

from collections.abc import Sequence

from ..analysis import Tree
from ..clusters import Entity, Mention
from .reason import Reason

STATED = "stated"
"""The rule by which a narrator has the label that they say they have."""
_STAFF_SCORE = 0.5  # It is a guess.


def label_by_viewpoint(
    tree: Tree,
    entities: list[Entity],
    reasons: list[Reason | None],
    protagonist: str | None,
    staff: Sequence[str],
) -> None:
    """Fill in `reasons` for the narrator or the main character, their company, groups and "they".

    `staff` are the script's other labels for people and organisations.
    """
    if protagonist is not None:
        leads = [n for n, entity in enumerate(entities) if entity.narrator]
        rule = "narrator"
        narrated = any(entities[n].mentions[0].kind != "you" for n in leads)
        if not narrated and (characters := _main_characters(entities, reasons, protagonist)):
            leads, rule = characters, "main character"
        for n in leads:
            if rule == "narrator" or reasons[n] is None:
                reasons[n] = Reason(protagonist, 1.0, entities[n].mentions[0].term, rule=rule)
        _label_companions(entities, reasons, leads, protagonist)
        if rule == "narrator" and staff:
            _label_narrators_job(tree, entities, reasons, staff)
            _label_staff(entities, reasons, staff)
    groups = [n for n, entity in enumerate(entities) if entity.members and reasons[n] is None]
    if groups:
        reason_of = dict(zip(entities, reasons, strict=True))
        for n in groups:
            found = [reason for member in entities[n].members if (reason := reason_of.get(member))]
            if len({reason.label for reason in found}) == 1:
                reasons[n] = found[0]._replace(rule="group")


def _label_narrators_job(
    tree: Tree, entities: list[Entity], reasons: list[Reason | None], staff: Sequence[str]
) -> None:
    """After "I work as a waiter" or "I'm the bartender here", the narrator has that label."""
    jobs = (
        reason
        for entity, reason in zip(entities, reasons, strict=True)
        if reason and reason.label in staff and any(_is_my_job(tree, m) for m in entity.mentions)
    )
    if job := next(jobs, None):
        for number, entity in enumerate(entities):
            if entity.narrator and entity.mentions[0].kind == "i":
                reasons[number] = job._replace(score=1.0, rule=STATED)


def _is_my_job(tree: Tree, mention: Mention) -> bool:
    verb = mention.governor
    is_capacity = mention.role == "as" and (tree.lemmas[verb] == "work" or mention.head < verb)
    subject = tree.child(verb, ("nsubj",)) if is_capacity or mention.role == "attr" else None
    is_plain = subject is not None and tree.child(verb, ("neg", "mark", "aux")) is None
    is_plain = is_plain and tree.deps[verb] != "advcl"  # when I was a child
    return is_plain and tree.words[subject or 0] == "i"


def _label_staff(
    entities: list[Entity], reasons: list[Reason | None], staff: Sequence[str]
) -> None:
    """A "they" that acts and has no noun is the staff last spoken of, or else the first listed."""
    label = staff[0]
    for number, (entity, reason) in enumerate(zip(entities, reasons, strict=True)):
        is_unnamed = reason is None and entity.category == "they" and not entity.members
        if reason and reason.label in staff and not entity.narrator:
            label = reason.label
        elif is_unnamed and any(mention.role == "nsubj" for mention in entity.mentions):
            reasons[number] = Reason(label, _STAFF_SCORE, "they", rule="context")


def _main_characters(
    entities: list[Entity], reasons: list[Reason | None], protagonist: str
) -> list[int]:
    """The person most spoken of who acts and plays no other part, and a "they" with no noun."""
    actors = [
        n
        for n, (entity, reason) in enumerate(zip(entities, reasons, strict=True))
        if (reason is None or reason.label == protagonist)
        and not entity.members
        and any(mention.role in ("nsubj", "nsubjpass") for mention in entity.mentions)
    ]
    people = [n for n in actors if entities[n].person]
    people.sort(key=lambda n: -len(entities[n].mentions))
    # "They brought the soup" alone is no story about "they".
    party = [n for n in actors if entities[n].category == "they"]
    return people[:1] + [n for n in party if people or len(entities[n].mentions) > 1]


def _label_companions(
    entities: list[Entity], reasons: list[Reason | None], leads: list[int], protagonist: str
) -> None:
    """In "Tom and I" and "Mia and Tom", Tom takes part as the other does."""
    pairs = [(n, m) for n, e in enumerate(entities) for m in e.mentions if m.role == "conj"]
    if pairs and leads:
        number_at = {m.head: n for n, entity in enumerate(entities) for m in entity.mentions}
        for second, mention in pairs:
            first = number_at.get(mention.governor, second)
            for lead, other in ((first, second), (second, first)):
                if lead in leads and entities[other].person and reasons[other] is None:
                    word = entities[other].mentions[0].term
                    reasons[other] = Reason(protagonist, 1.0, word, rule="group")
