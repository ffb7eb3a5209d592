import random

import numpy as np

from spacy_scripts.analysis.pairs import Pairs
from spacy_scripts.analysis.story_encoder import _without_cycles
from spacy_scripts.encoder.windows import PIECES_PER_WORD, cut


def test_windows_answer_for_each_word_once_and_fit_the_encoder():
    rng = random.Random(0)
    for _ in range(200):
        size, rate = rng.randint(1, 900), rng.choice([0, 0.01, 0.1, 1])
        sizes = rng.choices(
            range(1, PIECES_PER_WORD + 1), rng.choice([[9, 1, 0, 0], [0, 0, 0, 1]]), k=size
        )
        sentences = np.cumsum([rng.random() < rate for _ in sizes]).tolist()
        windows = cut(sizes, sentences)
        assert [word for _, start, end in windows for word in range(start, end)] == [*range(size)]
        assert all(first <= start and sum(sizes[first:end]) <= 510 for first, start, end in windows)
        assert all(first < start for first, start, _ in windows[1:])


def test_windows_break_between_sentences():
    windows = cut([1] * 600, [word // 20 for word in range(600)])
    assert len(windows) == 3 and all(word % 20 == 0 for window in windows for word in window)


def test_pairs_are_all_those_within_reach():
    rng = np.random.default_rng(0)
    for _ in range(100):
        lefts, rights = (np.flatnonzero(rng.random(60) < 0.3) for _ in range(2))
        found = zip(*Pairs.within(lefts, rights, 7, 2).words(), strict=True)
        assert list(found) == [(a, b) for a in lefts for b in rights if -7 <= b - a <= 2]


def test_any_heads_become_a_forest_by_cutting_only_cycles():
    rng = np.random.default_rng(0)
    for _ in range(200):
        given = rng.integers(12, size=12)
        heads = _without_cycles(given.copy(), rng.random(12))
        tops = heads
        for _ in range(12):
            tops = heads[tops]
        assert (heads[tops] == tops).all()
        for word in np.flatnonzero(heads != given):
            assert heads[word] == word == tops[given[word]]
