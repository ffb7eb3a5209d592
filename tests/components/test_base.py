import gc
import pickle
import weakref

import pytest
import spacy
from spacy.language import Language
from spacy.util import ignore_error

from spacy_scripts import ScriptsError
from spacy_scripts.analysis import Analysis
from spacy_scripts.components.base import SavedComponent


class Reader(SavedComponent):
    batched = reads_analysis = True
    file_name = "note"
    note = b""

    def annotate(self, docs):
        for doc in docs:
            if doc.text == "bad":
                raise ScriptsError("A bad Doc.")
            doc.user_data[self.name] = Analysis.of(doc)

    def to_bytes(self, *, exclude=()):
        return self.note

    def from_bytes(self, data, *, exclude=(), source="The data"):
        self.note = data
        return self


Language.factory("analysis_reader", func=lambda nlp, name: Reader(nlp, name))


@pytest.fixture
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("analysis_reader", "first")
    nlp.add_pipe("analysis_reader", "second")
    return nlp


def test_only_the_failing_doc_of_a_batch_goes_to_the_error_handler(nlp):
    with pytest.raises(ScriptsError, match="bad Doc"):
        list(nlp.pipe(["one", "bad"]))
    nlp.set_error_handler(ignore_error)
    assert [doc.text for doc in nlp.pipe(["one", "bad", "two"])] == ["one", "two"]


def test_components_share_one_analysis_and_the_last_frees_it(nlp):
    first, second = (pickle.loads(pickle.dumps(pipe)) for _, pipe in nlp.pipeline)
    for doc in nlp("one"), *nlp.pipe(["two"]), second(first(nlp.make_doc("three"))):
        assert doc.user_data["first"] is doc.user_data["second"] is not Analysis.of(doc)
    nlp.disable_pipe("second")
    doc = nlp("four")
    assert doc.user_data["first"] is not Analysis.of(doc)


def test_a_sourced_component_follows_its_new_pipeline(nlp):
    new = spacy.blank("en")
    new.add_pipe("second", source=nlp)
    new.add_pipe("first", source=nlp)
    doc = new("one")
    assert doc.user_data["second"] is doc.user_data["first"] is not Analysis.of(doc)


def test_a_sourced_component_does_not_keep_its_old_pipeline():
    old, new = spacy.blank("en"), spacy.blank("en")
    old.add_pipe("analysis_reader")
    new.add_pipe("analysis_reader", source=old)
    old = weakref.ref(old)
    gc.collect()
    assert old() is None
    doc = new("one")
    assert doc.user_data["analysis_reader"] is not Analysis.of(doc)


def test_a_reader_that_is_enabled_later_shares_the_analysis(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, disable="second")
    loaded.enable_pipe("second")
    doc = loaded("one")
    assert doc.user_data["first"] is doc.user_data["second"] is not Analysis.of(doc)


def test_a_pickled_component_does_not_bring_its_pipeline(nlp):
    assert len(pickle.dumps(nlp.get_pipe("first"))) < 1000


def test_a_component_is_saved_with_its_pipeline(nlp, tmp_path):
    nlp.get_pipe("second").note = b"kept"
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("second").note == b"kept"
