import json

import pytest
from synthetic import told

from spacy_scripts.steps.usual import Steps

STORIES = [
    told("be guest", "order guest food", "eat guest food", "pay guest bill"),
    told("order guest food", "order guest food", "pay guest bill", "leave guest"),
    told("sit guest", "order guest food", "eat guest food", "pay guest bill"),
    told("be guest", "eat guest food", "pay guest bill"),
]


def changed(chain, change):
    return chain._replace(events=tuple(event._replace(**change(event)) for event in chain.events))


def typed(chain):
    types = {"eat": "dine", "devour": "dine", "pay": "settle", "order": "other"}
    return changed(chain, lambda event: {"event_type": types.get(event.verb)})


def names(steps):
    return [step.name for step in steps]


def test_typical_order_with_frequencies():
    steps = Steps.learn(iter(STORIES))
    usual = steps.order(min_share=0.5)
    assert names(usual) == ["order", "eat", "pay"]
    assert [(step.stories, step.share) for step in usual] == [(3, 0.75), (3, 0.75), (4, 1)]
    assert names(steps.order(limit=1)) == ["pay"]
    order, eat, pay = (step.name for step in usual)
    assert steps.transitions(usual) == {(order, eat): 2, (eat, pay): 3, (order, pay): 1}


@pytest.mark.parametrize(
    ("story", "missing"),
    [
        (told("order guest food", "leave guest"), ["eat", "pay"]),
        (told("order guest", "eat guest food", "pay"), []),
        (
            changed(STORIES[0], lambda event: {"status": "negated"} if event.verb == "pay" else {}),
            ["pay"],
        ),
    ],
)
def test_missing_steps(story, missing):
    assert names(Steps.learn(STORIES).missing(story)) == missing


def test_event_types_are_the_steps_where_there_are_any():
    steps = Steps.from_state(json.loads(json.dumps(Steps.learn(map(typed, STORIES)).state())))
    assert steps == Steps.learn(map(typed, STORIES))
    assert names(steps.order()) == ["dine", "settle"]
    assert steps.order()[0].example == "eat(guest, food, O)"
    assert names(steps.missing(typed(told("devour guest food")))) == ["settle"]


def test_a_story_with_no_event_type_misses_the_scripts_steps_and_no_verbs():
    untyped = told("juggle guest food")
    steps = Steps.learn([untyped, *map(typed, STORIES)])
    assert [(step.name, step.share) for step in steps.missing(untyped)] == [
        ("dine", 0.6),
        ("settle", 0.8),
    ]


def test_a_light_verb_is_a_step_only_with_an_object_or_a_particle():
    story = told("take guest", "take guest coat", "take waiter order", "say guest", "go guest")
    story = changed(story, lambda event: {"particle": "out" if event.verb == "go" else None})
    assert names(Steps.learn([story]).order()) == ["take coat", "take order", "go out"]


def test_the_order_follows_precedence_where_positions_mislead():
    late = told(*["be guest"] * 8, "arrive guest", "sit guest")
    early = told("sit guest", *["be guest"] * 8)
    arrive, sit = Steps.learn([late, early, early]).order()
    assert (arrive.name, sit.name) == ("arrive", "sit")
    assert arrive.position > sit.position


def test_no_stories_have_no_steps():
    assert Steps.learn([]).order() == []
