"""The labels that come from a story's point of view, not from its words."""

from ..clusters import Entity
from .reason import Reason


def label_by_viewpoint(
    entities: list[Entity], reasons: list[Reason | None], protagonist: str | None
) -> None:
    """Fill in `reasons` for the narrator or the main character, their company, and groups."""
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
    groups = [n for n, entity in enumerate(entities) if entity.members and reasons[n] is None]
    if groups:
        reason_of = dict(zip(entities, reasons, strict=True))
        for n in groups:
            found = [reason for member in entities[n].members if (reason := reason_of.get(member))]
            if len({reason.label for reason in found}) == 1:
                reasons[n] = found[0]._replace(rule="group")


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
