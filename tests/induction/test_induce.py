import random
import re

import pytest
import spacy
import srsly
from spacy.tokens import Doc

from spacy_scripts.analysis import Analysis
from spacy_scripts.errors import ScriptsError
from spacy_scripts.induction import induce
from spacy_scripts.induction.sampling import MAX_STORIES, sample
from spacy_scripts.participants.labeler import Labeler
from spacy_scripts.scripts import load_script

VOCAB = spacy.blank("en").vocab


def story(*clauses):
    """A parsed Doc from clauses such as "I greet other_passenger" or ("I", "see", "any word")."""
    rows = []
    for clause in clauses:
        subject, verb, thing = clause.split() if isinstance(clause, str) else clause
        root = len(rows) + (1 if subject == "I" else 2)
        if subject == "I":
            rows.append(("I", "PRON", "nsubj", root))
        else:
            rows += [("the", "DET", "det", root - 1), (subject, "NOUN", "nsubj", root)]
        other = [("other", "ADJ", "amod", root + 3)] * thing.startswith("other_")
        rows += [(verb, "VERB", "ROOT", root), ("the", "DET", "det", root + 2 + len(other)), *other]
        rows.append((thing.removeprefix("other_"), "NOUN", "dobj", root))
    words, pos, deps, heads = map(list, zip(*rows, strict=True))
    return Doc(VOCAB, words, lemmas=words, pos=pos, deps=deps, heads=heads)


def label_of(script, word):
    return Labeler(script)(Analysis(story(("I", "see", word)))).labels().get(3)


def reloaded(text, tmp_path):
    path = tmp_path / "script.yml"
    path.write_text(text, encoding="utf-8")
    return load_script(path)


@pytest.fixture(scope="module")
def dining(restaurant):
    return induce(restaurant)


def test_words_for_one_participant_share_a_label(dining):
    expected = {
        "waiter": "waiter waitress",
        "food": "soup steak bread",
        "bill": "bill check",
        "menu": "menu",
        "restaurant": "restaurant bistro",
        None: "minute evening way",
    }
    for label, words in expected.items():
        assert {label_of(dining.script, word) for word in words.split()} == {label}


def test_senses_come_from_the_corpus(dining):
    assert "bill.n.02" in dining.script.participants["bill"].synsets  # The first is a law.


def test_synsets_reach_words_that_no_story_has(dining, restaurant):
    assert not any("kohlrabi" in doc.text for doc in restaurant)
    assert label_of(dining.script, "kohlrabi") == "food"
    assert label_of(dining.script, "stapler") is None


def test_the_file_is_the_script_with_examples(dining, tmp_path):
    assert reloaded(str(dining), tmp_path) == dining.script
    assert re.search(r"# waiter \d+, waitress \d+.*\n  waiter:", str(dining))
    assert max(map(len, str(dining).splitlines())) <= 100
    assert (dining.stories, dining.warnings) == (100, [])


def test_suggestions_work_once_uncommented(vet, tmp_path):
    proposal = induce(vet[:15], participants=["vet"])
    kept, _, spare = re.split(r"(  # Also in the stories.*)", str(proposal))
    spare = spare.partition("\n# A step")[0]
    script = reloaded(kept + re.sub(r"(?m)^  # ", "  ", spare), tmp_path)
    assert script.participants.keys() > proposal.script.participants.keys()
    synsets = [name for entry in script.participants.values() for name in entry.synsets]
    assert len(synsets) == len(set(synsets))


def test_the_order_of_the_stories_does_not_matter(vet):
    assert str(induce(vet[:15])) == str(induce(reversed(vet[:15])))


def test_fifteen_stories_are_enough(vet):
    proposal = induce(vet[:15])
    assert proposal.warnings == []
    assert label_of(proposal.script, "vet") == "vet"
    assert label_of(proposal.script, "dog") == label_of(proposal.script, "cat") == "animal"
    assert "rests on 14" in induce(vet[:14]).warnings[0]


def test_named_participants_get_their_senses_and_words(restaurant):
    script = induce(restaurant[:40], participants=["waiter", " food", "drink", "bill", ""]).script
    assert list(script.participants) == ["narrator", "waiter", "food", "drink", "bill"]
    words = {"waitress": "waiter", "steak": "food", "wine": "drink", "check": "bill", "menu": None}
    assert {word: label_of(script, word) for word in words} == words


def test_a_named_participant_is_a_common_noun_though_the_stories_have_it_in_a_name(vet):
    assert label_of(induce(vet, participants=["animal"]).script, "dog") == "animal"


def test_a_name_that_no_story_has_is_kept_with_a_warning(vet):
    proposal = induce(vet, participants=["vet", "front desk", "Zorb"])
    assert list(proposal.script.participants) == ["narrator", "vet", "front_desk", "Zorb"]
    assert label_of(proposal.script, "zorb") == "Zorb"
    assert len(proposal.warnings) == 1 and "'Zorb'" in proposal.warnings[0]


@pytest.mark.parametrize(
    ("clauses", "named", "protagonist"),
    [
        (["I board bus", "driver open door"], "", "narrator"),
        (["I board bus", "I greet other_passenger"], "", "passenger"),
        (["operator drive forklift", "supervisor file report"], "", "operator"),
        (["operator drive forklift", "supervisor file report"], "supervisor,operator", "operator"),
        (["I read menu", "waiter bring soup"], "waiter,customer", "customer"),
        (["I read menu", "waiter bring soup"], "waiter,soup", "narrator"),
        (["I read menu", "waiter bring soup"], "waiter,me", "me"),
        (["I wash patient", "doctor sign chart"], "patient,doctor", "narrator"),
        (["I wash patient", "doctor sign chart"], "nurse,patient", "nurse"),
    ],
)
def test_the_protagonist(clauses, named, protagonist):
    script = induce([story(*clauses)] * 15, participants=named).script
    assert script.protagonist == protagonist


def test_third_person_stories_have_a_protagonist_and_no_names(restaurant):
    docs = [doc for doc in restaurant if not any(t.lower_ in ("i", "we", "my") for t in doc)]
    script = induce(docs).script
    assert script.protagonist == "protagonist"
    assert {"waiter", "menu", "food"} <= script.participants.keys()
    led = ["protagonist" in Labeler(script)(Analysis(doc)).labels().values() for doc in docs]
    assert sum(led) > 0.8 * len(docs)


@pytest.mark.parametrize("seed", range(12))
def test_any_words_give_a_valid_file(seed, tmp_path):
    rng = random.Random(seed)
    pieces = [*"a,:#[]{}\"'\\&*!|>%@`-?é漢🍕\x00\x85\u2028\ufeff\n_ ", "no", "null", "x" * 120]
    words = ["yes", "narrator", "o", "3d"]
    words += ["".join(rng.choices(pieces, k=3)) + "z" + rng.choice(pieces) for _ in range(8)]
    docs = [story(*(("I", f"verb{n}", word) for n, word in enumerate(words)))] * 3
    proposal = induce(docs, words[-1], words[:6] if seed % 2 else ())
    assert reloaded(str(proposal), tmp_path) == proposal.script
    assert list(srsly.yaml_loads(str(proposal))["participants"]) == [*proposal.script.participants]


def test_a_bundled_name_is_not_taken(vet):
    assert induce(vet[:5], "restaurant").script.name == "my_restaurant"


def test_a_large_corpus_gives_a_seeded_sample():
    kept, total = sample(iter(range(10_000)))
    assert (len(kept), total) == (MAX_STORIES, 10_000)
    assert kept == sorted(kept) == sample(range(10_000))[0]
    assert 4_000 < sum(kept) / len(kept) < 6_000


def step_with(script, entry):
    (name,) = (name for name, entries in script.steps.items() if entry in entries)
    return name


def test_steps_group_phrases_and_come_in_order(dining):
    script = dining.script
    assert step_with(script, "study") == step_with(script, "look at menu")
    order = [step_with(script, entry) for entry in ("study", "order", "eat", "pay")]
    assert [name for name in script.steps if name in order] == order
    assert (order[1], order[3]) in dining.supported
    listed = {entry for entries in script.steps.values() for entry in entries}
    assert listed.isdisjoint(["be", "say", "want", "feel", "get", *script.asides])


def test_boilerplate_and_names_in_reviews(md):
    towns = "Oslo Rome Lima Bern Riga Doha".split()
    texts = [
        f"Stay Confirmed | I flew to {town} with {name} on day {n}. "
        f"The airline delayed flight {n}{len(name)}."
        for n, town in enumerate(towns)
        for name in ("Nordic Wings", "NW")
    ]
    proposal = induce(md.pipe(texts))
    script = proposal.script
    assert proposal.boilerplate["Stay Confirmed |"] == len(texts)
    assert "Stay Confirmed |" in script.boilerplate and "confirm" not in str(script.steps)
    assert any({"Nordic Wings", "NW"} <= set(one.words) for one in script.participants.values())


@pytest.mark.parametrize(
    ("docs", "options", "message"),
    [
        ([], {}, "no story"),
        ([Doc(VOCAB, [])], {}, "no story"),
        (["I took the bus."], {}, "nlp.pipe"),
        ([Doc(VOCAB, ["Hello"])], {}, "dependency parse"),
        ([story("I board bus"), story("I eat soup")], {}, "No noun recurs"),
        ([], {"name": " "}, "name is empty"),
        ([], {"participants": ["O"]}, "empty slot"),
        ([], {"participants": ["waiter", "Waiters"]}, "one participant"),
    ],
)
def test_mistakes_are_explained(docs, options, message):
    with pytest.raises(ScriptsError, match=message):
        induce(docs, **options)


def test_stories_without_nouns(md):
    docs = [md("I laughed.")] * 3
    with pytest.raises(ScriptsError, match="No noun recurs"):
        induce(docs)
    assert list(induce(docs, participants=["bus"]).script.participants) == ["narrator", "bus"]
