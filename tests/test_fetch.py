import functools
import hashlib
import io
import json
import os
import sys
import sysconfig
import tarfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nltk
import pytest

from spacy_scripts import ScriptsError, fetch

PIPELINE = "spacy-model-en_core_web_lg"
PACKAGES = {
    (PIPELINE, "3.7.0"): {"site-packages/en_core_web_lg/__init__.py": "old"},
    (PIPELINE, "3.8.0"): {
        "site-packages/en_core_web_lg/__init__.py": "fits",
        "site-packages/en_core_web_lg-3.8.0.dist-info/METADATA": "",
    },
    (PIPELINE, "4.0.0"): {"site-packages/en_core_web_lg/__init__.py": "too new"},
    ("nltk_data", "1"): {
        "lib/nltk_data/corpora/wordnet/data.noun": "entity",
        "lib/nltk_data/corpora/brown/ca01": "unwanted",
    },
}


def archive(files):
    paths = [{"_path": name, "path_type": "hardlink"} for name in files]
    files = {"info/paths.json": json.dumps({"paths": paths, "paths_version": 1}), **files}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o664
            tar.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.fixture
def channel(tmp_path):
    """The address of a small conda channel on this machine. Its files are in tmp_path/noarch."""
    records = {}
    for platform in ("noarch", "linux-64"):
        (tmp_path / platform).mkdir()
    for (name, version), files in PACKAGES.items():
        data, file = archive(files), f"{name}-{version}-0.tar.bz2"
        (tmp_path / "noarch" / file).write_bytes(data)
        records[file] = {"name": name, "version": version, "build": "0", "build_number": 0}
        records[file] |= {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    (tmp_path / "noarch/repodata.json").write_text(json.dumps({"packages": records}))
    (tmp_path / "linux-64/repodata.json").write_text('{"packages": {}}')
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    """An empty Python environment in the place of the running one."""
    pytest.importorskip("rattler")
    prefix, find_spec = tmp_path / "my env", fetch.find_spec

    def find(name):
        return (prefix / "site" / name).exists() if name in fetch.PIPELINES else find_spec(name)

    monkeypatch.setenv("RATTLER_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setattr(sysconfig, "get_path", lambda name: prefix / "site")
    monkeypatch.setattr(nltk.data, "path", [prefix / "nltk_data"])
    monkeypatch.setattr(fetch, "find_spec", find)
    return prefix


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


def test_installs_what_is_asked_for_once(channel, prefix, tmp_path):
    fetch.fetch(["en_core_web_lg", "wordnet"], channel)
    assert files_in(prefix) == {
        "site/en_core_web_lg/__init__.py": "fits",
        "site/en_core_web_lg-3.8.0.dist-info/METADATA": "",
        "nltk_data/corpora/wordnet/data.noun": "entity",
    }
    for package in (tmp_path / "noarch").glob("*.bz2"):
        package.unlink()
    fetch.fetch(["en_core_web_lg", "wordnet"], channel)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_nltk_data_is_not_group_writable(channel, prefix):
    before = os.umask(0o002)
    try:
        fetch.main(["wordnet"], channel)
    finally:
        os.umask(before)
    assert [path for path in (prefix / "nltk_data").rglob("*") if path.stat().st_mode & 0o22] == []


@pytest.mark.parametrize(
    ("name", "message"),
    [("en_core_web_lgg", "Did you mean 'en_core_web_lg'"), ("en_core_web_trf", "has no package")],
)
def test_unknown_names(channel, prefix, name, message):
    with pytest.raises(ScriptsError, match=message):
        fetch.fetch([name], channel)


def test_failed_download_leaves_nothing(channel, prefix, tmp_path):
    package = tmp_path / "noarch" / "nltk_data-1-0.tar.bz2"
    package.write_bytes(package.read_bytes()[:-5])
    with pytest.raises(ScriptsError, match="damaged"):
        fetch.fetch(["wordnet"], channel)
    package.unlink()
    with pytest.raises(ScriptsError, match="Cannot download"):
        fetch.fetch(["wordnet"], channel)
    assert files_in(prefix) == {}
