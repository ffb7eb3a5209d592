import pytest
import spacy
from spacy.tokens import Doc

from research.coreference.evaluate import narrator_and_lemma, pronoun_outcomes, score
from research.corpora.gold import GoldStory

WORDS = "I soup it spoon it me soup they".split()
GOLD = [[0, 5], [1, 2, 4, 6], [3], [7]]


@pytest.fixture
def story():
    pos = ["NOUN" if word in ("soup", "spoon") else "PRON" for word in WORDS]
    doc = Doc(spacy.blank("en").vocab, WORDS, pos=pos, lemmas=WORDS)
    return GoldStory("s", "cake", "dev", doc, dict.fromkeys(range(len(doc))), {}, GOLD)


@pytest.mark.parametrize(
    ("clusters", "outcomes"),
    [
        (GOLD, [True, True]),
        ([[1, 2], [3, 4]], [True, False]),
        ([[2, 4, 6]], [False, False]),  # Linked, but to no earlier noun.
        ([[1, 2, 3, 4]], [True, False]),  # One cluster for everything does not pay.
        ([], [False, False]),
    ],
)
def test_pronoun_outcomes(story, clusters, outcomes):
    assert list(pronoun_outcomes(story, clusters)) == outcomes


def test_baseline_scores(story):
    clusters = narrator_and_lemma(story)
    assert clusters == [[0, 5], [1, 6], [3]]
    scores = score([story], [clusters])
    assert scores["b_cubed_p"] == 1
    assert scores["b_cubed_r"] == pytest.approx((2 + 0.5 + 0.25 + 0.25 + 0.5 + 1 + 1) / 8)
    recall = (0.5 + 0.25 + 0.25 + 0.5 + 1 + 1) / 6
    assert scores["b_cubed_f_without_narrator"] == pytest.approx(2 * recall / (1 + recall))
    assert (scores["pronoun_accuracy"], scores["pronouns"]) == (0, 2)
