import pickle
import random

import numpy as np
import pytest
from synthetic import random_chains, told

from spacy_scripts.chains import Argument, Chain, Event
from spacy_scripts.errors import ScriptsError
from spacy_scripts.evaluation.cloze import rank_cases
from spacy_scripts.evaluation.cloze_cases import cases_of
from spacy_scripts.events import chain_of
from spacy_scripts.prediction import methods
from spacy_scripts.prediction.base import PLE, Gap
from spacy_scripts.prediction.neural import NeuralPredictor, reweighed, training
from spacy_scripts.prediction.neural.contexts import NOBODY, Contexts, EncodedClauses, GapBounds
from spacy_scripts.prediction.neural.features import group_by_verb
from spacy_scripts.prediction.neural.network import Network

MEAL = ["enter guest", "order guest food", "bring waiter food", "eat guest food", "pay guest bill"]
DRINK = ["enter guest", "order guest wine", "pour waiter wine", "sip guest wine", "pay guest bill"]


@pytest.fixture(scope="module")
def diner():
    return NeuralPredictor.train([told(*MEAL), told(*DRINK)] * 10, members=1)


@pytest.fixture(scope="module")
def model():
    return NeuralPredictor.train(random_chains(0, stories=20), members=2, epochs=2)


def gaps_of(seed):
    return [case.gap for chain in random_chains(seed) for case in cases_of(chain)]


@pytest.mark.parametrize("story", [MEAL, DRINK])
def test_either_side_of_a_gap_decides_what_is_missing(diner, story):
    events = told(*story).events
    for before, after in (events[:2], ()), (events[:1], events[3:]), (events[:2], events[3:]):
        assert diner.rank(before, after, participant="waiter")[0].verb == events[2].verb
    assert str(diner.rank(events[:3])[0]) == str(events[3])


def test_the_lemmas_and_prepositions_of_neighbours_are_read():
    def story(place, verb):
        sit = Event("sit", Argument("guest"), preps=(("at", Argument(None, lemma=place)),))
        return Chain("", None, (sit, Event(verb, Argument("guest"))))

    stories = [story("bar", "drink"), story("table", "eat")]
    model = NeuralPredictor.train(stories * 30, members=1)
    assert [model.rank(s.events[:1])[0].verb for s in stories] == ["drink", "eat"]


def test_probabilities_match_frequencies():
    rng = random.Random(0)
    verbs = rng.choices(["eat", "leave"], [3, 1], k=200)
    model = NeuralPredictor.train([told("sit guest", f"{verb} guest") for verb in verbs], members=1)
    best = model.rank(told("sit guest").events, participant="guest")[0]
    assert best.probability == pytest.approx(verbs.count("eat") / 200, abs=0.07)


def test_scores_are_probabilities_that_leave_some_to_new_events(model):
    gaps = gaps_of(1)
    for scores in model.scores(gaps):
        totals = np.exp(scores).sum(axis=1)
        assert ((totals > 0.2) & (totals < 1)).all()
    for gap, row in zip(gaps, model.ple_scores(gaps), strict=True):
        possible = [gap.participant in (None, *ple[1:4]) for ple in model.ples]
        assert np.isfinite(row).tolist() == possible


def test_an_unseen_context_still_gets_answers(model):
    strange = told("juggle clown ball", "vanish clown").events
    for before, after in (strange, ()), ((), strange), ((), ()), (strange * 500, strange * 500):
        assert len(model.rank(before, after)) == 10
        assert len(model.rank(before, after, participant="waiter")) == 10
    assert np.isfinite(model.pair_scores([Gap(strange, (), "clown"), Gap((), (), None, 3)])).all()


def test_nothing_of_the_hidden_event_reaches_the_model(model):
    """Even what it does to its neighbours: their offsets, entity numbers, types and frames."""

    def moved(argument):
        return argument and argument._replace(
            entity=argument.entity + 7, token=argument.token * 3, repeated=not argument.repeated
        )

    def disturbed(event, sentences):
        return Event(
            event.verb,
            *map(moved, event.arguments),
            event.particle,
            sentence=event.sentence + sentences,
            token=event.token * 3,
            event_type="leaked",
            frame="Leaked",
        )

    for gap in gaps_of(2):
        gap = gap._replace(after=tuple(event._replace(sentence=1) for event in gap.after))
        other = gap._replace(
            entity=gap.entity + 7,
            before=tuple(disturbed(event, 0) for event in gap.before),
            after=tuple(disturbed(event, 1) for event in gap.after),
        )
        np.testing.assert_array_equal(model.pair_scores([gap]), model.pair_scores([other]))


def test_changing_the_hidden_event_in_a_text_cannot_change_a_ranking(pipeline):
    nlp = pipeline(("participant_labeler", {"script": "restaurant"}), "ple_extractor")
    model, rankings = NeuralPredictor.shipped("restaurant"), []
    for hidden in (
        "brought the soup",
        "brought a cold soup after a long delay",
        "rudely ignored the cook and the manager for an hour",
    ):
        text = f"I sat down. I read the menu. The waiter {hidden}. I paid the bill. I left."
        cases = cases_of(chain_of(nlp(f"The waiter greeted me. {text}")))
        case = [case for case in cases if case.asked.label == "waiter"][1]
        assert case.answer.verb in ("bring", "ignore")
        rankings.append(np.hstack(model.scores([case.gap_for(model)])))
    for other in rankings[1:]:
        np.testing.assert_array_equal(rankings[0], other)


def test_surprisal_is_the_probability_of_what_happens_next(model):
    chain = max(random_chains(3), key=lambda chain: len(chain.ples))
    (bits,) = model.surprisal([chain])
    known = [(n, ple) for n, ple in enumerate(chain.ples) if ple.key in model.counts.ples]
    assert known
    for position, ple in known:
        before = tuple(event for event in chain.events if event.token < ple.token)
        score = model.ple_scores([Gap(before)])[0, model.ples.index(ple.key)]
        assert bits[position] == pytest.approx(-score / np.log(2), abs=1e-3)


def test_surprisal_depends_on_no_batch_and_no_later_event(model, monkeypatch):
    chains = [*random_chains(4, length=60), Chain("", None, ())]
    alone = [model.surprisal([chain])[0] for chain in chains]
    monkeypatch.setattr(reweighed, "BATCH", 7)
    monkeypatch.setattr("spacy_scripts.prediction.pretrained.model.BATCH", 5)
    for chain, bits, together in zip(chains, alone, model.surprisal(chains), strict=True):
        assert len(bits) == len(chain.ples)
        np.testing.assert_allclose(bits, together, atol=1e-3)
        first = tuple(event for event in chain.events if event.token < 50)
        (opening,) = model.surprisal([chain._replace(events=first)])
        np.testing.assert_allclose(bits[: len(opening)], opening, atol=1e-3)
    assert model.surprisal([]) == []


def test_odd_events_are_more_surprising(diner):
    endings = "eat guest food", "sip guest wine", "juggle guest food", "juggle clown ball"
    bits = [diner.surprisal([told(*MEAL[:3], ending)])[0][-1] for ending in endings]
    assert bits == sorted(bits)
    assert np.isfinite(bits).all()


def test_steps_outrank_asides_only_when_asked_for():
    wait, order = told("wait guest", "order guest").events
    stories = [Chain("", None, (wait,))] * 15
    stories += [Chain("", None, (order._replace(event_type="order"),))] * 5
    every, steps = (NeuralPredictor.train(stories, members=1, steps=s) for s in (False, True))
    assert every.rank([], participant="guest")[0].verb == "wait"
    assert steps.rank([], participant="guest")[0].verb == "order"
    assert every.rank([], participant="guest", steps_only=True)[0].verb == "order"
    assert every.rank([], participant="guest")[0].verb == "wait"
    assert every.surprisal(stories[:1]) == steps.surprisal(stories[:1])


def test_the_gradients_are_those_of_the_scores(model):
    clauses = group_by_verb(max((chain.ples for chain in random_chains(5)), key=len))
    vocabulary, rng = model.counts.ensemble.vocabulary, np.random.default_rng(0)
    questions = GapBounds(*np.array([(0, 2, 3, len(clauses), 1), (0, 3, 4, 4, NOBODY)]).T)
    contexts = Contexts.of(
        EncodedClauses.of(clauses, vocabulary.words, model.counts.outcomes), questions
    )
    choices = vocabulary.for_script(model.counts.outcomes)
    weights = {name: w.astype(float) for name, w in model.counts.ensemble.networks[0].items()}

    def run(weights):
        return Network(weights, choices).forward(contexts, np.random.default_rng(1))

    scores, backward = run(weights)
    d_scores = rng.standard_normal(scores.shape)
    gradients = backward(d_scores)
    for name in weights:
        nudge = rng.standard_normal(weights[name].shape) * 1e-7
        change = run(weights | {name: weights[name] + nudge})[0] - scores
        expected = (gradients[name] * nudge).sum()
        assert (change * d_scores).sum() == pytest.approx(expected, rel=1e-3)


def test_saving_and_training_again_give_the_same_model(model):
    gaps = gaps_of(6)
    again = NeuralPredictor.train(iter(random_chains(0, stories=20)), members=2, epochs=2)
    for other in again, methods.load(model.to_bytes()), pickle.loads(pickle.dumps(model)):
        np.testing.assert_array_equal(np.hstack(model.scores(gaps)), np.hstack(other.scores(gaps)))


@pytest.mark.parametrize("stories", [[["eat guest"]], [MEAL], [MEAL, DRINK, []], [MEAL * 50]])
def test_any_small_corpus_trains(stories):
    chains = [told(*story) for story in stories]
    model = NeuralPredictor.train(chains, members=1)
    assert model.rank([], participant="guest")[0].probability > 0
    assert np.isfinite(model.surprisal([told(*DRINK)])[0]).all()


def test_a_large_corpus_is_sampled_for_the_networks_and_counted_whole(monkeypatch):
    monkeypatch.setattr(training, "MOST_STORIES", 20)
    monkeypatch.setattr(training, "MOST_UPDATES", 60)
    monkeypatch.setattr("spacy_scripts.prediction.neural.outcomes.MOST_PREDICATES", 8)
    stories = [told(*MEAL)] * 200 + [told(*DRINK, f"rare{n} guest") for n in range(200)]
    model = NeuralPredictor.train(iter(stories), members=1)
    assert model.counts.outcomes.counts.sum() == 2200
    assert rank_cases(model, [cases_of(told(*DRINK))]).pair.mean() < 1.5


@pytest.mark.parametrize(
    ("chains", "options", "message"),
    [([], {}, "nothing to learn"), ([told(*MEAL)], {"members": 0}, "1 or more members")],
)
def test_bad_training_input_is_explained(chains, options, message):
    with pytest.raises(ScriptsError, match=message):
        NeuralPredictor.train(chains, **options)


def test_a_model_that_saw_no_step_refuses_steps_only(diner):
    with pytest.raises(ScriptsError, match="Add `steps:`"):
        diner.rank([], steps_only=True)


def test_a_bundled_predictor_holds_to_steps_only_when_asked():
    bus = methods.shipped("bus")
    asides = {"be", "have", "need", "decide"}
    every, steps = (
        sum(c.probability for c in bus.rank([], k=5000, steps_only=only) if c.verb in asides)
        for only in (False, True)
    )
    assert every > 0.1 and steps < every / 2


def test_the_bundled_restaurant_predictor_knows_what_follows_an_order():
    assert NeuralPredictor.shipped("heist") is None
    ranked = methods.shipped("restaurant").rank(
        [PLE("order", "customer", "food")], participant="waiter"
    )
    assert "bring" in [candidate.verb for candidate in ranked[:3]]
