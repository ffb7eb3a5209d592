import pytest
from parses import annotate, parse

from spacy_scripts.scripts import Script, boilerplate_words, find_boilerplate
from spacy_scripts.scripts.boilerplate import certain_boilerplate

NOTICE = "This report was redacted to protect the people named."


def stories(pattern, count=10, total=40):
    own = [
        f"Guest {n} came in at {n} and asked for table {n}. It took {n} hours."
        for n in range(total)
    ]
    return [pattern.format(text) for text in own[:count]] + own[count:]


@pytest.mark.parametrize(
    ("texts", "found"),
    [
        (stories("✅ Stay Confirmed | {}"), {"Stay Confirmed |": 10}),
        (stories("Comment: {}"), {"Comment:": 10}),
        (stories("{}\nSent from my phone"), {"Sent from my phone": 10}),
        (stories("We left. " + NOTICE + " {}"), {NOTICE: 10}),
        (stories("{} Thanks for reading.", 30), {"Thanks for reading.": 30}),
        (stories("{} He was killed."), {}),
        (stories("Comment: {}", 2), {}),
        ([f"Comment: {NOTICE}"] * 40, {}),
        ([], {}),
    ],
)
def test_what_is_boilerplate(texts, found):
    assert find_boilerplate(texts) == found


@pytest.mark.parametrize(
    ("texts", "found"),
    [
        (stories("Stay Confirmed | {}", 3), ["Stay Confirmed |"]),
        (stories("{}\nSent from my phone"), ["Sent from my phone"]),
        (stories("{}\nWould go again", 4), []),
        (stories(NOTICE + " {}"), [NOTICE]),
        (stories(NOTICE + " {}", 4), []),
        (stories("{} We paid the bill.", 40), []),
    ],
)
def test_what_may_be_an_event_is_set_aside_only_by_a_file(texts, found):
    assert find_boilerplate(texts)
    assert list(certain_boilerplate(texts)) == found


def test_a_passage_matches_whole_words_in_any_case_and_spacing():
    words = ["NOT", "verified", "|", "knot", "verified", "|", "not", "verified", "."]
    assert boilerplate_words(words, ["Not  Verified|"]) == {0, 1, 2}


def test_one_passage_keeps_its_commas_and_is_saved():
    script = Script.from_dict(
        {"name": "x", "participants": {"a": {"words": "a"}}, "boilerplate": "Well, hello"}
    )
    assert script.boilerplate == ("Well, hello",)
    assert Script.from_dict(script.to_dict()) == script


def test_boilerplate_gives_no_participant_and_no_event(tmp_path):
    path = tmp_path / "trip.yml"
    path.write_text(
        "name: trip\nparticipants: {trip: {words: [trip]}, bus: {words: [bus]}}\n"
        "steps: {any: [verify, leave]}\nboilerplate: ['Trip verified |']"
    )
    spec = "Trip/NN/nsubj/1 verified=verify/VBD/ROOT/1 |/./punct/1"
    doc = annotate(parse(f"{spec} Bus/NN/nsubj/4 left=leave/VBD/ROOT/4"), str(path))
    assert [str(event) for event in doc._.events] == ["leave(bus, O, O)"]
    assert [token._.participant for token in doc] == [None, None, None, "bus", None]
