"""What a gap may show of the events around its hidden verb."""

import pytest

from spacy_scripts.chains import Chain, Event
from spacy_scripts.events import chain_of
from spacy_scripts.prediction.neighbours import hidden_verbs


def shown(chain, verb):
    gap = next(gap for gap, own in hidden_verbs(chain) if own[0].verb == verb)
    return [[(event.verb, event.status) for event in side] for side in (gap.before, gap.after)]


def forgetting(governors=lambda own: own):
    """The rude guest forgot to pay the high bill. A delay followed."""
    verbs = (
        Event("forget", token=3, governors=governors(())),
        Event("pay", token=5, status="failed", governors=governors((-2,))),
    )
    others = (
        Event("rude", token=1, kind="state", governors=governors((2,))),
        Event("high", token=7, kind="state", governors=governors((-2, -4))),
        Event("delay", token=11, sentence=1, kind="noun", status="future", governors=governors(())),
    )
    return Chain("", None, verbs, others)


def test_a_hidden_verb_takes_its_own_clause_and_the_status_that_it_gave():
    assert shown(forgetting(), "forget") == [
        [],
        [("pay", "happened"), ("high", "happened"), ("delay", "future")],
    ]
    assert shown(forgetting(), "pay") == [
        [("rude", "happened"), ("forget", "happened")],
        [("delay", "future")],
    ]


def test_without_stored_governors_the_whole_sentence_may_be_the_verbs():
    chain = forgetting(lambda _: None)
    assert shown(chain, "forget") == [[], [("pay", "happened"), ("delay", "future")]]


def test_a_governed_verb_keeps_its_own_negation():
    pay = Event("pay", token=3, negated=True, status="hypothetical", governors=(-2,))
    chain = Chain("", None, (Event("suggest", token=1, governors=()), pay))
    assert shown(chain, "suggest") == [[], [("pay", "negated")]]


@pytest.mark.parametrize("verb", ["forgot", "refused", "wanted", "returned"])
def test_the_status_below_a_hidden_verb_tells_nothing_in_a_text(pipeline, verb):
    nlp = pipeline(("participant_labeler", {"script": "restaurant"}), "ple_extractor")
    chain = chain_of(nlp(f"The soup was cold. I {verb} to pay the bill. We will complain."))
    assert shown(chain, chain.events[0].verb) == [
        [("cold", "happened")],
        [("pay", "happened"), ("complain", "future")],
    ]
