import pytest

from spacy_scripts.analysis import Tree
from spacy_scripts.jobs.unscripted import Flagged, without_flags
from spacy_scripts.script_set import ScriptSet

REVIEWS = {
    "The crew were surly, my seat was broken and the airline left our bags in Oslo.": "flight",
    "Superb ramen and gyoza. A small menu, but our waitress knew it well.": "restaurant",
    "A roofer slipped from the scaffold and broke his hip. His foreman called for help.": None,
    "The printer jams on every second page, and its driver will not install.": None,
}


@pytest.mark.parametrize(("text", "script"), REVIEWS.items())
def test_a_review_gets_its_script(md, text, script):
    assert ScriptSet.load("auto", "fast").script_of(Tree(md(text))) == script


def test_a_script_that_is_not_listed_is_not_replaced_by_one_that_is(md):
    flight = Tree(md(next(iter(REVIEWS))))
    assert ScriptSet.load(["bus", "train"], "fast").script_of(flight) is None


def test_the_stories_with_no_script_are_counted(pipeline):
    nlp = pipeline(("participant_labeler", {"method": "wordnet"}))
    results = map(Flagged(lambda doc: doc.text.encode()), nlp.pipe(REVIEWS))
    with pytest.warns(UserWarning, match="2 of 4 stories fit none"):
        assert [result.decode() for result in without_flags(results)] == list(REVIEWS)
