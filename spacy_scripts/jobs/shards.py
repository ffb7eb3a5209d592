"""Cutting a corpus into shards, and collecting their results in order, even if workers die."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from hashlib import sha256
from typing import TypeVar

from ..corpus.story import Record, Story, content
from ..errors import ScriptsError
from .checkpoints import Checkpoints, Outcome
from .workers import Workers

Item = TypeVar("Item")
Task = Callable[[Sequence[Story]], list[Outcome]]
"""Gives an outcome for each story. It is sent to the workers, so it must pickle."""

# All set by judgement.
_MIN_CHARACTERS = 20_000
_MAX_SHARDS = 10_000
_RECORD_COST = 50  # In characters, so that a shard of empty records also ends.


def of_records(records: Iterable[Record], characters: int) -> Iterator[list[Record]]:
    """Shards of under a second of work each, unless `characters` would then make too many files.

    They do not depend on the workers, so a job can resume on others and gives the same bytes.
    """
    size = max(_MIN_CHARACTERS, characters // _MAX_SHARDS)
    return cut(records, size, lambda r: _RECORD_COST + (len(r.text) if isinstance(r, Story) else 0))


def cut(items: Iterable[Item], size: int, size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Runs of items, each of which ends with the item that brings it to `size`."""
    shard: list[Item] = []
    filled = 0
    for item in items:
        shard.append(item)
        filled += size_of(item)
        if filled >= size:
            yield shard
            shard, filled = [], 0
    if shard:
        yield shard


def run(
    task: Task, shards: Iterable[list[Record]], workers: Workers, saved: Checkpoints | None
) -> Iterator[tuple[Record, Outcome]]:
    """Each record with its outcome, in order. Only a few shards are held at a time."""
    waiting: deque[tuple[str, list[Record], Future | list[Outcome]]] = deque()

    def finish() -> Iterator[tuple[Record, Outcome]]:
        name, shard, outcomes = waiting.popleft()
        if isinstance(outcomes, Future):
            try:
                outcomes = outcomes.result()
            except workers.crash:
                # With nothing else under way, another death is this shard's own doing.
                wait([other for *_, other in waiting if isinstance(other, Future)])
                outcomes = _retry(task, _stories(shard), workers)
            if saved:
                saved.save(name, outcomes)
        remaining = iter(outcomes)
        for record in shard:
            yield record, next(remaining) if isinstance(record, Story) else record.cause

    for number, shard in enumerate(shards):
        # Named by its content too, so that no result is ever taken for other stories.
        name = f"{number:06}-{sha256(b''.join(map(content, shard))).hexdigest()[:16]}"
        finished = saved.load(name) if saved else None
        started = workers.submit(task, _stories(shard)) if finished is None else finished
        waiting.append((name, shard, started))
        while waiting and (finished is not None or len(waiting) >= workers.capacity()):
            yield from finish()
    while waiting:
        yield from finish()


def _retry(task: Task, stories: Sequence[Story], workers: Workers) -> list[Outcome]:
    """Run stories whose worker died. If it dies again, halve them down to the one that kills it."""
    try:
        return workers.submit(task, stories).result()
    except workers.crash:
        pass
    try:
        workers.submit(task, []).result()
    except workers.crash as error:
        raise ScriptsError(
            "The workers die before they read a story. They may lack memory, so try fewer "
            "--workers. A Python script must start the job under `if __name__ == '__main__':`."
        ) from error
    if len(stories) <= 1:
        return ["Its worker died on it, perhaps for lack of memory."] * len(stories)
    half = len(stories) // 2
    return _retry(task, stories[:half], workers) + _retry(task, stories[half:], workers)


def _stories(shard: Sequence[Record]) -> list[Story]:
    return [record for record in shard if isinstance(record, Story)]
