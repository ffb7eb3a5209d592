"""Random chains for the tests of predictors."""

import random

from spacy_scripts.chains import Argument, Chain, Event

LABELS = ("customer", "waiter", "food", None, None)


def random_chains(seed, stories=12, length=9, verbs=5):
    """Stories with repeated, single and unlabelled entities, conjoined arguments, and no events."""
    rng = random.Random(seed)

    def argument(chance, token):
        if rng.random() > chance:
            return None
        entity = rng.randrange(len(LABELS))
        return Argument(LABELS[entity], entity, "", entity < 4, token)

    def events(size):
        for token in range(0, 10 * size, 10):
            event = Event(
                f"v{rng.randrange(verbs)}",
                *(argument(chance, token + i) for i, chance in enumerate((0.9, 0.5, 0.1), 1)),
                particle=rng.choice([None, None, None, "up"]),
                token=token,
            )
            yield event
            if rng.random() < 0.1:
                yield event._replace(dobj=argument(1, token + 4))

    return [Chain(str(n), "test", tuple(events(rng.randint(0, length)))) for n in range(stories)]


def told(*ples, script="test"):
    """A chain of events written as "verb subj dobj", in which each label is one repeated entity."""
    entities = {}
    events = []
    for token, ple in enumerate(ples):
        verb, *labels = ple.split()
        arguments = [
            Argument(label, entities.setdefault(label, len(entities)), label, True)
            for label in labels
        ]
        events.append(Event(verb, *arguments, token=token))
    return Chain("", script, tuple(events))
