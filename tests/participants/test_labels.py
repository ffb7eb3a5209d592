import numpy as np
import pytest
from parses import annotate, parse

from research.coreference.b_cubed import b_cubed
from spacy_scripts.evaluation.labels import micro_f1
from spacy_scripts.linear import total_loss
from spacy_scripts.participants.hypernyms import THRESHOLD, Hypernyms
from spacy_scripts.participants.learned.classifier import Classifier, Example, Inputs, log_softmax
from spacy_scripts.scripts import load_script
from spacy_scripts.steps.tagger import forward_backward

RESTAURANT = Hypernyms(load_script("restaurant"))


@pytest.mark.parametrize(
    ("term", "label"),
    [
        ("waitress", "waiter"),
        ("merlot", "drink"),  # nearer to beverage than to food
        ("salmon", "food"),  # not its first sense
        ("hot_dog", "food"),
        ("dog", None),  # a frankfurter only rarely
        ("green_tea", "drink"),  # WordNet knows only the leaves
        ("lettuce", "food"),  # first of all slang for money
        ("silence", None),
        ("naan", "food"),  # listed
    ],
)
def test_max_hypernym(term, label):
    matches = [match for match in RESTAURANT.matches(term, "") if match.score >= THRESHOLD]
    assert (matches[0].label if matches else None) == label


def labels(spec, **options):
    doc = annotate(parse(spec), **options)
    return {token.text: token._.participant for token in doc if token._.participant}


@pytest.mark.parametrize("method", ["wordnet", "best"])
@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("Bill/NNP/nsubj/1 paid/VBD/ROOT/1 bill/NN/dobj/1", {"Bill": "customer", "bill": "bill"}),
        ("waiter/NN/nsubj/1 came/VBD/ROOT/1", {"waiter": "waiter"}),
        (
            "Mia/NNP/nsubj/3 and/CC/cc/0 Tom/NNP/conj/0 sat/VBD/ROOT/3 They/PRP/nsubj/5 "
            "ordered=order/VBD/ROOT/5",
            {"Mia": "customer", "Tom": "customer", "They": "customer"},
        ),
    ],
    ids=["a name is no noun", "staff are no main character", "a party"],
)
def test_viewpoint(spec, expected, method):
    assert labels(spec, method=method) == expected


def test_names_with_titles_and_names_of_places():
    found = labels(
        "Chef/NNP/compound/1 Marco/NNP/nsubj/2 works/VBZ/ROOT/2 at/IN/prep/2 Red/NNP/compound/5 "
        "Lobster/NNP/pobj/3"
    )
    assert found == {"Marco": "cook"}


def test_a_token_says_why_it_has_its_label():
    doc = annotate(parse("I/PRP/nsubj/1 saw/VBD/ROOT/1 waitress/NN/dobj/1"))
    assert doc[2]._.participant_reason == (
        *("waiter", pytest.approx(0.95), "waitress"),
        *("waitress.n.01", "waiter.n.01", "hypernym"),
    )
    assert doc[0]._.participant_reason.rule == "narrator"
    assert doc[1]._.participant_reason is None


@pytest.mark.parametrize("method", ["wordnet", "best"])
def test_a_script_file_is_obeyed(tmp_path, method):
    path = tmp_path / "office.yml"
    path.write_text(
        "name: office\nprotagonist: clerk\nparticipants:\n  clerk: {words: [clerk]}\n"
        "  hours: {words: [time]}\n  tool: {words: [Flux Capacitors]}\n"
        "steps: {fix: [mend tool], use: [mend]}"
    )
    spec = (
        "I/PRP/nsubj/1 mended=mend/VBD/ROOT/1 flux/NN/compound/3 capacitor/NN/dobj/1 in/IN/prep/1 "
        "time/NN/pobj/4"
    )
    found = labels(spec, script=str(path), method=method)
    assert found == {"I": "clerk", "capacitor": "tool", "time": "hours"}
    assert annotate(parse(spec), str(path), method)._.ples[0].event_type == "fix"


def test_a_small_script_labels_nothing_that_it_does_not_describe(tmp_path):
    path = tmp_path / "yeti.yml"
    path.write_text("name: yeti\nparticipants: {yeti: {words: [yeti]}}")
    spec = (
        "I/PRP/nsubj/1 told=tell/VBD/ROOT/1 waiters=waiter/NNS/dobj/1 She/PRP/nsubj/4 "
        "fed=feed/VBD/ROOT/4 yetis=yeti/NNS/dative/4 soup/NN/dobj/4"
    )
    assert labels(spec, script=str(path), method="best") == {"yetis": "yeti"}


def test_the_classifier_trains_on_the_scores_that_it_predicts_with():
    rng = np.random.default_rng(0)
    inputs = Inputs([["a", "b"], ["b"]], [(0, 1, "c"), (1, 2, "c")], rng.random((2, 2)))
    example, columns = Example(inputs, [1, 0], rng.random((2, 3))), [0, 1, -1]
    model = Classifier.blank(["x", "y"], [[example]], 1)
    model.weights = rng.normal(size=len(model.weights))
    sparse, _, pairs = model.split(model.weights)
    sparse[0] = pairs[0] = 0

    def loss():
        return -log_softmax(model.scores(inputs, columns) + example.offsets)[[0, 1], [1, 0]].sum()

    value, gradient = total_loss([model.choices([example], columns)], model.weights)
    before, slopes = loss(), []
    for index in range(len(model.weights)):
        model.weights[index] += 1e-6
        slopes.append((loss() - before) / 1e-6)
        model.weights[index] -= 1e-6
    assert value == pytest.approx(before) and gradient == pytest.approx(slopes, abs=1e-4)


def test_rounding_keeps_many_small_dense_weights():
    rng = np.random.default_rng(0)
    dense = rng.normal(size=(1500, 384)).astype(np.float32)
    gold = (dense.sum(axis=1) > 0).astype(int).tolist()
    example = Example(Inputs([["bias"]] * len(gold), [], dense), gold, np.zeros((len(gold), 2)))
    model = Classifier.blank(["no", "yes"], [[example]], 1)
    model.fit([model.choices([example])], l2=10_000, iterations=20)
    assert abs(model.split(model.weights)[1]).max() < 1 / 64
    assert np.mean(model.scores(example.inputs).argmax(axis=1) == gold) > 0.85


def test_forward_backward_equals_the_sum_over_all_sequences():
    rng = np.random.default_rng(0)
    own, lift = rng.random((4, 3)), rng.random((3, 3)) * [0, 1, 1]
    expected = np.zeros_like(own)
    for sequence in np.ndindex(3, 3, 3, 3):
        steps = [0, *filter(None, sequence)]
        expected[range(4), sequence] += (
            own[range(4), sequence].prod() * lift[steps[:-1], steps[1:]].prod()
        )
    odds = forward_backward(own, lift)
    assert odds / odds.sum(1, keepdims=True) == pytest.approx(
        expected / expected.sum(1, keepdims=True)
    )


def test_scores_on_cases_worked_out_on_paper():
    assert micro_f1({1: "a", 2: "b", 3: "a"}, {1: "a", 2: "a", 3: None}) == pytest.approx(
        (1 / 3, 1 / 2, 0.4)
    )
    assert b_cubed([[1, 2], [3, 4, 9]], [[1, 2, 3], [4], [5]])[:2] == pytest.approx((0.8, 11 / 15))
    assert micro_f1({1: None}, {}) is b_cubed([[1]], []) is None
