import numpy as np
import pytest

from spacy_scripts import ScriptsError, storage

DATA = storage.pack("toy", {"a": [1]}, {"w": np.arange(300)})


def test_round_trip():
    meta, arrays = storage.unpack("toy", DATA)
    assert meta == {"a": [1]} and arrays["w"].tolist() == list(range(300))


def test_every_truncation_is_refused():
    for size in range(0, len(DATA), 7):
        with pytest.raises(ScriptsError, match="cut short"):
            storage.unpack("toy", DATA[:size])


def test_other_kinds_newer_formats_and_pickles_are_refused(monkeypatch):
    with pytest.raises(ScriptsError, match="kind 'toy'"):
        storage.unpack("predictor", DATA)
    with pytest.raises(ScriptsError, match="not a spacy-scripts toy"):
        storage.unpack("toy", storage.pack("toy", {}, {"w": np.array([print], object)}))
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with pytest.raises(ScriptsError, match="Upgrade"):
        storage.unpack("toy", DATA)


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "model"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), storage.atomic(path) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("model", "old")]
