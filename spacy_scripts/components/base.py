"""What our components share: error handling, saving, and freeing a Doc's analysis."""

import weakref
from collections.abc import Iterable, Iterator, Sequence
from copyreg import __newobj__  # type: ignore[attr-defined]
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

from .. import storage
from ..analysis import Analysis
from .linking import ListenedTo

Saved = TypeVar("Saved", bound="SavedComponent")


class Component(Pipe, ListenedTo):
    """A pipeline component. A subclass implements `annotate`."""

    batched: ClassVar[bool] = False
    """Whether `annotate` gains from many Docs at once. Otherwise it gets one at a time."""
    reads_analysis: ClassVar[bool] = False
    """Whether it calls `Analysis.of`. The pipeline's last such component frees the analysis."""
    frees_analysis = True
    """Set it to False where the analysis is read again after the pipeline."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name
        self._made_for: weakref.ref[Language] | None = weakref.ref(nlp)
        # Whether it was the last reader when spaCy last linked it, there and in `_made_for`.
        self._linked_as_last = self._was_last_in_own = False

    def annotate(self, docs: Sequence[Doc]) -> None:
        """Put the component's results on the Docs."""
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self._run([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """The annotated Docs. Only a Doc that fails by itself goes to the error handler."""
        for docs in minibatch(stream, batch_size if self.batched else 1):
            try:
                self._run(docs)
            except Exception as error:
                if len(docs) == 1:
                    self.get_error_handler()(self.name, self, docs, error)
                    continue
                docs = self.pipe(docs, batch_size=1)
            yield from docs

    def _run(self, docs: Sequence[Doc]) -> None:
        self.annotate(docs)
        if self.reads_analysis and self.frees_analysis and self._is_last_reader():
            for doc in docs:
                Analysis.release(doc)

    @property
    def listener_map(self) -> dict[str, Any]:
        return {}

    @listener_map.setter
    def listener_map(self, _: dict[str, Any]) -> None:
        self._linked_as_last, self._was_last_in_own = True, self._is_last_in_own()

    def find_listeners(self, component: object) -> None:
        super().find_listeners(component)
        if _reads_analysis(component):
            self._linked_as_last = False

    def _own_pipeline(self) -> Language | None:
        """The pipeline that made the component, if it is still there."""
        return self._made_for() if self._made_for else None

    def _is_last_reader(self) -> bool:
        # spaCy does not link after `disable_pipe`, so ask the pipeline unless we have left it.
        if self._own_pipeline() and self._linked_as_last == self._was_last_in_own:
            return self._is_last_in_own()
        return self._linked_as_last

    def _is_last_in_own(self) -> bool:
        nlp = self._own_pipeline()
        pipes = [pipe for _, pipe in nlp.pipeline if _reads_analysis(pipe)] if nlp else []
        return pipes[-1:] == [self]

    def __getstate__(self) -> dict[str, Any]:
        """A pickled component leaves its pipeline behind, and keeps its place in it."""
        place = {"name": self.name, "_made_for": None, "_linked_as_last": self._is_last_reader()}
        return vars(self) | place

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        # Pipe is a Cython class, which ignores `__getstate__` and keeps `name` outside `vars`.
        return __newobj__, (type(self),), self.__getstate__()


def _reads_analysis(pipe: object) -> bool:
    return isinstance(pipe, Component) and pipe.reads_analysis


class SavedComponent(Component):
    """A component that is saved as one file. A subclass implements `to_bytes` and `from_bytes`."""

    file_name: ClassVar[str]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        raise NotImplementedError

    def from_bytes(
        self: Saved, data: bytes, *, exclude: Iterable[str] = (), source: str = "The data"
    ) -> Saved:
        """Load what `to_bytes` gave. `source` names the data in an error message."""
        raise NotImplementedError

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.write(Path(path) / self.file_name, self.to_bytes())

    def from_disk(self: Saved, path: str | Path, *, exclude: Iterable[str] = ()) -> Saved:
        file = Path(path) / self.file_name
        return self.from_bytes(storage.read(file), source=str(file))
