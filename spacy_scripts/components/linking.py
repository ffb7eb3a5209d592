"""How a component learns of its pipeline, even when it was sourced.

A sourced component is the same object as in its old pipeline, so the `nlp` that it was made with
says nothing of the new one. spaCy's only notice of the move goes to components that fit
`spacy.ty.ListenedToComponent`: whenever a pipeline changes, spaCy assigns a new `listener_map`
and passes each later component to `find_listeners`.
"""

from typing import Any


class ListenedTo:
    """The parts of spaCy's protocol that we do not use. No Thinc layer listens to us."""

    listeners = listening_components = ()

    @property
    def model(self) -> object:
        return None

    def find_listeners(self, component: object) -> None:
        pass

    def add_listener(self, listener: Any, component_name: str) -> None:
        raise NotImplementedError("The component has no output that a Thinc layer could listen to.")

    def remove_listener(self, listener: Any, component_name: str) -> bool:
        return False


class LabelerListener:
    """A component that is told of the labeler in the pipeline that it last joined."""

    labeler: Any = None


class ListenedToLabeler(ListenedTo):
    """A labeler, which makes itself known to the later components."""

    def find_listeners(self, component: object) -> None:
        if isinstance(component, LabelerListener):
            component.labeler = self
