import pickle
import random

import pytest

from spacy_scripts import ScriptsError
from spacy_scripts.chains import encode
from spacy_scripts.evaluation.cloze import narrative_cloze
from spacy_scripts.events import chain_of
from spacy_scripts.report import analyse, digest, render_report
from spacy_scripts.report.digests import Digest
from spacy_scripts.report.paths import commonest_paths

STEPS = {"start": ["push"], "choose": ["weigh"], "pay": ["pay"], "complain": ["complain"]}


@pytest.fixture(scope="module")
def shop(teller):
    """Makes the digest of a story, in which a clause may have a status: "pay bill:failed"."""
    tell, made = teller(steps=STEPS), {}

    def story(*clauses, id=None, **columns):
        texts, statuses = zip(*(f"{c}:happened".split(":")[:2] for c in clauses), strict=True)
        if texts not in made:
            made[texts] = Digest.read(digest(tell(*texts)))
        chain = made[texts].chain
        events = (e._replace(status=s) for e, s in zip(chain.events, statuses, strict=True))
        chain = chain._replace(events=tuple(events))
        return encode(made[texts]._replace(chain=chain, id=id, columns=columns))

    return story


@pytest.fixture(scope="module")
def trips(shop):
    good = shop("push cart", "weigh apple", "pay bill", mood="good")
    fair = shop("push cart", "weigh apple", "pay bill", mood="bad")
    bad = shop("push cart", "drop pear", "pay bill:failed", mood="bad")
    return [good] * 20 + [fair] * 10 + [bad] * 10


def test_a_digest_keeps_the_chain(tell):
    doc = tell("push cart", "drop stone", id=7)
    assert Digest.read(digest(doc)).chain == chain_of(doc, "7")


def test_each_story_counts_once_for_a_step(shop):
    courses = [
        ("pay bill", "pay bill"),
        ("pay bill:failed", "pay bill"),
        ("pay bill:negated", "pay bill:wanted"),
        ("pay bill:wanted",),
        ("pay bill:hypothetical", "pay bill:future"),
        ("drop stone",),
    ]
    found = analyse(shop(*course, id=n) for n, course in enumerate(courses))
    [pay] = found.steps
    assert pay == ("shop", "pay", 2 / 6, 2, 1, 1, 2, "pay")
    assert found.evidence(pay, "failed") == [{"id": 2, "sentence": "I pay the bill ."}]
    assert [row["id"] for row in found.evidence(pay, "missing")] == [4, 5]
    assert {row.participant: row.stories for row in found.participants} == {"buyer": 3, "bill": 2}


def test_participants_are_described_by_what_happened_and_what_did_not(trips):
    told = {row[1:4]: row.stories for row in analyse(trips).descriptions}
    assert told["buyer", "does", "pay"] == told["bill", "undergoes", "pay"] == 30
    assert told["buyer", "does not", "pay"] == 10


def test_groups_differ_in_steps_events_and_failures(trips):
    found = analyse(trips, by="mood")
    rows = {(row.item, row.kind): row for row in found.differences}
    assert rows["drop goods", "event"][2:8] == ("bad", 10, 20, 0, 20, 0.5)
    assert rows["pay (failed)", "failed step"].group == rows["not pay", "failure"].group == "bad"
    assert rows["choose", "step"][2:8] == ("good", 20, 20, 10, 20, 0.5)
    assert not [row for row in found.differences if "push" in row.item]
    assert all(0 < row.low < row.difference < row.high for row in found.differences)


def test_a_precursor_must_come_first(shop):
    spoiled = shop("push cart", "drop pear", "weigh pear", "complain bill", "kick cart")
    usual = shop("push cart", "weigh apple", "weigh pear", "weigh pear", "pay bill")
    rows = analyse([spoiled] * 10 + [usual] * 20).precursors
    before = {row.item for row in rows if row.outcome == "complain"}
    assert "drop goods" in before and not before & {"kick", "kick cart", "push"}


def test_a_path_may_skip_steps_and_grows_while_most_stories_follow_it():
    stories = [(0, 1, 2, 3)] * 6 + [(0, 4, 1, 2, 3)] * 2 + [(5, 6)] * 3 + [(7, 8)]
    assert commonest_paths(stories) == [(0, 1, 2, 3), (5, 6)]


def test_a_story_that_breaks_off_is_marked(shop):
    whole = shop("push cart", "weigh apple", "pay bill")
    rows = analyse([*[whole] * 20, shop("push cart", "weigh apple", "weigh pear")]).stories
    assert [row.breaks_off_after for row in rows] == [None] * 20 + ["choose"]


def test_boilerplate_is_no_event_but_is_named_and_compared(shop):
    stock = "ring very long and loud brass bell"
    nouns = "cat dog hat pen cup box bag jar fig egg pot map key rug bun ham".split()
    clauses = [[f"{verb} {noun}" for verb in ("see", "weigh", "lift", "drop")] for noun in nouns]
    stories = [shop(*own, stock, own[0], mood="bad") for own in clauses]
    stories += [shop(*own, *own[1:], mood="good") for own in clauses]
    page = render_report(stories, by="mood")
    assert not [row for row in page.descriptions if row.word == "ring"]
    assert "Set aside as boilerplate" in page
    assert [row.stories for row in page.differences if row.kind == "stock phrase"] == [16]


def test_each_script_has_its_part_and_a_blank_story_counts_nowhere(trips, teller, tell):
    others = digest(teller(name="market")("weigh apple")), digest(tell(id="blank"))
    page = render_report([*others, *trips])
    assert "shop (40): What usually" in page and "market (1): What usually" in page
    assert "no text: 1 story (blank)" in page and len(page.stories) == 41


def test_the_report_is_its_html_and_its_tables(trips):
    page = pickle.loads(pickle.dumps(render_report(trips, by="mood")))
    assert isinstance(page, str) and page.startswith("<!doctype html>")
    assert page.steps.to_pandas().set_index("step").loc["pay", "failed"] == 10
    assert "<iframe" in page._repr_html_() and "<td>not pay</td>" in page.failures._repr_html_()
    assert "item" in render_report(trips).differences.to_pandas().columns


def test_the_cloze_runs_on_request_and_scores_as_evaluate_does(shop):
    rng = random.Random(0)
    middles = ([f"weigh {rng.choice(['apple', 'pear'])}" for _ in range(5)] for _ in range(12))
    stories = [shop("push cart", *middle, "pay bill") for middle in middles]
    methods = ["ple_bigram", "multi_argument", "pair_bigram", "participant_unigram", "unigram"]
    page = render_report(stories, method="ple_bigram")
    chains = [Digest.read(story).chain for story in stories]
    assert page.findings.parts[0].cloze == narrative_cloze(chains, methods)
    assert "R@10" in page and "R@10" not in render_report(stories)


def test_mistakes_are_named(tell, trips):
    with pytest.raises(ScriptsError, match="spacy-scripts check"):
        render_report([digest(tell())])
    with pytest.raises(ScriptsError, match=r"map\(digest, docs\)"):
        render_report([tell("pay bill")])
    with pytest.raises(ScriptsError, match="Did you mean 'neural'"):
        render_report(trips, method="nueral")


def test_an_incident_outranks_a_typo_and_what_did_not_happen(pipeline):
    nlp = pipeline(("participant_labeler", {"script": "restaurant"}), "ple_extractor")
    middles = [
        "The waitress brought us some bread.",
        "The pasta was delishus and the waitr was freindly.",
        "If a robber had stabbed the cook, the police would have come.",
        "A robber stabbed the cook, and the police came.",
        *(f"We shared the {dish} and drank some water." for dish in ("soup", "fish", "cake")),
    ]
    texts = (f"We ordered dinner. {middle} We paid the bill." for middle in middles)
    rows = analyse(map(digest, nlp.pipe(texts))).stories
    assert (rows[3].unusual_rank, rows[3].sentence) == (1, middles[3])
    assert "robber" not in rows[2].sentence
