from collections import Counter

import numpy as np
import pytest
from synthetic import random_chains, told

from spacy_scripts.chains import Chain
from spacy_scripts.errors import ScriptsError
from spacy_scripts.evaluation.cloze_cases import cases_of
from spacy_scripts.prediction import counts, methods, tally
from spacy_scripts.prediction.base import PLE, Gap
from spacy_scripts.prediction.counting import CountModel
from spacy_scripts.prediction.methods import train

SYSTEMS = [
    ("unigram", {}),
    ("participant_unigram", {}),
    ("pair_bigram", {"document_threshold": 2, "count_threshold": 2}),
    ("pair_bigram", {"document_threshold": 1, "scoring": "unordered_pmi", "skip": 1}),
    ("multi_argument", {}),
    ("ple_bigram", {}),
    ("ple_bigram", {"skip": 2, "backoff": True}),
]
each_system = pytest.mark.parametrize(("method", "options"), SYSTEMS)
DINNER = ["enter guest", "order guest food", "bring waiter food", "eat guest food", "pay guest"]


def contents(model):
    found = Counter()
    for name, table in model.tables.items():
        index, events = table.index, table.index.events
        for event, *values in zip(events, table.frequency, table.documents, strict=True):
            found[name, event, "frequency"], found[name, event, "documents"] = values
        for a, b, link, n in zip(index.first, index.second, index.link, table.bigrams, strict=True):
            found[name, events[a], events[b], link] = n
    return +found


def answers(model, gaps):
    return {
        (row, column): score
        for columns, scores in ((model.pairs, model.pair_scores), (model.ples, model.ple_scores))
        for row, values in enumerate(scores(gaps))
        for column, score in zip(columns, values, strict=True)
        if score != -np.inf
    }


@each_system
@pytest.mark.parametrize("seed", range(3))
def test_merged_counts_equal_whole_counts(method, options, seed):
    chains = random_chains(seed)
    whole = train(chains, method, **options)
    shards = [train(part, method, **options) for part in (chains[:3], [], chains[3:4], chains[4:])]
    assert CountModel.merge(shards).to_bytes() == whole.to_bytes()
    assert contents(CountModel.merge(reversed(shards))) == contents(whole)


@each_system
@pytest.mark.parametrize(("seed", "stories"), [(0, 8), (1, 8), (2, 2), (3, 1)])
def test_subtracted_folds_equal_retrained_ones(method, options, seed, stories):
    chains = random_chains(seed, stories, verbs=8)
    whole = train(chains, method, **options)
    before = contents(whole)
    for chain in chains[:3]:
        fold = whole.without(chain)
        retrained = train([other for other in chains if other is not chain], method, **options)
        gaps = [case.gap for case in cases_of(chain)] + [Gap(chain.events), Gap(())]
        assert contents(fold) == contents(retrained)
        assert answers(fold, gaps) == pytest.approx(answers(retrained, gaps), abs=1e-9)
        assert fold.surprisal([chain])[0] == pytest.approx(retrained.surprisal([chain])[0])
    assert contents(whole) == before


@each_system
def test_long_chains_and_small_batches_change_nothing(method, options, monkeypatch):
    chains = random_chains(4, stories=6, length=40)
    expected = contents(train(chains, method, **options))
    monkeypatch.setattr(tally, "LONG", 12)
    monkeypatch.setattr(tally, "BATCH_EVENTS", 5)
    monkeypatch.setattr(tally, "BATCH_BIGRAMS", 20)
    assert contents(train(iter(chains), method, **options)) == expected


@each_system
def test_round_trip(method, options, tmp_path):
    chains = random_chains(5)
    model = train(chains, method, **options)
    model.save(tmp_path / "model")
    gaps = [case.gap for chain in chains[:3] for case in cases_of(chain)]
    loaded = methods.load(tmp_path / "model")
    assert answers(loaded, gaps) == answers(model, gaps)
    assert contents(CountModel.merge([loaded, model])) == contents(
        train(chains * 2, method, **options)
    )


@each_system
def test_surprisal_is_finite_and_looks_only_back(method, options):
    model = train([told(*DINNER)] * 6, method, **options)
    usual, odd, none = model.surprisal([told(*DINNER), told(*DINNER[:3], "throw guest"), told()])
    assert usual[:3] == pytest.approx(odd[:3])
    assert 0 < usual[3] < odd[3] < np.inf
    assert len(none) == 0


@pytest.mark.parametrize("method", ["pair_bigram", "multi_argument", "ple_bigram"])
def test_rank_fills_a_gap(method):
    model = train([told(*DINNER)] * 2, method)
    events = told(*DINNER).events
    pairs = model.rank(events[:3], events[4:], participant="guest", k=2)
    assert (pairs[0].verb, pairs[0].slot, len(pairs)) == ("eat", "subj", 2)
    assert 1 >= pairs[0].probability > pairs[1].probability > 0
    assert str(model.rank(events[:3], events[4:])[0]) == "eat(guest, food, O)"
    assert sum(candidate.probability for candidate in model.rank([])) == pytest.approx(1)


@pytest.mark.parametrize("method", methods.METHODS)
def test_candidates_can_stand_beside_a_gap(method):
    model = train([told(*DINNER)] * 2, method)
    (whole,), (pair,) = model.rank([], k=1), model.rank([], participant="waiter", k=1)
    assert model.rank([whole]) == model.rank([PLE(whole.verb, whole.subj, whole.dobj)])
    assert model.rank([], [pair]) == model.rank([], [PLE(pair.verb, **{pair.slot: "waiter"})])
    assert str(pair) == f"<{pair.verb}, {pair.slot}>"


def test_limits_are_refused(monkeypatch):
    chain = told(*(f"verb{n} guest" for n in range(tally.MAX_DISTINCT + 1)))._replace(id="saga")
    with pytest.raises(ScriptsError, match="'saga' has 10,001 distinct.*set skip"):
        train([chain], "ple_bigram")
    assert train([chain], "ple_bigram", skip=1).tables["ples"].bigrams.sum() == 19_999
    monkeypatch.setattr(counts, "ID_BITS", 2)
    with pytest.raises(ScriptsError, match="up to 4 distinct events"):
        train([told(*DINNER)], "unigram")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m: train([], "ple-bigram"), "Did you mean 'ple_bigram'"),
        (lambda m: train([], "ple_bigram", skips=1), "Did you mean 'skip'"),
        (lambda m: train([], "unigram", skip=1), "takes none"),
        (lambda m: train([], "ple_bigram", skip=-1), "0 or more"),
        (lambda m: train([], "pair_bigram", scoring="pmi"), "Did you mean 'ordered_pmi'"),
        (lambda m: train([], "pair_bigram", discount=0), "above 0"),
        (lambda m: m.rank([], participant="gest"), "Did you mean 'guest'"),
        (lambda m: m.rank([], steps_only=True), "'ple_bigram' does not know.*'neural'"),
        (lambda m: m.rank(["eat"]), "holds a str"),
        (lambda m: m.rank([], script="bus"), "it knows 'test', and not 'bus'"),
        (lambda m: m.rank([], k=0), "1 or more"),
        (lambda m: m.without(told("fly guest")), "trained on"),
        (lambda m: m.without(Chain("", None, told(*DINNER).events[::-1])), "trained on"),
        (lambda m: m.without(told(*DINNER)).without(told(*DINNER)), "trained on"),
        (lambda m: CountModel.merge([m, train([], "ple_bigram", skip=1)]), "one method"),
        (lambda m: methods.load(m.to_bytes()[:-9]), "cut short"),
        (lambda m: methods.shipped("wedding", "unigram"), "spacy-scripts train"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(ScriptsError, match=message):
        mistake(train([told(*DINNER)], "ple_bigram"))
