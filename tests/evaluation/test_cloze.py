import json

import numpy as np
import pytest
from synthetic import random_chains, told

from spacy_scripts.chains import Argument, Chain, Event
from spacy_scripts.errors import ScriptsError
from spacy_scripts.evaluation import cloze
from spacy_scripts.evaluation.bootstrap import interval
from spacy_scripts.evaluation.cloze import Ranks
from spacy_scripts.evaluation.cloze_cases import cases_of
from spacy_scripts.evaluation.cross_validation import CrossValidation
from spacy_scripts.evaluation.tables import cloze_table
from spacy_scripts.prediction.methods import train

COUNT_METHODS = ["unigram", "participant_unigram", "pair_bigram", "multi_argument", "ple_bigram"]


def story(guest="guest", fish=1):
    """I sat. I ordered fish and wine. It came."""
    me = Argument(guest, 0, "i", True)
    events = (
        Event("sit", me._replace(token=0), token=1),
        Event("order", me._replace(token=3), Argument("food", fish, "", fish == 1, 5), token=4),
        Event("order", me._replace(token=3), Argument("drink", 2, "", False, 7), token=4),
        Event("come", Argument("food", 1, "it", True, 9), token=10),
    )
    return Chain("", "dinner", events)


def test_cases_are_the_slots_of_repeated_entities():
    cases = cases_of(story())
    assert [(*case.answer, case.gap.participant) for case in cases] == [
        ("sit", "subj", "guest"),
        ("order", "subj", "guest"),
        ("order", "dobj", "food"),
        ("come", "subj", "food"),
    ]
    assert cases[1].gap[:2] == (story().events[:1], story().events[3:])


def test_every_condition_answers_the_references_cases():
    cases = cases_of(story(guest=None, fish=7), reference=story(), verbs={1, 4})
    assert [case.answer for case in cases] == [case.answer for case in cases_of(story())[:3]]
    assert [(case.gap.participant, case.gap.entity, case.ple) for case in cases] == [
        (None, 0, None),
        (None, 0, ("order", None, "food", None, None)),
        ("food", 7, ("order", None, "food", None, None)),
    ]


def test_the_hidden_event_does_not_reach_the_gap():
    chain = story()
    other = Event("juggle", chain.events[1].subj, particle="up", negated=True, token=4)
    changed = chain._replace(events=(chain.events[0], other, chain.events[3]))
    assert cases_of(changed)[1].gap == cases_of(chain)[1].gap


def test_ties_share_their_rank_and_what_cannot_be_given_is_a_miss():
    scores = np.tile([-1, -2, -2, -np.inf, -3], (5, 1))
    ranks = cloze.average_ranks(scores, np.array([0, 1, 4, 3, -1]))
    assert ranks.tolist() == [1, 2.5, 4, np.inf, np.inf]


def test_measures():
    ranks = Ranks(np.array([0, 0, 1, 2]), np.array([1, 10, 40, np.inf]), np.array([1, 11, 11, 11]))
    summary = cloze.summarise(ranks)
    expected = {"cases": 4, "stories": 3, "coverage": 0.75, "r@1": 0.25, "r@10": 0.5, "r@50": 0.75}
    expected |= {"ple_r@10": 0.25, "mrr": 1.125 / 4, "mean_rank": 17}
    assert {name: summary[name] for name in expected} == pytest.approx(expected)
    assert cloze.summarise(Ranks.join([]))["r@1"] is None


def test_the_bootstrap_resamples_stories():
    values = np.repeat(np.arange(100) % 2, 25)
    assert interval(values, np.arange(2500) // 25) == pytest.approx([0.4, 0.6], abs=0.015)
    assert interval(values, np.arange(2500)) == pytest.approx([0.48, 0.52], abs=0.005)


@pytest.mark.parametrize("method", COUNT_METHODS)
def test_leave_one_out_equals_retraining_for_each_story(method):
    chains = random_chains(0) + random_chains(0)[:3]
    fast = cloze.leave_one_out(train(chains, method), chains, [cases_of(c) for c in chains])
    validation = CrossValidation(chains, n_folds=len(chains))
    slow = Ranks.join(cloze.fold_ranks(validation, n, method) for n in range(validation.n_folds))
    np.testing.assert_array_equal(fast, slow)


def test_a_sample_of_the_stories_is_asked_and_the_models_learn_from_all():
    # Each verb is in two stories, so a model of the sample alone would know hardly any.
    chains = [told(f"verb{n} guest", f"verb{(n + 1) % 60} guest") for n in range(60)]
    scores = cloze.narrative_cloze(chains, ["unigram"], n_folds=60, sample=6)["unigram"]
    assert (scores["stories"], scores["cases"], scores["coverage"]) == (6, 12, 1)


def test_no_story_is_scored_by_a_model_that_saw_it():
    chains = [told(f"verb{n} guest", "leave guest") for n in range(10)]
    results = cloze.narrative_cloze(chains, ["ple_bigram", "pair_bigram"])
    assert results["ple_bigram"]["coverage"] == 0.5
    assert json.loads(json.dumps(results, allow_nan=False)) == results
    assert "| PLE bigram (Ahrendt and Demberg) | 0.500 ±0.000 |" in cloze_table(results)


@pytest.mark.parametrize(
    ("chains", "message"),
    [([told(), told()], "no cloze case"), ([story()] * 9, "two or more stories")],
)
def test_too_little_to_evaluate(chains, message):
    with pytest.raises(ScriptsError, match=message):
        cloze.narrative_cloze(chains, ["unigram"])
