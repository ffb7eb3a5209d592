import io
import zipfile

import numpy as np
import pytest

from spacy_scripts import ScriptsError, storage

DATA = storage.pack("toy", {"a": [1]}, {"w": np.arange(300)})


def unpack(kind, data):
    return storage.restore(data, kind, lambda *parts: parts)


def test_round_trip():
    meta, arrays = unpack("toy", DATA)
    assert meta == {"a": [1]} and arrays["w"].tolist() == list(range(300))


def test_every_truncation_is_refused():
    for size in range(0, len(DATA), 7):
        with pytest.raises(ScriptsError, match="cut short"):
            unpack("toy", DATA[:size])


def test_other_kinds_newer_formats_and_pickles_are_refused(monkeypatch):
    with pytest.raises(ScriptsError, match="kind 'toy'"):
        unpack("predictor", DATA)
    with pytest.raises(ScriptsError, match="not a spacy-scripts toy"):
        unpack("toy", storage.pack("toy", {}, {"w": np.array([print], object)}))
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with pytest.raises(ScriptsError, match="Upgrade"):
        unpack("toy", DATA)


def rezipped(keep, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(DATA)) as old, zipfile.ZipFile(buffer, "w", compression) as new:
        for name in keep:
            new.writestr(name, old.read(name))
    return buffer.getvalue()


def test_a_missing_part_is_damage():
    with pytest.raises(ScriptsError, match="damaged"):
        unpack("toy", rezipped(["__header__.npy"]))
    with pytest.raises(ScriptsError, match="damaged"):
        storage.restore(DATA, "toy", lambda meta, arrays: meta["b"])


def test_a_model_that_unpacks_too_far_is_refused_unread(monkeypatch):
    zeros = storage.pack("toy", {}, {"w": np.zeros(10**6)})
    bzip2 = rezipped(["__header__.npy", "w.npy"], zipfile.ZIP_BZIP2)
    monkeypatch.setattr(storage, "_ALWAYS_UNPACKED", 10**6)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("It was unpacked."))
    with pytest.raises(ScriptsError, match="would unpack to 8 MB"):
        unpack("toy", zeros)
    with pytest.raises(ScriptsError, match="not a spacy-scripts toy"):
        unpack("toy", bzip2)


@pytest.mark.parametrize("mode", [0o600, 0o444, 0o664])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    path = tmp_path / "model"
    path.touch()
    path.chmod(mode)
    storage.write(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", mode)


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "model"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), storage.atomic(path) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("model", "old")]
