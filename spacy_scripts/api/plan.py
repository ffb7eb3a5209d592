"""What the commands that read a corpus share: checking their arguments, and running the job."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten
from typing import Any

from spacy.tokens import Doc
from spacy.util import is_package

from ..chains import Chain, decode, encode
from ..corpus import docbin
from ..corpus.markup import remove_markup
from ..corpus.reader import Corpus, Survey
from ..corpus.writers import check_output
from ..errors import ScriptsError
from ..events import chain_of
from ..jobs.annotator import PIPELINES, Annotate, Annotator, default_pipeline
from ..jobs.job import Job
from ..jobs.unscripted import Flagged, without_flags
from ..prediction import methods as predictors
from ..scripts import bundled_scripts, load_script
from ..scripts.boilerplate import certain_boilerplate

Location = str | Path
Stories = Location | Corpus | Iterable[Any]
"""A path, a list of strings, a DataFrame, or a `Corpus` where the input needs options."""


@dataclass(frozen=True)
class Plan:
    """A corpus that has been surveyed, and the pipeline that is ready for it."""

    corpus: Corpus
    survey: Survey
    annotator: Annotator
    job: Job
    output: Path | None
    only: frozenset[int] | None = None
    """The numbers of the records to read, from 0, if not all."""

    @classmethod
    def of(
        cls,
        stories: Stories,
        job: Job | None,
        *outputs: Location | None,
        script: Location | None = None,
        model: Location | None = None,
        events: bool = True,
        many: bool = True,
        **options: Any,
    ) -> "Plan":
        """Find every mistake that can be found before the long work.

        `events` says that the command needs events, and `many` that it needs many stories.
        """
        job = job or Job()
        corpus = stories if isinstance(stories, Corpus) else Corpus(stories)
        wanted = [output for output in outputs if output is not None]
        for output in wanted:
            check_output(output, corpus, script, model, job.pipeline)
        survey = corpus.survey(job.progress)
        if many and survey.records == 1:
            warnings.warn(
                "The input is one story. If it is a text file of many, give --split paragraphs or "
                "--split lines.",
                stacklevel=3,
            )
        annotator = annotator_for(job, script, model, parsed=survey.parsed, **options)
        plan = cls(corpus, survey, annotator, job, Path(wanted[0]) if wanted else None)
        if events and not plan.finds_events:
            require_events(annotator)
        if script is not None and (script == "auto" or script in bundled_scripts()):
            return replace(plan, annotator=replace(annotator, boilerplate=plan.boilerplate()))
        return plan

    def boilerplate(self) -> tuple[str, ...]:
        """What to set aside for a bundled script, which cannot list it. Each gets a warning."""
        texts = [] if self.job.keep_boilerplate else self.survey.texts
        found = certain_boilerplate(remove_markup(text)[0] for text in texts)
        for phrase, stories in found.items():
            warnings.warn(
                f"Set aside as boilerplate in {stories / len(texts):.0%} of the stories: "
                f"'{shorten(phrase, 120)}'. To read it, give --keep-boilerplate.",
                stacklevel=4,
            )
        return tuple(found)

    @property
    def finds_events(self) -> bool:
        """Whether there is a script, or the stories have their events already."""
        is_labeled = self.survey.labelled and self.annotator.pipeline is None
        return is_labeled or _has_script(self.annotator)

    @contextmanager
    def run(self, keep: Callable[[Doc], bytes]) -> Iterator[Iterator[bytes]]:
        """What `keep` makes of each annotated story. Write the output inside the block."""
        if not self.job.scheduler:
            self.annotator.load()  # Forked workers then share it.
        fingerprint = dict(self.annotator.fingerprint)
        fingerprint["command"] = getattr(keep, "__name__", repr(keep)) + ", flagged"
        task, only = Annotate(self.annotator, Flagged(keep)), self.only
        with self.job.run(
            task, self.corpus, self.survey, self.output, fingerprint, only
        ) as results:
            yield without_flags(results)

    @contextmanager
    def docs(self) -> Iterator[Iterator[Doc]]:
        """The annotated stories that have any text, one at a time."""
        vocab = self.annotator.load().vocab
        with self.run(docbin.to_bytes) as results:
            docs = (docbin.from_bytes(result, vocab) for result in results)
            yield (doc for doc in docs if any(not token.is_space for token in doc))

    @contextmanager
    def chains(self) -> Iterator[Iterator[Chain]]:
        """The chains of the stories that have any event, one at a time."""
        with self.run(encode_chain) as results:
            yield _with_events(decode(Chain, result) for result in results)


def annotator_for(
    job: Job,
    script: Location | None,
    model: Location | None = None,
    *,
    parsed: bool = False,
    **options: Any,
) -> Annotator:
    """The pipeline for a job, with its files named so that any worker finds them."""
    pipeline = job.pipeline or (None if parsed else default_pipeline())
    if pipeline and not is_package(str(pipeline)) and Path(pipeline).exists():
        pipeline = Path(pipeline).resolve()
    predictor = predictors.load(model) if model else None
    if script is not None and script != "auto":
        if predictor:
            known = load_script(script)
            predictor.check_script(known.name, known.participants)
        if script not in bundled_scripts():
            script = Path(script).expanduser().resolve()
    return Annotator(
        pipeline=str(pipeline) if pipeline else None,
        script=str(script) if script else None,
        labeler=job.labeller,
        model=str(Path(model).resolve()) if model else None,
        **options,
    )


def _has_script(annotator: Annotator) -> bool:
    is_saved = annotator.pipeline not in (None, *PIPELINES)
    return bool(annotator.script) or is_saved and annotator.load().has_pipe("ple_extractor")


def require_events(annotator: Annotator) -> None:
    """Refuse a pipeline that has no script, either given or saved in it."""
    if not _has_script(annotator):
        raise ScriptsError(
            "Give --script: a file such as `spacy-scripts induce` writes, 'auto' to detect it for "
            f"each story, or one of {', '.join(bundled_scripts())}."
        )


def encode_chain(doc: Doc) -> bytes:
    return encode(chain_of(doc, str(doc.user_data["id"]))).encode()


def _with_events(chains: Iterator[Chain]) -> Iterator[Chain]:
    found = False
    for chain in chains:
        found = found or bool(chain.ples)
        if chain.events:
            yield chain
    if not found:
        raise ScriptsError(
            "No story has an event with a participant. See whether the script fits the stories, "
            "with `spacy-scripts check`."
        )
