"""Running the earlier part of a pipeline, for a component that learns when it is initialised."""

from collections.abc import Iterable
from itertools import takewhile

from spacy.language import Language
from spacy.tokens import Doc


def annotated_before(nlp: Language, name: str, docs: Iterable[Doc]) -> Iterable[Doc]:
    """The Docs after the components before `name`, even those that `spacy train` has frozen."""
    for other, component in takewhile(lambda pair: pair[0] != name, nlp.components):
        if other not in nlp.disabled or other in nlp.config["training"]["frozen_components"]:
            docs = component.pipe(docs) if hasattr(component, "pipe") else map(component, docs)
    return docs
