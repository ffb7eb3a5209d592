from collections import Counter

import pytest
from parses import annotate, parse

from spacy_scripts.chains import Chain, Event
from spacy_scripts.events import chain_of
from spacy_scripts.steps.order import ordered, precedences, supported_pairs
from spacy_scripts.steps.usual import Steps

PAID = "I/PRP/nsubj/1 paid=pay/VBD/ROOT/1"


@pytest.mark.parametrize(
    ("spec", "pairs"),
    [
        (f"{PAID} and/CC/cc/1 ate=eat/VBD/conj/1", [("pay", "eat")]),
        (f"{PAID} after/IN/mark/4 I/PRP/nsubj/4 ate=eat/VBD/advcl/1", [("eat", "pay")]),
        (f"{PAID} after/IN/prep/1 eating=eat/VBG/pcomp/2", [("eat", "pay")]),
        (
            "Before/IN/prep/3 eating=eat/VBG/pcomp/0 I/PRP/nsubj/3 paid=pay/VBD/ROOT/3",
            [("pay", "eat")],
        ),
        (f"{PAID} I/PRP/nsubj/4 had=have/VBD/aux/4 eaten=eat/VBN/ROOT/4", []),
        (
            f"{PAID} as/IN/mark/5 I/PRP/nsubj/5 had=have/VBD/aux/5 eaten=eat/VBN/advcl/1",
            [("eat", "pay")],
        ),
        (f"{PAID} I/PRP/nsubj/3 eat/VBP/ROOT/3 soup/NN/dobj/3", []),
        (f"{PAID} for/IN/prep/1 soup/NN/pobj/2 I/PRP/nsubj/5 ate=eat/VBD/relcl/3", []),
    ],
)
def test_the_order_of_events_is_not_that_of_telling(spec, pairs):
    events = chain_of(annotate(parse(spec))).told
    assert list(precedences([(event.verb, event) for event in events])) == pairs


@pytest.mark.parametrize(
    ("count", "against", "prior", "is_supported"),
    [
        (5, 0, [], True),
        (4, 0, [], False),
        (120, 80, [], False),
        (40, 10, [], True),
        (40, 10, ["serve", "eat"], False),
        (45, 5, ["serve", "eat"], True),
    ],
)
def test_an_order_needs_support_and_more_against_the_file(count, against, prior, is_supported):
    precedes = Counter({("eat", "serve"): count, ("serve", "eat"): against})
    assert supported_pairs(precedes, prior) == ({("eat", "serve")} if is_supported else set())
    wanted = ["eat", "serve"] if is_supported or not prior else prior
    assert ordered(["eat", "serve"], precedes, prior) == wanted


def test_the_usual_steps_follow_the_events_and_keep_their_support():
    board = Event("board", token=1, event_type="board")
    book = Event("book", token=9, event_type="book", timing="earlier", anchor=-8)
    steps = Steps.learn([Chain("", "flight", (board, book))] * 5)
    assert [step.name for step in steps.steps] == ["book", "board"]
    assert steps.stories[0] == [0, 1]
    assert Steps.from_state(steps.state()).supported == {("book", "board")}
