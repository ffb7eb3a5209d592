"""The shipped predictors keep their accuracy on InScript's test stories."""

from pathlib import Path

import pytest

from research.corpora.inscript import read_inscript
from spacy_scripts.evaluation.cloze import rank_cases, summarise
from spacy_scripts.evaluation.cloze_cases import cases_of
from spacy_scripts.events import chain_of
from spacy_scripts.prediction import methods

INSCRIPT = Path(__file__).parents[3] / "shared" / "inscript"


@pytest.mark.skipif(not INSCRIPT.is_dir(), reason="InScript is not at ../shared/inscript")
def test_cloze_on_the_bus_stories(pipeline):
    nlp = pipeline(("participant_labeler", {"script": "bus"}), "ple_extractor")
    stories = [
        story for story in read_inscript(INSCRIPT / "corpus" / "bus") if story.split == "test"
    ]
    cases = [cases_of(chain_of(nlp(" ".join(story.words)))) for story in stories]
    neural, bigram = (
        summarise(rank_cases(methods.shipped("bus", method), cases))
        for method in ("neural", "ple_bigram")
    )
    # Measured on 486 cases: R@1 0.187 and R@10 0.531, against the bigram's 0.093 and 0.422.
    assert neural["cases"] > 400
    assert neural["r@1"] > max(0.16, bigram["r@1"] + 0.05)
    assert neural["r@10"] > max(0.50, bigram["r@10"] + 0.05)
