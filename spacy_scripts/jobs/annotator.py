"""The work on one shard: a description of a pipeline that any process can build and run."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .. import __version__, extensions
from ..analysis.checks import require_parse
from ..components.base import Component
from ..corpus import docbin, markup
from ..corpus.story import MAX_CHARACTERS, Story
from ..errors import ScriptsError
from ..prediction.base import WrongScriptError
from .checkpoints import Outcome
from .pieces import PIECE, annotate_long

PIPELINES = ("en_core_web_md", "en_core_web_lg", "en_core_web_sm", "en_core_web_trf")

_BATCH = 8  # Larger batches leave the processor's cache, and are slower.
_LONG = 4 * PIECE  # The characters past which a story is likely to be more than one piece.
_MAX_NEW_WORDS = 100_000
"""spaCy keeps every word that it sees, so we reload it after this many. Set by judgement."""
_PARSED: dict[tuple[object, str], Doc] = {}
_LOADED: dict[str | None, Language] = {}


@contextmanager
def reusing(annotator: "Annotator", docs: Iterable[Doc]) -> Iterator[None]:
    """Within the block, these Docs stand for their stories, with their parse and their analysis.

    This process and the workers that it forks have them. Any other parses the stories again.
    The next annotator to be built takes over the pipeline of the one that made them.
    """
    _LOADED[annotator.pipeline] = annotator.load()
    _build.cache_clear()
    _PARSED.update({(doc.user_data["id"], markup.Original(doc).text): doc for doc in docs})
    try:
        yield
    finally:
        _PARSED.clear()
        _LOADED.clear()


def default_pipeline() -> str:
    """The first of spaCy's English pipelines that is installed."""
    for name in PIPELINES:
        if spacy.util.is_package(name):
            return name
    raise ScriptsError(
        f"No English pipeline is installed. Run `python -m spacy download {PIPELINES[0]}`, or, "
        f"without GitHub, `python -m spacy_scripts.fetch {PIPELINES[0]}`."
    )


@dataclass(frozen=True)
class Annotator:
    """The settings that build a pipeline. With no `pipeline`, stories keep their own parse."""

    pipeline: str | None
    script: str | None = None
    labeler: str = "best"
    frames: bool = False
    surprisal: bool = False
    model: str | None = None
    boilerplate: tuple[str, ...] = ()
    """What the labeler sets aside beside what its scripts list."""
    keep_analysis: bool = False
    """Whether a Doc's analysis outlives the pipeline, so that it need not be encoded again."""
    fingerprint: tuple[tuple[str, str], ...] = field(init=False)
    """Digests of its files and options when the job began."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "fingerprint", self._fingerprint())

    def load(self) -> Language:
        """The pipeline, built once in each process."""
        nlp, known = _build(self)
        if len(nlp.vocab) > known + _MAX_NEW_WORDS:
            _build.cache_clear()
        return nlp

    def docs(self, stories: Sequence[Story]) -> Iterator[Doc]:
        """The stories, annotated, with their ids and columns in `user_data`."""
        nlp = self.load()
        parsed = [_PARSED.pop((story.id, story.text), None) for story in stories]
        new = (story for story, doc in zip(stories, parsed, strict=True) if doc is None)
        short = (self._input(story, nlp) for story in new if len(story.text) <= _LONG)
        docs = iter(nlp.pipe(short, batch_size=_BATCH))
        theirs = [name for name, pipe in nlp.pipeline if not isinstance(pipe, Component)]
        for story, known in zip(stories, parsed, strict=True):
            if known is not None:
                doc = nlp(known, disable=theirs)
            elif len(story.text) > _LONG:
                doc = annotate_long(nlp, self._input(story, nlp))
            else:
                doc = next(docs)
            doc.user_data.update(id=story.id, columns=story.columns)
            yield doc

    def _input(self, story: Story, nlp: Language) -> Doc:
        if story.doc is not None:
            (doc,) = story.doc.get_docs(nlp.vocab)
            if self.pipeline:
                docbin.clear_parse(doc)
            return doc
        text, edits = markup.remove_markup(story.text)
        doc = nlp.make_doc(text)
        if edits:
            doc.user_data[markup.KEY] = edits
        return doc

    def _fingerprint(self) -> tuple[tuple[str, str], ...]:
        return (
            ("pipeline", _digest(self.pipeline)),
            ("script", _digest(self.script)),
            ("model", _digest(self.model)),
            ("options", f"{self.labeler} {self.frames} {self.surprisal}"),
            ("boilerplate", "\n".join(self.boilerplate)),
            ("version", f"spacy-scripts {__version__}, spaCy {spacy.about.__version__}"),
        )


@dataclass(frozen=True)
class Annotate:
    """The task of annotating stories and keeping what `encode` makes of each Doc."""

    annotator: Annotator
    encode: Callable[[Doc], bytes]

    def __call__(self, stories: Sequence[Story]) -> list[Outcome]:
        self.annotator.load()  # A pipeline that cannot load is no story's fault.
        try:
            return [self.encode(doc) for doc in self.annotator.docs(stories)]
        except WrongScriptError:
            raise  # The model is at fault, so skipping the story would hide the mistake.
        except Exception as error:
            if len(stories) > 1:
                return [outcome for story in stories for outcome in self([story])]
            known = isinstance(error, ScriptsError)
            return [str(error) if known else f"{type(error).__name__}: {error}"]


@lru_cache(maxsize=1)
def _build(annotator: Annotator) -> tuple[Language, int]:
    """The pipeline, and the size of its vocabulary when new."""
    now = annotator._fingerprint()
    if changed := [name for name, value in annotator.fingerprint if (name, value) not in now]:
        raise ScriptsError(
            f"A worker's {' and '.join(changed)} differs from the job's. Give every worker the "
            "same packages and files at the same paths, and do not edit them while the job runs."
        )
    extensions.register()
    name = annotator.pipeline
    nlp = _LOADED.pop(name, None) or (_load(name) if name else spacy.blank("en"))
    nlp.max_length = MAX_CHARACTERS
    if annotator.frames and "frame_parser" not in nlp.pipe_names:
        nlp.add_pipe("frame_parser")
    if annotator.script:
        _put(nlp, "participant_labeler", script=annotator.script, method=annotator.labeler)
    if "participant_labeler" in nlp.pipe_names and "ple_extractor" not in nlp.pipe_names:
        nlp.add_pipe("ple_extractor")
    if annotator.boilerplate and "participant_labeler" in nlp.pipe_names:
        labeler: Any = nlp.get_pipe("participant_labeler")
        labeler.script_set.boilerplate = annotator.boilerplate
    if annotator.surprisal or annotator.model:
        _put(nlp, "event_predictor", model=annotator.model)
    for _, pipe in nlp.pipeline:
        if annotator.keep_analysis and isinstance(pipe, Component):
            pipe.frees_analysis = False
    if annotator.pipeline:
        # This finds a faulty set-up at once, and loads the lazy parts before workers are forked.
        require_parse(nlp("We paid the bill."), "spacy-scripts")
    return nlp, len(nlp.vocab)


def _load(pipeline: str) -> Language:
    # We read no named entities, and finding them is about two fifths of these pipelines' time.
    # Nor do we list their vocabulary, whose strings are half the time that they take to load.
    unused = ["ner", "senter", "strings"] if pipeline in PIPELINES else []
    try:
        return spacy.load(pipeline, exclude=unused)
    except (OSError, ValueError) as error:
        raise ScriptsError(
            f"Cannot load the pipeline '{pipeline}'. Give the name of an installed one, such as "
            f"{PIPELINES[0]}, or a folder that nlp.to_disk wrote. spaCy says: {error}"
        ) from error


def _put(nlp: Language, name: str, **config: object) -> None:
    if name in nlp.pipe_names:
        nlp.replace_pipe(name, name, config=config)
    else:
        nlp.add_pipe(name, config=config)


def _digest(name: str | None) -> str:
    """The contents of an absolute path, or the name and version of what is installed."""
    if name is None:
        return ""
    path = Path(name)
    if not path.is_absolute():
        return (
            f"{name} {spacy.util.get_package_version(name) if spacy.util.is_package(name) else ''}"
        )
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            with file.open("rb") as stream:
                while block := stream.read(2**20):
                    digest.update(block)
    return digest.hexdigest()
