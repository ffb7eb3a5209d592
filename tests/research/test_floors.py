"""The shipped resolver and labeler on a sample of InScript's test stories."""

from pathlib import Path

import pytest

from research.coreference.evaluate import resolved, score
from research.corpora.gold import DEFAULT_PATH, align, parse
from research.corpora.inscript import read_inscript
from research.labeler.evaluate import scores
from spacy_scripts.script_set import ScriptSet

INSCRIPT = Path(__file__).parents[2] / DEFAULT_PATH
pytestmark = pytest.mark.skipif(not INSCRIPT.exists(), reason=f"InScript is not at {DEFAULT_PATH}")


@pytest.fixture(scope="module")
def stories(md):
    sample = [story for story in read_inscript(INSCRIPT) if story.split == "test"][::4]
    return list(map(align, sample, parse(md, sample)))


@pytest.mark.parametrize(("method", "floor"), [("best", 0.75), ("fast", 0.65)])
def test_the_resolver(stories, method, floor):
    found = score(stories, [resolved(story, method=method) for story in stories])
    assert found["b_cubed_f"] > 0.9 and found["pronoun_accuracy"] > floor


@pytest.mark.parametrize(
    ("method", "participants", "steps"), [("best", 0.84, 0.68), ("fast", 0.83, 0.67)]
)
def test_participants_and_steps(stories, method, participants, steps):
    found = scores(ScriptSet.load("auto", method), stories)
    assert found["all tokens, without I/we"] > participants and found["steps"] > steps


def test_the_heuristic(stories):
    assert scores(ScriptSet.load("auto", "wordnet"), stories)["all tokens, without I/we"] > 0.775


def test_scripts(stories):
    scripts = ScriptSet.load("auto")
    right = [scripts.script_of(story.tree) == story.scenario for story in stories]
    assert sum(right) > 0.95 * len(right)
