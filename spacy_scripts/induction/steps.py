"""From a corpus's phrases to the steps of its script: their entries, names and order."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations, product
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..steps.order import Pair, ordered, precedences, supported_pairs
from ..steps.phrases import Occurrence, Phrase
from ..steps.similarity import weighted_sum
from ..steps.verbs import LIGHT_VERBS, NON_STEP_VERBS
from .clustering import average_link
from .events import PhraseTable, Use
from .model import MIN_ITEM, Model
from .names import unused

# Set by judgement, to keep the file short.
MAX_STEPS = 16
MAX_ENTRIES = 12
MAX_ASIDES = 20
MIN_SHARE = 0.03
"""The share of the stories in which a step must have happened. Two stories are the fewest."""
MAX_ASIDE = 0.3
"""The greatest probability of being a step at which an event is listed as an aside."""
MANY_STORIES = 50
"""From this many stories on, a phrase that is used only once is not listed."""
PRIOR_SHARE = 0.04
"""The share of the corpus's stories that the order in everyday stories counts for, at most."""
MIN_PURITY = 0.7
"""The share of a verb's uses that must be one step's for the bare verb to be listed."""


class InducedStep(NamedTuple):
    """A step with its evidence."""

    name: str
    entries: tuple[str, ...]
    stories: int
    examples: list[str]
    """The commonest ways in which the stories put it."""


class InducedSteps(NamedTuple):
    """The steps in their order, and the frequent events that are none."""

    steps: list[InducedStep] = []
    asides: tuple[str, ...] = ()
    supported: frozenset[Pair] = frozenset()
    """The pairs of steps whose order the stories support."""


def induce_steps(table: PhraseTable, model: Model, protagonist: str | None) -> InducedSteps:
    """The steps of the corpus that a table describes."""
    if not table.phrases:
        return InducedSteps()
    odds = weighted_sum(table.item_features(model.background), model.steps.item_weights)
    is_step = expit(odds) >= MIN_ITEM
    similarity = expit(weighted_sum(table.pair_features(), model.steps.pair_weights))
    groups = group_phrases(table, is_step, similarity, model.steps.min_pair)
    uses = [[table.uses[n] for row in group for n in table.members[row]] for group in groups]
    totals = Counter(form for use in table.uses for form in _generalisations(use.phrase))
    steps: dict[str, InducedStep] = {}
    named: list[tuple[str, Use]] = []
    taken: set[Phrase] = set()
    least = 2 if table.stories >= MANY_STORIES else 1
    for own in uses:
        if entries := [p for p in _entries(own, totals, least) if p not in taken][:MAX_ENTRIES]:
            taken.update(entries)
            happened = [use for use in own if use.occurrence.happened]
            name = unused(_names(happened, protagonist), steps)
            examples = [text for text, _ in Counter(use.text for use in happened).most_common()]
            steps[name] = InducedStep(name, tuple(map(str, entries)), _stories(own), examples)
            named += [(name, use) for use in happened]
    others = [
        table.uses[n] for row in np.flatnonzero(expit(odds) < MAX_ASIDE) for n in table.members[row]
    ]
    order, supported = _order(named, model.precedence)
    return InducedSteps(
        list(map(steps.__getitem__, order)), _asides(table, others, taken), supported
    )


def group_phrases(
    table: PhraseTable, is_step: np.ndarray, similarity: np.ndarray, threshold: float
) -> list[np.ndarray]:
    """The rows of the phrases of each step, the commonest step first."""
    rows = np.flatnonzero(is_step)
    found = average_link(similarity[np.ix_(rows, rows)], table.told[rows], threshold)
    groups = [rows[group] for group in found]
    stories = [_stories([table.uses[n] for row in g for n in table.members[row]]) for g in groups]
    commonest = sorted(range(len(groups)), key=lambda n: -stories[n])[:MAX_STEPS]
    return [groups[n] for n in commonest if stories[n] >= max(2, MIN_SHARE * table.stories)]


def _stories(uses: Sequence[Use]) -> int:
    return len({use.story for use in uses if use.occurrence.happened})


def _generalisations(phrase: Phrase) -> list[Phrase]:
    """The entries that would catch a phrase, the broadest first. A bare "get" says too little."""
    forms = dict.fromkeys([Phrase(phrase.verb), Phrase(phrase.verb, phrase.suffix), phrase])
    is_vague = phrase.verb in LIGHT_VERBS or phrase.verb in NON_STEP_VERBS
    return [form for form in forms if not is_vague or form != Phrase(phrase.verb)]


def _entries(uses: Sequence[Use], totals: Counter[Phrase], least: int) -> list[Phrase]:
    """For each use the broadest entry that catches little else, the commonest first."""
    own = Counter(form for use in uses for form in _generalisations(use.phrase))
    entries: Counter[Phrase] = Counter()
    for use in uses:
        forms = _generalisations(use.phrase)
        safe = [form for form in forms if own[form] >= max(2, MIN_PURITY * totals[form])]
        entries.update((safe or forms[-1:])[:1])
    common = [entry for entry, count in entries.most_common() if count >= least]
    return [
        entry for entry in common if entry == Phrase(entry.verb) or Phrase(entry.verb) not in common
    ]


def _names(uses: Sequence[Use], protagonist: str | None) -> list[str]:
    """The commonest verbs, each as in its commonest phrase if that has a third of its uses."""
    by_verb: defaultdict[str, Counter[Phrase]] = defaultdict(Counter)
    for use in uses:
        by_verb[use.phrase.verb][use.phrase] += 1
    names = []
    for verb, phrases in sorted(by_verb.items(), key=lambda item: -item[1].total())[:2]:
        for phrase, count in phrases.most_common(2):
            if verb not in LIGHT_VERBS and (
                3 * count < phrases.total() or phrase.object in (protagonist, verb)
            ):
                phrase = Phrase(verb)
            if _generalisations(phrase):
                names.append("_".join(str(phrase).split()))
    return names or [uses[0].phrase.verb]


def _order(
    named: Sequence[tuple[str, Use]], precedence: Mapping[str, Mapping[str, float]]
) -> tuple[list[str], frozenset[Pair]]:
    """The order of the steps, with that of their verbs in everyday stories as a prior.

    The pairs are those of that order which the corpus's own stories support.
    """
    by_story, places = defaultdict(list), defaultdict(list)
    verbs: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, use in sorted(named, key=lambda pair: (pair[1].story, pair[1].place)):
        by_story[use.story].append((name, use.event))
        places[name].append(use.place)
        verbs[name][verb_of(use.occurrence)] += 1
    precedes = Counter(pair for events in by_story.values() for pair in precedences(events))
    weights = Counter(precedes)
    for first, second in permutations(verbs, 2):
        pairs = product(verbs[first].items(), verbs[second].items())
        lead = sum(precedence.get(a, {}).get(b, 0) * m * n for (a, m), (b, n) in pairs)
        share = lead / verbs[first].total() / verbs[second].total()
        weights[first, second] += round(PRIOR_SHARE * len(by_story) * sqrt(share))
    order = ordered(sorted(places, key=lambda name: np.mean(places[name])), weights)
    return order, frozenset(supported_pairs(precedes).intersection(combinations(order, 2)))


def verb_of(event: Occurrence) -> str:
    """An event's verb with its particle, as the model's `precedence` has it."""
    return f"{event.verbs[-1]} {event.particle}".strip()


def _asides(table: PhraseTable, uses: Sequence[Use], entries: set[Phrase]) -> tuple[str, ...]:
    """What a step would catch by mistake, and then the commonest other events that are no step."""
    verbs = {entry.verb for entry in entries}
    counts: Counter[Phrase] = Counter()
    for use in uses:
        forms = _generalisations(use.phrase)
        if use.phrase.verb not in verbs and use.phrase.verb not in NON_STEP_VERBS:
            counts.update(forms[:1])
        elif use.phrase not in entries and not entries.isdisjoint(forms):
            counts[use.phrase] += 1
    for noun, *derived in table.participant_nouns:
        if derived and Phrase(derived[0]) in entries and noun not in verbs:
            counts[Phrase(noun)] += table.participant_nouns[noun, derived[0]]
    least = max(2, MIN_SHARE * table.stories)
    return tuple(str(phrase) for phrase, n in counts.most_common(MAX_ASIDES) if n >= least)
