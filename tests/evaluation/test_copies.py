import pytest
from synthetic import random_chains, told

from spacy_scripts.evaluation import copies
from spacy_scripts.evaluation.cloze import leave_one_out, narrative_cloze, summarise
from spacy_scripts.evaluation.cloze_cases import cases_of
from spacy_scripts.evaluation.copies import copy_groups
from spacy_scripts.prediction.methods import train

STORIES = [chain for chain in random_chains(0, 60, length=25, verbs=40) if len(chain.events) > 9]
EDITS = {
    "copy": lambda events: events,
    "prefix": lambda events: (*told("verify trip").events, *events),
    "excerpt": lambda events: events[: len(events) // 2],
    "typos": lambda events: [e if n % 4 else e._replace(verb="x") for n, e in enumerate(events)],
    "reordered": lambda events: (*events[5:], *events[:5]),
}


def edited(chain, edit):
    events = (event._replace(token=n) for n, event in enumerate(EDITS[edit](chain.events)))
    return chain._replace(events=tuple(events))


@pytest.mark.parametrize("edit", EDITS)
def test_each_story_is_grouped_with_its_copy_alone(edit):
    groups = copy_groups(STORIES + [edited(chain, edit) for chain in STORIES])
    assert groups == [[n, len(STORIES) + n] for n in range(len(STORIES))]


def test_stories_that_share_only_the_usual_steps_are_not_copies():
    usual = "enter guest", "order guest", "eat guest", "pay guest"
    stories = [told(*usual, f"verb{n} guest") for n in range(20)]
    assert len(copy_groups(stories)) == 20


def test_more_copies_than_the_index_holds_are_one_group():
    original = max(STORIES, key=lambda chain: len(chain.events))
    many = [
        original._replace(events=original.events + told(f"verb{n} guest").events)
        for n in range(10 * copies.RECENT_STORIES)
    ]
    assert len(copy_groups(many)) == 1
    assert len(copy_groups(many + STORIES)) == len(STORIES)


@pytest.mark.parametrize("edit", ["copy", "prefix"])
def test_listing_each_story_twice_does_not_raise_the_scores(edit):
    def scores(chains):
        cases = [cases_of(chain) for chain in chains]
        left_out = summarise(leave_one_out(train(chains, "ple_bigram"), chains, cases))
        return narrative_cloze(chains, ["ple_bigram"])["ple_bigram"], left_out

    twice = [story for chain in STORIES for story in (chain, edited(chain, edit))]
    for of_once, of_twice in zip(scores(STORIES), scores(twice), strict=True):
        assert of_twice["stories"] == of_once["stories"]
        # The prefix is itself a case that every model has seen.
        assert of_twice["r@10"] == pytest.approx(of_once["r@10"], abs=0.04)
