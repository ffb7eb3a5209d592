import random
from itertools import product

from spacy_scripts.frames.decoding import beam_search
from spacy_scripts.frames.types import Role


def overlaps(roles):
    tokens = [i for role in roles for i in range(role.start, role.end)]
    return len(tokens) > len(set(tokens))


def test_the_best_span_gives_way_to_a_better_pair():
    roles = [Role("A", 0, 4, 3), Role("A", 0, 2, 2), Role("B", 2, 4, 2), Role("C", 5, 6, -1)]
    assert beam_search(roles) == (roles[1], roles[2])


def test_it_agrees_with_trying_every_choice():
    dice = random.Random(0)
    for _ in range(200):
        options = [
            [
                Role(name, start := dice.randrange(70, 78), start + dice.randint(1, 3), score)
                for score in (dice.uniform(-1, 3) for _ in range(dice.randrange(4)))
            ]
            for name in "ABC"
        ]
        choices = ([*filter(None, some)] for some in product(*([None, *x] for x in options)))
        best = max((x for x in choices if not overlaps(x)), key=lambda x: sum(r.score for r in x))
        assert set(beam_search(role for some in options for role in some)) == set(best)
