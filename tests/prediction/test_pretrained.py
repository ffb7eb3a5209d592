"""The pretrained model: what it reads, what it knows with no stories, and how it adapts."""

import numpy as np
import pytest
from synthetic import random_chains, told

from spacy_scripts.chains import Argument, Event
from spacy_scripts.evaluation.cloze_cases import cases_of
from spacy_scripts.prediction import methods
from spacy_scripts.prediction.base import PLE, Gap
from spacy_scripts.prediction.neural import NeuralPredictor
from spacy_scripts.scripts import Script

PARCELS = {
    "name": "parcels",
    "protagonist": "buyer",
    "participants": {
        "buyer": {"words": ["customer"]},
        "p1": {"words": ["courier", "driver"]},
        "p2": {"words": ["parcel", "package", "box"]},
        "p3": {"words": ["fee", "bill"]},
        "p4": {"words": ["coffee", "juice"]},
    },
    "steps": {"open": ["open parcel"], "pay": ["pay"]},
}


@pytest.fixture(scope="module")
def parcels():
    return NeuralPredictor.of_script(Script.from_dict(PARCELS))


def probability(model, verb, before, participant):
    ranked = model.rank(before, participant=participant, k=len(model.pairs))
    return sum(candidate.probability for candidate in ranked if candidate.verb == verb)


def test_a_label_that_it_never_met_is_known_by_its_words(parcels):
    before = [PLE("order", "buyer", "p2")]
    for verb, likely, unlikely in ("pay", "p3", "p2"), ("drink", "p4", "p3"), ("say", "p1", "p2"):
        assert probability(parcels, verb, before, likely) > 2 * probability(
            parcels, verb, before, unlikely
        )


def test_statuses_states_and_event_nouns_are_read(parcels):
    arrive = PLE("arrive", "p2")
    contexts = [
        [arrive],
        [arrive._replace(status="negated", negated=True)],
        [arrive, Event("wet", Argument("p2"), kind="state")],
        [arrive, Event("delay", kind="noun")],
    ]
    assert len({tuple(parcels.rank(context)) for context in contexts}) == len(contexts)
    opening = [probability(parcels, "open", context, "buyer") for context in contexts]
    assert opening[0] > opening[1]


def test_a_count_model_passes_over_states():
    model = methods.train([told("sit guest", "eat guest", "pay guest")], "ple_bigram")
    state = Event("eat", Argument("guest"), kind="state")
    assert model.rank([PLE("sit", "guest"), state]) == model.rank([PLE("sit", "guest")])


@pytest.mark.parametrize("steps_only", [False, True])
def test_pairs_and_ples_are_marginals_of_one_distribution(parcels, steps_only):
    gap = Gap((PLE("order", "buyer", "p2"),), (), "p2")
    pairs, ples = parcels.pretrained.probabilities([gap], steps_only)
    of_pairs = dict(zip(parcels.pairs, pairs[0], strict=True))
    from_ples = dict.fromkeys(of_pairs, 0.0)
    for (verb, subj, dobj, *_), share in zip(parcels.ples, ples[0], strict=True):
        if dobj == "p2" and subj != "p2":
            from_ples[verb, "dobj"] += share
    assert 0.9 < pairs.sum() < 1 and 0.4 < ples.sum() < 1
    for pair in sorted(from_ples, key=from_ples.get)[-5:]:
        assert from_ples[pair] < of_pairs[pair] < 2 * from_ples[pair]


def test_it_ranks_events_that_the_stories_lack():
    model = NeuralPredictor.train([told("order guest food", "pay guest bill")])
    assert "eat" in {candidate.verb for candidate in model.rank([], participant="food", k=30)}


def test_adapting_teaches_it_a_new_verb_and_its_context():
    stories = [told("sit guest", "zorble guest food"), told("stand guest", "quux guest food")] * 30
    alone = NeuralPredictor(NeuralPredictor.train(stories, epochs=1).pretrained, None)
    for story in stories[:2]:
        assert alone.rank(story.events[:1])[0].event.key == story.events[1].key


def test_an_answer_does_not_depend_on_its_batch():
    model = NeuralPredictor.train(random_chains(0), members=1, epochs=1)
    gaps = [case.gap_for(model) for chain in random_chains(1) for case in cases_of(chain)]
    alone = np.vstack([model.pair_scores([gap]) for gap in gaps[:20]])
    np.testing.assert_allclose(model.pair_scores(gaps)[:20], alone, atol=0.05)


def test_a_model_of_a_file_is_saved_whole(parcels):
    before = [PLE("order", "buyer", "p2")]
    assert methods.load(parcels.to_bytes()).rank(before) == parcels.rank(before)
