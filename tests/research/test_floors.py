"""The shipped resolver and labeler on a sample of InScript's test stories."""

from pathlib import Path

import pytest

from research.coreference.evaluate import resolved, score
from research.corpora.gold import DEFAULT_PATH, align, parse
from research.corpora.inscript import read_inscript
from research.labeler.evaluate import event_scores, find_steps, participant_scores
from spacy_scripts.script_set import ScriptSet

INSCRIPT = Path(__file__).parents[2] / DEFAULT_PATH
pytestmark = pytest.mark.skipif(not INSCRIPT.exists(), reason=f"InScript is not at {DEFAULT_PATH}")


@pytest.fixture(scope="module")
def stories(md):
    sample = [story for story in read_inscript(INSCRIPT) if story.split == "test"][::4]
    return list(map(align, sample, parse(md, sample)))


def test_the_resolver(stories):
    scores = score(stories, [resolved(story) for story in stories])
    assert scores["b_cubed_f"] > 0.9 and scores["pronoun_accuracy"] > 0.65


@pytest.mark.parametrize(("method", "floor"), [("best", 0.83), ("wordnet", 0.775)])
def test_participants(stories, method, floor):
    scripts = ScriptSet.load("auto", method)
    scores = participant_scores(stories, lambda s: scripts.labeler(s.scenario)(s.analysis).labels())
    assert scores["all tokens, without I/we"] > floor


def test_scripts_and_steps(stories):
    scripts = ScriptSet.load("auto")
    assert [scripts.script_of(story.tree) for story in stories] == [s.scenario for s in stories]
    assert event_scores(stories, lambda story: find_steps(scripts, story))["steps"] > 0.67
