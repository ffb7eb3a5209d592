"""The frame scorer, on cases whose answers are worked out in the comments."""

import pytest
from spacy.lang.en import English
from spacy.tokens import Doc

from research.frames.scoring import PartialScorer, evaluate
from spacy_scripts.evaluation.frames import Scorer, precision_recall_f1, target_tally
from spacy_scripts.frames.base import Calibration
from spacy_scripts.frames.lexicon import Lexicon, Relation, RoleType
from spacy_scripts.frames.types import Annotated, Annotation, Role
from spacy_scripts.frames.views import sentences_of

CORE, OTHER = RoleType(True), RoleType(False)
LEXICON = Lexicon(
    roles={
        "Getting": {"Recipient": CORE, "Theme": CORE, "Time": OTHER},
        "Buying": {"Buyer": CORE, "Goods": CORE, "Time": OTHER},
        "Stealing": {"Thief": CORE, "Goods": CORE},
        "Selling": {"Seller": CORE},
    },
    units={"Getting": ["get.v"], "Buying": ["get.v", "buy.v"], "Stealing": [], "Selling": []},
    relations=[
        Relation("Inheritance", "Getting", "Buying", [("Recipient", "Buyer"), ("Theme", "Goods")]),
        Relation("Inheritance", "Getting", "Stealing", [("Recipient", "Thief")]),
        Relation("See_also", "Buying", "Selling"),
    ],
)
EXACT, PARTIAL = Scorer(LEXICON), PartialScorer(LEXICON)


def frame(name, target=(1,), **roles):
    return Annotation(target, name, tuple(Role(role, *span) for role, span in roles.items()))


GOLD = [frame("Buying", Buyer=(0, 1), Goods=(2, 4), Time=(4, 5))]


@pytest.mark.parametrize(
    ("answer", "exact", "partial", "answered"),
    [
        # The frame 1, two core roles 1 each, and Time 0.5.
        (GOLD[0], 3.5, 3.5, 3.5),
        # Goods is a token short.
        (frame("Buying", Buyer=(0, 1), Goods=(3, 4)), 2, 2, 3),
        # The right spans in the wrong roles.
        (frame("Buying", Goods=(0, 1), Buyer=(2, 4)), 1, 1, 3),
        # One relation away: 0.8 for the frame and for each mapped role. Time is not mapped.
        (frame("Getting", Recipient=(0, 1), Theme=(2, 4), Time=(4, 5)), 0, 2.4, 3.5),
        # Two away: 0.64 for the frame and for Thief. Goods has the same name, but no mapping.
        (frame("Stealing", Thief=(0, 1), Goods=(2, 4)), 0, 1.28, 3),
        # See_also does not count as a relation.
        (frame("Selling", Seller=(0, 1)), 0, 0, 2),
        # Another target.
        (frame("Buying", (1, 5), Buyer=(0, 1)), 0, 0, 2),
    ],
)
def test_structures(answer, exact, partial, answered):
    assert EXACT.structures([answer], GOLD) == pytest.approx((exact, answered, 3.5))
    assert PARTIAL.structures([answer], GOLD) == pytest.approx((partial, answered, 3.5))


def test_roles_leave_out_the_frame():
    assert EXACT.roles([frame("Buying", Time=(4, 5))], GOLD) == (0.5, 0.5, 2.5)


def test_gold_is_credited_once():
    assert EXACT.frames(GOLD * 2, GOLD) == (1, 2, 1)


def test_a_target_with_two_gold_frames_takes_the_right_one():
    assert EXACT.frames(GOLD, [frame("Selling"), *GOLD]) == (1, 1, 2)


def test_each_piece_of_a_split_role_counts():
    gold = Annotation((1,), "Buying", (Role("Goods", 0, 1), Role("Goods", 2, 3)))
    assert EXACT.roles([frame("Buying", Goods=(2, 3))], [gold]) == (1, 1, 2)


def test_targets_ignore_frames():
    assert target_tally([frame("Selling"), frame("Buying", (3,))], GOLD) == (1, 2, 1)


def test_micro_average():
    # 3 earned, of 4 answered and 8 wanted.
    assert precision_recall_f1([(1, 1, 2), (2, 3, 6)]) == {"p": 0.75, "r": 0.375, "f": 0.5}
    assert precision_recall_f1([]) == {"p": None, "r": None, "f": None}


class AlwaysBuying:
    """Takes the second word for Buying, and offers the first as its Buyer."""

    lexicon, calibration = LEXICON, Calibration()

    def prepare(self, sentences):
        self.parser, self.sentences = self, sentences
        return self

    def targets(self):
        return [[(1,)] for _ in self.sentences]

    def frames(self, targets):
        return [[Annotation(target, "Buying") for target in some] for some in targets]

    def roles(self, frames):
        assert not any(found.roles or found.unit for some in frames for found in some)
        return [[[Role("Buyer", 0, 1, 1.0)] for _ in some] for some in frames]


def test_each_stage_is_given_the_gold_of_the_stage_before():
    doc = Doc(English().vocab, ["we", "buy", "and", "get", "or", "nick"])
    gold = [
        frame("Buying", Buyer=(0, 1))._replace(unit="buy.v"),
        frame("Getting", (3,), Recipient=(0, 1)),
        frame("Stealing", (5,)),
    ]
    scores = {
        k: v["f"]
        for k, v in evaluate(AlwaysBuying(), [Annotated(sentences_of(doc)[0], gold)]).items()
    }
    assert scores == pytest.approx(
        {
            "targets": 2 * 1 / (1 + 3),
            "frames": 1 / 3,
            "frames_partial": (1 + 0.8 + 0.64) / 3,
            "frames_seen": 1 / 2,
            "frames_ambiguous": 0,
            "frames_unseen": 0,
            "roles": 2 * 1 / (3 + 2),
            "targets_and_frames": 2 * 1 / (1 + 3),
            "targets_and_frames_partial": 2 * 1 / (1 + 3),
            "end_to_end": 2 * 2 / (2 + 5),
            "end_to_end_partial": 2 * 2 / (2 + 5),
        }
    )
