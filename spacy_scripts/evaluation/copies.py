"""Which stories are copies or near copies of one another, judged by their events."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import log2

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..chains import Chain, Event

LEAST_SHARED = 0.6
"""The share of its events that a near copy has from the other story. Different stories share up to
about half, among InScript's training and development stories and the restaurant stories."""
RECENT_STORIES, CANDIDATES = 16, 4
"""How many stories are indexed under one event, and how many one story is compared with in full.
They keep the time linear, and were set by judgement."""


def copy_groups(chains: Iterable[Chain]) -> list[list[int]]:
    """The positions of the stories, grouped with their copies, in the order of first appearance."""
    event_numbers: dict[Hashable, int] = {}
    story_numbers: dict[tuple[int, ...], int] = {}
    stories: list[frozenset[int]] = []
    story_at = []
    for chain in chains:
        events, words = [], []
        for event in chain.events:
            events.append(event_numbers.setdefault(_meaning(event), len(event_numbers)))
            words.append(event_numbers.setdefault(_wording(event), len(event_numbers)))
        story_at.append(story_numbers.setdefault((*events, *words), len(stories)))
        if story_at[-1] == len(stories):
            stories.append(frozenset(events))
    if not stories:
        return []
    pairs = np.array(list(_near_copies(stories)), int).reshape(-1, 2).T
    graph = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(stories),) * 2)
    _, components = connected_components(graph, directed=False)
    groups = defaultdict(list)
    for position, story in enumerate(story_at):
        groups[components[story]].append(position)
    return list(groups.values())


def _meaning(event: Event) -> Hashable:
    """Participants stand for their words, as they do for the models."""
    arguments = (*event.arguments, *(argument for _, argument in event.preps))
    return event.verb, event.particle, *[a and (a.label or a.lemma) for a in arguments]


def _wording(event: Event) -> Hashable:
    return tuple([argument and argument.lemma for argument in event.arguments])


def _near_copies(stories: Sequence[frozenset[int]]) -> Iterator[tuple[int, int]]:
    """Pairs of a story and a longer one that holds most of its events.

    The shared events must also be too rare, or too many, to recur by chance in some pair of the
    stories. Each counts its inverse document frequency in bits, and at least one.
    """
    frequency = Counter(event for story in stories for event in story)
    bits = {event: max(1, log2(len(stories) / n)) for event, n in frequency.items()}
    chance = 2 * log2(len(stories))
    index: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=RECENT_STORIES))
    for number in sorted(range(len(stories)), key=lambda number: -len(stories[number])):
        story = stories[number]
        hits = Counter(other for event in story for other in index[event])
        for other, _ in hits.most_common(CANDIDATES):
            shared = story & stories[other]
            if len(shared) >= LEAST_SHARED * len(story) and sum(bits[e] for e in shared) >= chance:
                yield number, other
        for event in story:
            index[event].append(number)
