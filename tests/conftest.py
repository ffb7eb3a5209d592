from copy import copy, deepcopy

import pytest
import spacy


@pytest.fixture(scope="session")
def md():
    """`en_core_web_md`, shared by all tests: never add to it."""
    return spacy.load("en_core_web_md")


@pytest.fixture(scope="session")
def pipeline(md):
    """Builds a pipeline of `md`'s own components followed by (name, config) pairs or names."""
    base = spacy.blank("en", vocab=md.vocab, meta=dict(md.meta))
    for name in md.pipe_names:
        base.add_pipe(name, source=md)

    def build(*components):
        # Sourcing compares all the word vectors, which takes a second, so it is done only once.
        nlp = copy(base)
        for key, value in vars(base).items():
            if isinstance(value, list | set | dict):
                setattr(nlp, key, deepcopy(value) if isinstance(value, dict) else copy(value))
        for component in components:
            name, config = (component, {}) if isinstance(component, str) else component
            nlp.add_pipe(name, config=config)
        return nlp

    return build
