"""Running a task over a whole corpus."""

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ..corpus.reader import Corpus, Survey
from ..corpus.story import Record, Skipped
from ..errors import ScriptsError
from . import shards
from .checkpoints import Checkpoints, Outcome, checkpoints
from .workers import DaskWorkers, LocalWorkers, Workers, worker_count

_MAX_FIRST_FAILURES = 50
"""If this many stories fail before any succeeds, the job stops. Set by judgement."""


class SkippedStory(UserWarning):
    """A record was left out of a job."""


def _warn(skipped: Skipped) -> None:
    warnings.warn(str(skipped), SkippedStory, stacklevel=2)


@dataclass(frozen=True)
class Job:
    """Where and how stories are processed. The workers never change the result."""

    pipeline: str | Path | None = None
    """A spaCy pipeline's name or folder. By default a DocBin's own parse, or `en_core_web_md`."""
    labeller: str = "best"
    """The `method` of `participant_labeler`."""
    workers: int | None = None
    """Local processes. By default every core, if the input is large enough."""
    scheduler: str | None = None
    """The address of a Dask scheduler, to use its workers instead."""
    restart: bool = False
    """Whether to discard what an unfinished job for the same output has done."""
    progress: bool = False
    on_problem: Callable[[Skipped], None] = _warn
    """Called for each record that is left out."""
    keep_boilerplate: bool = False
    """Whether to read the corpus's boilerplate as part of its stories, unless a file lists it."""

    @contextmanager
    def run(
        self,
        task: shards.Task,
        corpus: Corpus,
        survey: Survey,
        output: Path | None = None,
        fingerprint: Mapping[str, str] | None = None,
        only: Collection[int] | None = None,
    ) -> Iterator[Iterator[bytes]]:
        """What the task gives for each story, or `only` for those with some numbers, in order.

        With an `output`, finished shards are kept beside it until the block ends without an error,
        and a later run with the same input and `fingerprint` goes on from them.
        """
        known = {"input": survey.digest, **(fingerprint or {})}
        kept = checkpoints(output, known, restart=self.restart) if output else nullcontext()
        records = corpus.as_surveyed(survey)
        if only is not None and len(only) < survey.records:
            records = (record for number, record in enumerate(records) if number in only)
            characters = survey.characters * len(only) // survey.records
            survey = survey._replace(records=len(only), characters=characters)
        cut = shards.of_records(records, survey.characters)
        try:
            with kept as saved, closing(self._workers(survey)) as workers:
                outcomes = shards.run(task, cut, workers, saved)
                off = not self.progress
                with tqdm(outcomes, total=survey.records, unit=" stories", disable=off) as bar:
                    yield self._results(bar, saved)
        except (CancelledError, OSError) as error:
            if output and isinstance(error, OSError) and error.strerror:
                cause = f"Cannot write {output}: {error.strerror}."
            elif self.scheduler and not isinstance(error, BrokenPipeError):
                cause = f"The scheduler at {self.scheduler} dropped the job."
            else:
                raise
            raise ScriptsError(f"{cause} Put that right, and run again to resume.") from error

    def compute(
        self, survey: Survey, function: Callable[..., Any], shared: Any, tasks: Sequence[tuple]
    ) -> Iterator[Any]:
        """`function(shared, *task)` for each task in order, on the local cores."""
        size = min(worker_count(self.workers, survey.characters), len(tasks))
        workers = LocalWorkers(size, shared) if size > 1 else Workers(shared)
        # With one thread here too, sums round alike however many workers there are.
        with closing(workers), threadpool_limits(1):
            futures: Iterable[Future] = (workers.submit(function, *task) for task in tasks)
            futures = list(futures) if size > 1 else futures
            off = not self.progress
            try:
                for future in tqdm(futures, "Scoring", len(tasks), leave=False, disable=off):
                    yield future.result()
            except workers.crash as error:
                raise ScriptsError(
                    "A worker died, perhaps for lack of memory. Try fewer --workers."
                ) from error

    def _workers(self, survey: Survey) -> Workers:
        if self.workers is not None and (self.workers < 1 or self.scheduler):
            raise ScriptsError("Give 1 or more --workers, or a --scheduler, but not both.")
        if self.scheduler:
            return DaskWorkers(self.scheduler)
        size = min(worker_count(self.workers, survey.characters), survey.records)
        return LocalWorkers(size) if size > 1 else Workers()

    def _results(
        self, outcomes: Iterable[tuple[Record, Outcome]], saved: Checkpoints | None
    ) -> Iterator[bytes]:
        """The successes. Failures are held back until the first, since the set-up may be wrong."""
        held: list[Skipped] | None = []
        for record, outcome in outcomes:
            if isinstance(outcome, bytes):
                for skipped in held or ():
                    self.on_problem(skipped)
                held = None
                yield outcome
            elif held is None or isinstance(record, Skipped):
                self.on_problem(Skipped(record.place, outcome, record.id))
            else:
                held.append(Skipped(record.place, outcome, record.id))
                if len(held) == _MAX_FIRST_FAILURES:
                    break
        if saved:
            saved.complete = True
        if held:
            raise ScriptsError(f"Every story that was tried failed. The first was {held[0]}")
