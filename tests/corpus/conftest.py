import pytest

from spacy_scripts.corpus.reader import Corpus


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes under a name, and gives the records that are read from it."""

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(Corpus(path, **options))

    return read
