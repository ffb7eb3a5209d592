import pytest
from parses import annotate, parse

from spacy_scripts.participants.learned.vectors import bag_vectors, directions


def cosine(first, second):
    left, right = directions(bag_vectors([[first], [second]]))
    return left @ right


def test_everyday_words_have_vectors():
    words = "water worker table bring pay ticket driver coffee ladder refund".split()
    assert bag_vectors([[word] for word in words]).any(axis=1).all()


def test_only_related_words_are_near():
    assert cosine("wine", "beer") > 0.7
    assert abs(cosine("dog", "idea")) < 0.2
    assert cosine("wine", "xqzzy") == 0


@pytest.mark.parametrize(("noun", "label"), [("tar", None), ("welder", "worker")])
def test_a_far_fetched_sense_gives_no_label(tmp_path, noun, label):
    script = tmp_path / "site.yml"
    script.write_text("name: site\nparticipants:\n  worker: {synsets: [worker.n.01]}\n")
    doc = parse(f"the/DT/det/1 {noun}/NN/nsubj/2 fell=fall/VBD/ROOT/2")
    assert annotate(doc, str(script), "fast")[1]._.participant == label
