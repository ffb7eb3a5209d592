"""How a component learns which labeler stands before it, even when it was sourced.

A sourced component is the same object as in its old pipeline, so the `nlp` that it was made with
says nothing of the new one. spaCy's only notice of the move is `find_listeners`, which it calls
whenever a pipeline changes, on each component that fits `spacy.ty.ListenedToComponent`.
"""

from typing import Any


class LabelerListener:
    """A component that is told of the labeler in the pipeline that it last joined."""

    labeler: Any = None


class ListenedToLabeler:
    """What spaCy asks of a listened-to component, but for `model`. No Thinc layer listens to it."""

    listeners = listening_components = ()
    listener_map: dict[str, Any] = {}

    def find_listeners(self, component: object) -> None:
        if isinstance(component, LabelerListener):
            component.labeler = self

    def add_listener(self, listener: Any, component_name: str) -> None:
        raise NotImplementedError("The labeler has no output that a Thinc layer could listen to.")

    def remove_listener(self, listener: Any, component_name: str) -> bool:
        return False
