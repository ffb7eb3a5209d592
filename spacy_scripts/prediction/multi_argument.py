"""The multi-argument model of Pichotta and Mooney (2014), with subject, object and indirect object.

Its events are verbs with a pattern: each slot is empty, Other, or one of the variables x, y and z.
Two events of a story count once for each substitution of variables for their entities. That is
dozens of counts for one bigram, so a bigram is stored once, with a link that says which of its six
slots hold the same entity, and the substitutions are made for the bigrams that a gap needs.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..chains import SLOTS, Argument, Chain, Event
from .base import Gap
from .counting import EntityModel
from .scoring import KeptTerms, best_of, log_conditional, normalised, sum_over, with_unigram
from .sequences import identity, is_asked
from .tally import Table, window

EMPTY, OTHER, X, Y, Z = range(5)
PATTERN = (5, 5, 5)
PATTERNS = 125
_SLOT_VALUES = list(product(range(5), repeat=3))
LINK = (3, 4, 5, 6, 7, 8)
"""The values of a link's slots: empty, Other, or 2 + the first slot that has the same entity."""


class MultiArgument(EntityModel):
    """Bigrams of events whose arguments are entity variables.

    At a gap, x is the entity asked about. The hidden event's other entities are unknown, so y and z
    are the two that the rest of the story mentions most.
    """

    method = "multi_argument"
    defaults = {"skip": None}

    @classmethod
    def layout(cls, options: Mapping[str, Any]) -> dict[str, Table]:
        verbs = Table(_entity_events, window(options["skip"]), _links)
        return super().layout(options) | {"verbs": verbs}

    def pair_scores(self, gaps: Sequence[Gap]) -> np.ndarray:
        contexts = [self._contexts(gap) for gap in gaps]
        before, after = [sides[0] for sides in contexts], [sides[1] for sides in contexts]
        forward, backward = self._kept
        scores = sum_over(before, partial(forward.of, partial(self._terms, forward=True)))
        scores += sum_over(after, partial(backward.of, partial(self._terms, forward=False)))
        scores = with_unigram(scores, before, after, self._frequency[self._candidates])
        return normalised(best_of(scores, *self._to_pairs, len(self.pairs)))

    def _contexts(self, gap: Gap) -> tuple[list[int], list[int]]:
        """The known events on each side, as verb * PATTERNS + pattern."""
        others = Counter(
            identity(argument)
            for event in gap.before + gap.after
            for argument in event.arguments
            if argument and not is_asked(argument, gap)
        )
        del others[None]
        variables = {entity: Y + rank for rank, (entity, _) in enumerate(others.most_common(2))}

        def value(argument: Argument | None) -> int:
            if argument is None:
                return EMPTY
            return X if is_asked(argument, gap) else variables.get(identity(argument), OTHER)

        def side(events: Sequence[Event]) -> list[int]:
            verbs = self.tables["verbs"].index.ids
            numbers = (
                verbs[event.verb,] * PATTERNS + _pattern(*map(value, event.arguments))
                for event in events
                if (event.verb,) in verbs
            )
            return [number for number in numbers if self._frequency[number]]

        return side(gap.before), side(gap.after)

    def _terms(self, events: np.ndarray, forward: bool) -> csr_array:
        """log P(candidate | event) going forward, and log P(event | candidate) going back."""
        counts, candidates = self.tables["verbs"], self._candidates
        index = counts.index
        verbs, patterns = np.divmod(events, PATTERNS)
        owner, found = index.starting(verbs) if forward else index.ending(verbs)
        links = np.searchsorted(index.links, index.link[found])
        partners = _partners(index.links, forward, X)[links * PATTERNS + patterns[owner]].tocoo()
        owner, found = owner[partners.row], found[partners.row]
        partner = (index.second if forward else index.first)[found] * PATTERNS + partners.col
        seen = counts.bigrams[found] > 0
        terms = csr_array(
            (counts.bigrams[found[seen]], (owner[seen], self._columns[partner[seen]])),
            shape=(len(events), len(candidates)),
        )
        first = np.repeat(events, np.diff(terms.indptr)) if forward else candidates[terms.indices]
        terms.data = log_conditional(terms.data, self._totals[0][first])
        return terms

    @cached_property
    def _kept(self) -> tuple[KeptTerms, KeptTerms]:
        return KeptTerms(), KeptTerms()

    @cached_property
    def _totals(self) -> list[np.ndarray]:
        """For every event, the count of the bigrams that start with it, and that end with it."""
        counts = self.tables["verbs"]
        index = counts.index
        links = np.searchsorted(index.links, np.arange(np.prod(LINK))).astype(np.int32)[index.link]
        shape = len(index.events), len(index.links)
        return [
            (
                csr_array((counts.bigrams, (verbs, links)), shape=shape)
                @ _partners(index.links, forward).sum(axis=1).reshape(-1, PATTERNS)
            ).ravel()
            for verbs, forward in ((index.first, True), (index.second, False))
        ]

    @cached_property
    def _frequency(self) -> np.ndarray:
        return self._totals[0] + self._totals[1]

    @cached_property
    def _candidates(self) -> np.ndarray:
        """The seen events that x takes part in."""
        seen = np.flatnonzero(self._frequency)
        return seen[(np.array(np.unravel_index(seen % PATTERNS, PATTERN)) == X).any(axis=0)]

    @cached_property
    def _columns(self) -> np.ndarray:
        columns = np.zeros(len(self._frequency), np.int32)
        columns[self._candidates] = np.arange(len(self._candidates))
        return columns

    @cached_property
    def _to_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Candidates, and in rising order the pair events of x that they map to."""
        verbs, patterns = np.divmod(self._candidates, PATTERNS)
        slots, sources = np.nonzero(np.array(np.unravel_index(patterns, PATTERN)) == X)
        ids = self.tables["pairs"].index.ids
        names: Sequence[Any] = self.tables["verbs"].index.events
        pair_of = np.array([ids.get((verb, slot), -1) for (verb,) in names for slot in SLOTS], int)
        targets = pair_of[verbs[sources] * len(SLOTS) + slots]
        order = np.argsort(targets)
        return sources[order], targets[order]


@cache
def substitutions(link: int) -> list[tuple[int, int]]:
    """The patterns of two linked events under each substitution of variables for entities.

    No two entities get the same variable, and an entity of both events never becomes Other.
    """
    slots = [int(value) for value in np.unravel_index(link, LINK)]
    entities = sorted(set(slots) - {EMPTY, OTHER})
    shared = set(slots[:3]) & set(slots[3:])
    choices = [(X, Y, Z) if entity in shared else (OTHER, X, Y, Z) for entity in entities]
    found = []
    for values in product(*choices):
        if all(values.count(variable) < 2 for variable in (X, Y, Z)):
            substitution = dict(zip(entities, values, strict=True))
            both = [substitution.get(slot, slot) for slot in slots]
            found.append((_pattern(*both[:3]), _pattern(*both[3:])))
    return found


@lru_cache(maxsize=64)
def _partners(links: tuple[int, ...], forward: bool, having: int | None = None) -> csr_array:
    """A row for each link and pattern of one event, which marks the other event's patterns.

    With `having`, only the patterns that hold that value are marked.
    """
    rows, columns = [], []
    for number, link in enumerate(links):
        for patterns in substitutions(link):
            own, other = patterns if forward else patterns[::-1]
            if having is None or having in _SLOT_VALUES[other]:
                rows.append(number * PATTERNS + own)
                columns.append(other)
    shape = len(links) * PATTERNS, PATTERNS
    return csr_array((np.ones(len(rows), np.int64), (rows, columns)), shape=shape)


def _pattern(subj: int, dobj: int, iobj: int) -> int:
    return (subj * 5 + dobj) * 5 + iobj


def _entity_events(chain: Chain) -> list[list[Hashable]]:
    """A story's verbs, with a number for each slot's entity. One mentioned only once is Other."""
    numbers: dict[Hashable, int] = {}

    def value(argument: Argument | None) -> int:
        if argument is None:
            return EMPTY
        entity = identity(argument)
        if entity is None or (argument.entity >= 0 and not argument.repeated):
            return OTHER
        return numbers.setdefault(entity, X + len(numbers))

    events: list[Hashable] = [
        ((e.verb,), (value(e.subj), value(e.dobj), value(e.iobj))) for e in chain.events
    ]
    return [events] if events else []


def _links(slots: np.ndarray) -> np.ndarray:
    """The link of each row of six slots."""
    first_alike = (slots[:, :, None] == slots[:, None, :]).argmax(axis=2)
    return np.ravel_multi_index(tuple(np.where(slots < X, slots, X + first_alike).T), LINK)
