import pytest
from parses import parse

from spacy_scripts.analysis import Analysis, load_encoder
from spacy_scripts.script_set import ScriptSet
from spacy_scripts.scripts import Script, bundled_scripts, load_script

PARTICIPANTS = {name: {"words": [name]} for name in ("rider", "bus", "fare", "check")}
HOPPED = "I/PRP/nsubj/1 hopped=hop/VBD/ROOT/1 on/IN/prep/1 the/DT/det/4 bus/NN/pobj/2"
TOOK = "I/PRP/nsubj/1 took=take/VBD/ROOT/1 photos=photo/NNS/dobj/1"
DELAY = "A/DT/det/1 delay/NN/nsubj/2 followed=follow/VBD/ROOT/2"
LATE = "The/DT/det/1 bus/NN/nsubj/2 was=be/VBD/ROOT/2 late/JJ/acomp/2"


def steps_in(doc, steps, method="wordnet", **keys):
    contents = {"name": "ride", "protagonist": "rider", "participants": PARTICIPANTS}
    script = Script.from_dict(contents | {"steps": steps} | keys)
    analysis = Analysis(doc).read_by(load_encoder() if method == "best" else None)
    found = ScriptSet(method, False, {"ride": script}, [])(analysis).steps
    return {analysis.tree.words[word]: step for word, step in found.items()}


@pytest.mark.parametrize(
    ("spec", "entry", "word"),
    [
        (HOPPED, "hop", "hopped"),
        (HOPPED, "hop_on", "hopped"),
        (HOPPED, "rider hop", "hopped"),
        (HOPPED, "Hopped on the bus", "hopped"),
        (HOPPED, "hop bus", None),
        (HOPPED, "hop off the bus", None),
        (HOPPED, "bus hop", None),
        (TOOK, "take a photo", "took"),
        (TOOK, "taking photos", "took"),
        (TOOK, "take fare", None),
        (DELAY, "delay", "delay"),
        (DELAY, "be delayed", "delay"),
        (LATE, "late", "late"),
        (LATE, "the bus was late", "late"),
        (LATE, "late bus", "late"),
        ("I/PRP/nsubj/1 checked=check/VBD/ROOT/1 in/RP/prt/1", "check in", "checked"),
    ],
)
def test_an_entry_is_plain_english(spec, entry, word):
    assert steps_in(parse(spec), {"step": [entry]}) == ({word: "step"} if word else {})


def test_the_closest_entry_wins_and_may_be_an_aside():
    assert steps_in(parse(TOOK), {"any": ["take"], "snap": ["take photo"]}) == {"took": "snap"}
    assert steps_in(parse(TOOK), {"any": ["take"]}, "fast", asides=["take photo"]) == {}


def test_a_step_with_no_entry_is_its_name():
    assert steps_in(parse(HOPPED), {"hop_on": []}) == {"hopped": "hop_on"}


def test_a_step_catches_its_paraphrases(md):
    doc = md("Then I hopped on the bus. I phoned my mother. Later we exited the bus.")
    steps = {"board": ["board the bus"], "alight": ["get off the bus"]}
    assert steps_in(doc, steps, "best") == {"hopped": "board", "exited": "alight"}
    assert steps_in(doc, steps, "best", asides=["hop"]) == {"exited": "alight"}
    assert steps_in(doc, steps, "wordnet") == {}


def test_synonyms_need_no_encoder(md):
    found = steps_in(md("I purchased the fare and sang."), {"buy": ["buy fare"]}, "fast")
    assert found == {"purchased": "buy"}


def test_a_bundled_script_has_event_nouns_and_steps_that_its_tagger_lacks(md):
    analysis = Analysis(md("After a long delay we got on the plane. The departure was smooth."))
    steps = ScriptSet.load("flight", "fast")(analysis).steps
    found = {analysis.tree.words[word]: step for word, step in steps.items()}
    assert found == {"delay": "delay", "got": "board_plane", "departure": "take_off"}
    assert all(load_script(name).steps for name in bundled_scripts())
