"""Each count model beside a slow, literal version of its formula."""

from collections import Counter
from itertools import product
from math import inf, log

import numpy as np
import pytest
from synthetic import random_chains, told

from spacy_scripts.chains import SLOTS, Chain
from spacy_scripts.evaluation.cloze_cases import cases_of
from spacy_scripts.prediction.base import Gap
from spacy_scripts.prediction.methods import train
from spacy_scripts.prediction.scoring import FLOOR

CHAINS = random_chains(0, stories=25)
GAPS = [
    case.gap
    for chain in random_chains(1, stories=8, verbs=6)
    for case in cases_of(chain)
    if len(chain.ples) > 4
]


def skip_bigrams(sequence, skip=None):
    return [
        (first, second)
        for i, first in enumerate(sequence)
        for j, second in enumerate(sequence)
        if i < j and (skip is None or j - i - 1 <= skip)
    ]


def conditional(bigrams):
    totals = Counter()
    for (first, _), count in bigrams.items():
        totals[first] += count
    return lambda a, b: log(max(bigrams[a, b] / totals[a] if totals[a] else 0, FLOOR))


def equation_1(term, event, before, after):
    return sum(term(c, event) for c in before) + sum(term(event, c) for c in after)


def pair_chain(events, entity):
    places = {
        (event.token, slot): (event.verb, slot)
        for event in events
        for slot, argument in zip(SLOTS, event.arguments, strict=True)
        if argument and argument.entity == entity
    }
    return list(places.values())


def assert_scores(columns, scores, expected, size):
    """The model's row is the formula's score for each event of context, normalised."""
    wanted = np.array([expected.get(column, -inf) / size for column in columns])
    np.testing.assert_allclose(scores, wanted - np.logaddexp.reduce(wanted), atol=1e-5)


def test_there_are_gaps_of_every_kind():
    assert {bool(gap.participant) for gap in GAPS} == {True, False}
    assert {bool(gap.after) for gap in GAPS} == {True, False}


def test_unigrams():
    pairs = Counter(p for chain in CHAINS for e in range(5) for p in pair_chain(chain.events, e))
    of_waiter = Counter(
        (event.verb, slot)
        for chain in CHAINS
        for event in chain.ples
        for slot, label in zip(SLOTS, event.labels, strict=True)
        if label == "waiter"
    )
    for method, participant, counts in [
        ("unigram", "waiter", pairs),
        ("participant_unigram", "waiter", of_waiter),
        ("participant_unigram", None, pairs),
    ]:
        model = train(CHAINS, method)
        scores = model.pair_scores([Gap((), (), participant)])[0]
        assert_scores(model.pairs, scores, {pair: log(n) for pair, n in counts.items()}, 1)


@pytest.mark.parametrize("skip", [None, 0, 2])
def test_ple_bigram(skip):
    model = train(CHAINS, "ple_bigram", skip=skip)
    stories = [[event.key for event in chain.ples] for chain in CHAINS]
    known = {ple for story in stories for ple in story}
    term = conditional(Counter(pair for story in stories for pair in skip_bigrams(story, skip)))
    for gap in GAPS:
        sides = (Chain("", None, side).ples for side in (gap.before, gap.after))
        before, after = ([e.key for e in side if e.key in known] for side in sides)
        size = len(before + after)
        scores = {ple: equation_1(term, ple, before, after) for ple in known}
        assert_scores(model.ples, model.ple_scores([Gap(gap.before, gap.after)])[0], scores, size)
        pairs = {}
        for (ple, score), slot in product(scores.items(), SLOTS):
            if ple[1 + SLOTS.index(slot)] == gap.participant:
                pairs[ple[0], slot] = max(score, pairs.get((ple[0], slot), -inf))
        if gap.participant:
            assert_scores(model.pairs, model.pair_scores([gap])[0], pairs, size)


def test_ties_go_to_the_unigram():
    chains = [told("sit guest", "eat guest"), told("sit guest", "pay guest"), told("pay guest")]
    best = train(chains, "ple_bigram").rank(told("sit guest").events, participant="guest")
    assert [candidate.verb for candidate in best] == ["pay", "eat", "sit"]


def test_backoff_appends_the_multi_argument_models_order():
    chains = random_chains(2, stories=25, verbs=12)
    gap = next(gap for gap in GAPS if gap.participant)
    plain, backed, other = (
        [str(c) for c in model.rank(gap.before, gap.after, participant=gap.participant, k=99)]
        for model in (
            train(chains, "ple_bigram"),
            train(chains, "ple_bigram", backoff=True),
            train(chains, "multi_argument"),
        )
    )
    assert len(backed) > len(plain)
    assert backed == plain + [pair for pair in other if pair not in plain]


@pytest.mark.parametrize("scoring", ["bigram", "ordered_pmi", "unordered_pmi"])
@pytest.mark.parametrize(("skip", "least", "documents"), [(None, 1, 5), (1, 2, 1)])
def test_pair_bigram(scoring, skip, least, documents):
    options = {"skip": skip, "count_threshold": least, "document_threshold": documents}
    model = train(CHAINS, "pair_bigram", scoring=scoring, discount=0.6, **options)
    stories = [[pair_chain(chain.events, entity) for entity in range(5)] for chain in CHAINS]
    spread = Counter(pair for story in stories for pair in set(sum(story, [])))
    unigram = Counter(p for story in stories for p in sum(story, []) if spread[p] >= documents)
    seen = Counter(b for story in stories for chain in story for b in skip_bigrams(chain, skip))
    kept = Counter({b: n for b, n in seen.items() if n >= least and set(b) <= set(unigram)})
    if scoring == "unordered_pmi":
        kept += Counter({(b, a): n for (a, b), n in kept.items()})

    def discounted(a, b):
        row = [kept[a, other] for other in unigram if kept[a, other]]
        if not row:
            return log(unigram[b] / unigram.total())
        freed = 0.6 * len(row) * unigram[b] / unigram.total()
        return log((max(kept[a, b] - 0.6, 0) + freed) / sum(row))

    def pmi(a, b):
        first, second = sum(kept[a, x] for x in unigram), sum(kept[x, b] for x in unigram)
        return log(kept[a, b] * kept.total() / (first * second)) if kept[a, b] else 0

    term = discounted if scoring == "bigram" else pmi
    for gap, scores in zip(GAPS, model.pair_scores(GAPS), strict=True):
        before, after = ([p for p in pair_chain(s, gap.entity) if p in unigram] for s in gap[:2])
        expected = {
            pair: equation_1(term, pair, before, after) if before + after else log(count)
            for pair, count in unigram.items()
        }
        assert_scores(model.pairs, scores, expected, len(before + after) or 1)


@pytest.mark.parametrize("skip", [None, 2])
def test_multi_argument(skip):
    def substituted(event, variables):
        return event.verb, *(a and variables.get(a.entity, "O") for a in event.arguments)

    bigrams = Counter()
    for pair in (pair for chain in CHAINS for pair in skip_bigrams(chain.events, skip)):
        first, second = ({a.entity for a in e.arguments if a and a.repeated} for e in pair)
        for values in product("xyzO", repeat=len(first | second)):
            variables = dict(zip(first | second, values, strict=True))
            injective = all(values.count(variable) < 2 for variable in "xyz")
            if injective and all(variables[entity] != "O" for entity in first & second):
                bigrams[tuple(substituted(event, variables) for event in pair)] += 1
    known = {event for pair in bigrams for event in pair}
    term = conditional(bigrams)
    model = train(CHAINS, "multi_argument", skip=skip)
    for gap, scores in zip(GAPS, model.pair_scores(GAPS), strict=True):
        others = Counter(a.entity for e in gap.before + gap.after for a in e.arguments if a)
        del others[gap.entity]
        entities = [gap.entity] + [entity for entity, _ in others.most_common(2)]
        variables = dict(zip(entities, "xyz", strict=False))
        before, after = (
            [event for e in side if (event := substituted(e, variables)) in known]
            for side in gap[:2]
        )
        pairs = {}
        for event in known:
            for pair in ((event[0], s) for s, v in zip(SLOTS, event[1:], strict=True) if v == "x"):
                pairs[pair] = max(equation_1(term, event, before, after), pairs.get(pair, -inf))
        assert_scores(model.pairs, scores, pairs, len(before + after))
