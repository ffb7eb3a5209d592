from dataclasses import replace

import pytest

from spacy_scripts.errors import ScriptsError
from spacy_scripts.induction import check
from spacy_scripts.scripts import Participant, Script, load_script
from spacy_scripts.wordnet import nouns
from spacy_scripts.wordnet.lookup import senses

SCRIPT = Script(
    "cafe",
    {
        "guest": Participant(),
        "waiter": Participant(("waiter.n.01",)),
        "cook": Participant(("cook.n.01",)),
    },
    "guest",
)


def test_a_sense_has_its_gloss_and_hypernyms():
    first = senses("waiter").senses[0]
    assert (first.name, first.words) == ("waiter.n.01", ("waiter", "server"))
    assert "serve at table" in first.gloss
    assert "person.n.01" in first.hypernyms and first.hypernyms[-1] == "entity.n.01"
    assert all(part in str(senses("waiter")) for part in (first.name, first.gloss, "person.n.01"))


@pytest.mark.parametrize(
    ("word", "synset"),
    [
        ("Hot dogs", "frank.n.02"),
        ("credit-card", "credit_card.n.01"),
        ("mice", "mouse.n.01"),
        ("glasses", "spectacles.n.01"),
        ("glasses", "glass.n.02"),
        ("table.n.02", "table.n.02"),
        ("entity", "entity.n.01"),
    ],
)
def test_words_are_found_as_people_type_them(word, synset):
    names = [sense.name for sense in senses(word).senses]
    assert synset in names
    assert None not in map(nouns().synset, names)


@pytest.mark.parametrize(("word", "message"), [("waitter", "'waiter'"), ("", "`words`")])
def test_an_unknown_word_has_a_remedy(word, message):
    with pytest.raises(ScriptsError, match=message):
        senses(word)


@pytest.mark.parametrize("method", ["best", "wordnet"])
def test_check_counts_stories(md, method):
    texts = ["The waiter saw me. The waiter dropped a tray.", "The waitress carried a tray.", " "]
    coverage = check(SCRIPT, md.pipe(texts), method)
    assert coverage.stories == coverage.labels["waiter"].stories == 2
    assert coverage.labels["waiter"].words == {"waiter": 1, "waitress": 1}
    assert coverage.missed == {"tray": 2}
    lines = [" ".join(line.split()) for line in str(coverage).splitlines()]
    assert {"waiter 2 waiter 1, waitress 1", "cook 0 nothing", "tray 2"} <= set(lines)


def test_check_agrees_with_the_pipeline(pipeline, vet):
    nlp = pipeline(("participant_labeler", {"script": "haircut"}))
    docs = [nlp.get_pipe("participant_labeler")(doc.copy()) for doc in vet[:10]]
    for label, catch in check(load_script("haircut"), vet[:10]).labels.items():
        having = [any(c.participant == label for c in doc._.clusters) for doc in docs]
        assert catch.stories == sum(having)


def test_check_refuses_mistakes():
    with pytest.raises(ScriptsError, match="no story"):
        check(SCRIPT, [])
    with pytest.raises(ScriptsError, match="'wordnet'"):
        check(SCRIPT, [], "word-net")


def test_check_covers_steps(md):
    script = replace(SCRIPT, steps={"pay": ("pay",), "tip": ("tip",)}, asides=("sing",))
    texts = ["I paid and sang. The cook danced.", "I never paid. The cook danced."]
    coverage = check(script, md.pipe(texts), "wordnet")
    assert {name: step.stories for name, step in coverage.steps.items()} == {"pay": 1, "tip": 0}
    assert coverage.missed_events == {"cook dance": 2}
    lines = [" ".join(line.split()) for line in str(coverage).splitlines()]
    assert {"pay 1 pay 1", "tip 0 nothing", "cook dance 2"} <= set(lines)
