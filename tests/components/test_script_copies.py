"""A copy of a bundled script keeps the trained weights, and obeys its edits."""

import pickle

import pytest

from spacy_scripts.scripts.files import FOLDER

ORIGINAL = (FOLDER / "restaurant.yml").read_text(encoding="utf-8")
STORY = (
    "We were shown to a booth. I went for the bibimbap, and the waitress dropped it off quickly. "
    "The valet parked our car, and he smiled. We photographed the gazebo. We paid the bill."
)


@pytest.fixture(params=["best", "fast"])
def read(request, pipeline, tmp_path):
    """Reads the story by the bundled script, or by a copy of its file with some edits."""

    def run(*edits, bundled=False):
        text, path = ORIGINAL, tmp_path / "copy.yml"
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        path.write_text(text, encoding="utf-8")
        config = {"script": "restaurant" if bundled else str(path), "method": request.param}
        nlp = pipeline(("participant_labeler", config), "ple_extractor")
        path.unlink()
        labeler = nlp.get_pipe("participant_labeler")
        labeler.from_bytes(labeler.to_bytes())
        assert pickle.loads(pickle.dumps(labeler.script_set)).edited == labeler.script_set.edited
        doc = nlp(STORY)
        labels = {token.text: token._.participant for token in doc if token._.participant}
        return labels, {e.token.text: e.event_type for e in doc._.events if e.event_type}

    return run


def test_an_unchanged_copy_reads_as_the_bundled_script(read):
    assert read() == read(bundled=True) != read(("name: restaurant", "name: mine"))


def test_an_added_word_gets_its_label_and_the_weights_stay(read):
    labels, steps = read(bundled=True)
    assert labels.get("gazebo") != "table"
    assert read(("words: [seat]", "words: [seat, gazebo]")) == (labels | {"gazebo": "table"}, steps)


def test_an_added_participant_takes_its_pronouns(read):
    labels, _ = read(bundled=True)
    found, _ = read(("  cook:\n", "  valet:\n    words: [valet]\n  cook:\n"))
    assert found == labels | {"valet": "valet", "he": "valet"}


def test_a_renamed_participant_has_its_new_name(read):
    labels, _ = read(bundled=True)
    found, _ = read(("  bill:\n", "  check:\n"))
    assert found == labels | {"bill": "check"}


def test_added_phrases_and_asides_overrule_the_tagger(read):
    _, steps = read(bundled=True)
    assert steps.pop("paid") == "pay"
    edits = ("tip: [tip,", "tip: [photograph, tip,"), ("steps:", "asides: [pay bill]\nsteps:")
    assert read(*edits)[1] == steps | {"photographed": "tip"}


def test_a_step_that_the_copy_lacks_is_never_given(read):
    assert read(("  pay: [", "  settle: ["))[1]["paid"] == "settle"
