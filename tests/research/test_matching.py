import random
from itertools import permutations

import pytest

from research.induction.matching import match_labels, renamed
from spacy_scripts.evaluation.labels import micro_f1


def matched_f1(predicted, gold):
    return micro_f1(renamed(predicted, match_labels(predicted, gold)), gold)


def labels(text):
    return {item: None if label == "-" else label for item, label in enumerate(text)}


def test_names_do_not_matter():
    assert matched_f1(labels("xxy-"), labels("aab-")).f1 == 1


def test_a_gold_label_has_one_partner():
    assert matched_f1(labels("xxy"), labels("aaa")).f1 == pytest.approx(2 / 3)


def test_an_unmatched_label_earns_nothing_by_its_name():
    assert matched_f1(labels("xxa"), labels("aaa")).f1 == pytest.approx(2 / 3)


def test_labels_on_other_items_cost_precision_and_missed_items_recall():
    assert matched_f1(labels("xx-x"), labels("aaa"))[:2] == pytest.approx((2 / 3, 2 / 3))
    assert matched_f1(labels("--"), labels("a-")).f1 == 0
    assert matched_f1({}, {}) is None


@pytest.mark.parametrize("seed", range(20))
def test_no_other_matching_is_better(seed):
    rng = random.Random(seed)
    predicted, gold = labels(rng.choices("wxyz-", k=25)), labels(rng.choices("abcd-", k=25))
    every = (dict(zip("wxyz", order, strict=True)) for order in permutations("abcd"))
    best = max(micro_f1(renamed(predicted, names), gold).f1 for names in every)
    assert matched_f1(predicted, gold).f1 == pytest.approx(best)
