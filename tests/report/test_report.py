import random
import re
from functools import partial

import numpy as np
import pytest
import srsly

from spacy_scripts import ScriptsError
from spacy_scripts.evaluation.cloze import narrative_cloze
from spacy_scripts.evaluation.cross_validation import CrossValidation
from spacy_scripts.events import chain_of
from spacy_scripts.prediction.ple_bigram import PLEBigram
from spacy_scripts.report import digest, findings, render_report, scoring
from spacy_scripts.report.digests import Digest
from spacy_scripts.report.unusual import Departure, most_unusual_first
from spacy_scripts.steps.usual import Step

report = partial(render_report, method="ple_bigram")


@pytest.fixture(scope="module")
def trips(tell):
    """Thirty different shopping trips that all begin and end alike."""
    rng = random.Random(0)
    middles = set()
    while len(middles) < 30:
        middles.add(tuple(f"weigh {rng.choice(['apple', 'pear'])}" for _ in range(5)))
    return [
        digest(tell("push cart", *middle, "pay bill", id=f"trip{n}"))
        for n, middle in enumerate(sorted(middles))
    ]


def unusual(html):
    """The markup of each unusual story, by name."""
    return {re.search("<strong>(.*?)<", part)[1]: part for part in html.split("<details")[1:]}


def test_a_digest_keeps_the_chain(tell):
    doc = tell("push cart", "drop stone", id=7)
    assert Digest.read(digest(doc)).chain == chain_of(doc, "7")


def test_steps_come_in_order_and_participants_with_their_words(trips, tell):
    html = report([*trips, *[digest(tell("push cart", "weigh apple"))] * 10])
    steps = re.findall(r'<strong>(\w+)</strong><span class="share">(\d+)%', html)
    assert steps == [("push", "100"), ("weigh", "100"), ("pay", "75")]
    assert "weigh → pay: 30 stories" in html
    assert "cart&nbsp;<small>40</small>" in html


def test_the_story_that_departs_comes_first_with_what_is_odd_and_missing(trips, tell):
    theft = tell("push cart", "weigh apple", "steal pear", "weigh apple", id="theft")
    name, html = next(iter(unusual(report([*trips, digest(theft)])).items()))
    assert name == "theft"
    assert re.findall(r'<b class="odd">(\w+)', html) == ["steal"]
    assert re.findall(r'class="step"[^>]*>(\w+)', html) == ["pay"]
    assert re.findall(r'title="Mentioned[^>]*>(\w+)', html) == ["bill"]


def test_copies_of_a_story_do_not_make_it_look_usual(trips, tell):
    copies = [digest(tell("push cart", "steal pear", "pay bill", id=n)) for n in range(6)]
    found = unusual(report([*trips, *copies]))
    assert '<b class="odd">steal' in found["0"] and "1" not in found


@pytest.mark.parametrize("sample", [1000, 20])
def test_nor_do_near_copies(trips, tell, monkeypatch, sample):
    monkeypatch.setattr(findings, "SAMPLE", sample)
    theft = "push cart", "grab pear", "hide pear", "steal apple", "kick cart", "tear bill"
    copies = [digest(tell(*theft, *["pay bill"] * n, id=f"theft{n}")) for n in range(5)]
    found = unusual(report([*trips, *copies]))
    assert all('<b class="odd">' in found[f"theft{n}"] for n in range(5))


@pytest.mark.parametrize("sample", [1000, 12])
def test_each_story_is_scored_once_by_a_model_that_never_saw_it(trips, monkeypatch, sample):
    train, surprisal, trained, scored = PLEBigram.train, PLEBigram.surprisal, [], []

    def spy_train(chains):
        model = train(chains := list(chains))
        model.seen = {chain.id for chain in chains}
        trained.append(model)
        return model

    def spy_surprisal(model, chains):
        scored.extend((chain.id, chain.id in model.seen) for chain in chains)
        return surprisal(model, chains)

    monkeypatch.setattr(PLEBigram, "train", spy_train)
    monkeypatch.setattr(PLEBigram, "surprisal", spy_surprisal)
    monkeypatch.setattr(findings, "SAMPLE", sample)
    report(trips)
    assert sorted(scored) == sorted((f"trip{n}", False) for n in range(30))
    assert len(trained) == 5 and all(len(model.seen) < sample for model in trained)


def test_the_cloze_scores_are_those_of_evaluate(trips):
    chains = [Digest.read(trip).chain for trip in trips]
    scores = scoring.held_out_scores(chains, CrossValidation(chains), "ple_bigram", None)
    assert scores.cloze == narrative_cloze(
        chains, ["ple_bigram", "multi_argument", "pair_bigram", "participant_unigram", "unigram"]
    )


def test_what_a_short_story_lacks_counts_for_less():
    lacks = Departure(np.array([5.0]), [Step("pay", 9, 0.9, 1, "")], {"bill": 0.9}, 500)
    whole = lacks._replace(steps=[], participants={})
    assert most_unusual_first([whole, lacks._replace(length=20), lacks]) == [2, 1, 0]


def test_the_page_stays_small_with_many_stories_and_a_huge_one(trips, tell):
    long = tell("weigh " + "x" * 50_000, *["weigh apple"] * 300, "steal cart", id="long")
    html = report([*trips * 50, digest(long), *[digest(tell())] * 500])
    assert len(html) < 80_000
    assert '<b class="odd">steal' in unusual(html)["long"]
    assert "sentences not shown" in html and "500 stories (story 1502, " in html


def test_each_script_has_its_part_and_a_few_stories_go_unscored(trips, teller):
    html = report([digest(teller(name="market")("weigh apple")), *trips])
    assert re.findall("<h2>(.*?)<", html) == ["shop", "market"]
    assert html.count("The most unusual stories") == html.count("It takes five different") == 1


def test_mistakes_are_named(tell, trips):
    with pytest.raises(ScriptsError, match="spacy-scripts check"):
        report([digest(tell())])
    with pytest.raises(ScriptsError, match=r"map\(digest, docs\)"):
        report([tell("pay bill")])
    with pytest.raises(ScriptsError, match="Did you mean 'neural'"):
        render_report(trips, method="nueral")


def test_the_restaurant_stories_found_unusual_really_are(pipeline, pytestconfig):
    nlp = pipeline(("participant_labeler", {"script": "restaurant"}), "ple_extractor")
    rows = list(srsly.read_jsonl(pytestconfig.rootpath / "assets" / "restaurant.jsonl"))[:50]
    found = unusual(render_report(map(digest, nlp.pipe(row["text"] for row in rows))))
    never_served, fire_alarm, closed = "story 8", "story 39", "story 48"
    assert {never_served, fire_alarm, closed} <= set(found)
