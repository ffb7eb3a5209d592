"""Situations as one set of arrays: each verb is hidden in turn, and asked for in each way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from spacy_scripts.chains import VERB, Chain
from spacy_scripts.prediction.base import Predicate
from spacy_scripts.prediction.pretrained.examples import examples_of
from spacy_scripts.prediction.pretrained.inputs import Fillers, Inputs
from spacy_scripts.prediction.pretrained.terms import (
    OTHER_PREDICATE,
    Meanings,
    Term,
    predicate_term,
    term_arrays,
)

LEAST_STORIES = 4
"""A feature gets an embedding, and a predicate a row, if so many stories have it."""


class Situation(NamedTuple):
    """Stories that share their participants. `script` names a bundled script, or is empty."""

    script: str
    chains: Sequence[Chain]
    held_out: Sequence[Chain] = ()
    """Stories that are only scored."""


def common_predicates(situations: Sequence[Situation]) -> list[Predicate]:
    """The predicates that the network learns to tell apart, the commonest first."""
    stories = Counter(
        predicate
        for situation in situations
        for chain in situation.chains
        for predicate in dict.fromkeys((event.verb, event.particle) for event in chain.ples)
    )
    return [predicate for predicate, n in stories.most_common() if n >= LEAST_STORIES]


def training_arrays(
    situations: Sequence[Situation], predicates: Sequence[Predicate]
) -> tuple[dict[str, np.ndarray], list[str]]:
    """The arrays that `batches.Data` reads, and the features that have an embedding."""
    rows = {predicate: row for row, predicate in enumerate(predicates)}
    terms = {Term(): 0}
    parts: dict[str, list[np.ndarray]] = defaultdict(list)
    in_stories: Counter[str] = Counter()

    def numbers(own: Iterable[Term]) -> np.ndarray:
        return np.array([terms.setdefault(term, len(terms)) for term in own])

    events = windows = 0
    for number, situation in enumerate(situations):
        stories = [*situation.chains, *situation.held_out]
        told = (event for chain in stories for event in chain.told)
        fillers = Fillers(Meanings.in_stories(situation.script, told))
        topic = fillers.meanings.topic()
        for place, chain in enumerate(stories):
            asked = list(examples_of(chain, fillers, rows))
            if not asked:
                continue
            inputs = Inputs([gap for gap, _ in asked], fillers, rows)
            examples = [(windows + n, *each) for n, (_, own) in enumerate(asked) for each in own]
            is_trained_on = place < len(situation.chains)
            story = inputs.events | {
                "words": numbers(inputs.terms)[inputs.events["words"]],
                "windows": np.where(inputs.windows > 0, inputs.windows + events, 0),
                "examples": np.array(examples),
                "stories": np.array([(number, len(examples), is_trained_on)]),
            }
            for name, array in story.items():
                parts[name].append(array)
            events, windows = events + len(story["rows"]), windows + len(asked)
            if is_trained_on:
                used = (*inputs.terms, *fillers.terms, topic)
                in_stories.update({name: 1 for term in used for name, _ in term.features})
        parts["fillers"].append(numbers(fillers.terms))
        parts["possible"].append(fillers.possible().T)
        parts["situations"].append(np.array([(len(fillers.terms), *numbers([topic]))]))
    arrays = {name: np.concatenate(own) for name, own in parts.items()}
    arrays["predicates"] = numbers([*(predicate_term(*p) for p in predicates), OTHER_PREDICATE])
    verbs = {verb: row for (verb, _), row in rows.items()}
    arrays["verbs"] = np.array([*(verbs[verb] for verb, _ in predicates), len(rows)])
    common = [name for name, n in in_stories.items() if n >= LEAST_STORIES]
    features = ["", *OTHER_PREDICATE.names, *(name for name in common if not name.startswith(": "))]
    of_verbs = np.array([f"kind={VERB}" in term.names for term in terms])
    arrays["is_verb"] = of_verbs[arrays["words"][:, 1]]
    arrays["is_of_a_script"] = np.array([": " in name for name in features])
    arrays |= term_arrays(list(terms), {name: n for n, name in enumerate(features)})
    return arrays, features
