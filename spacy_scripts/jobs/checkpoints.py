"""The finished shards of a job, kept beside its output until that is written."""

import json
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import srsly
from filelock import FileLock, Timeout

from .. import storage
from ..errors import ScriptsError

Outcome = bytes | str
"""What a story gave, or the cause of its failure."""


class Checkpoints:
    """A folder with one file for each finished shard."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.complete = False

    def load(self, shard: str) -> list[Outcome] | None:
        """The shard's outcomes, or None if it is not finished or its file is damaged."""
        try:
            return srsly.msgpack_loads(zlib.decompress(self._path(shard).read_bytes()))
        except (FileNotFoundError, zlib.error):
            return None

    def save(self, shard: str, outcomes: list[Outcome]) -> None:
        storage.write(self._path(shard), zlib.compress(srsly.msgpack_dumps(outcomes), 1))

    def any_finished(self) -> bool:
        return any(self.folder.glob("*.shard"))

    def _path(self, shard: str) -> Path:
        return self.folder / f"{shard}.shard"


def job_folder(output: Path) -> Path:
    """Where the job that writes `output` keeps its work. Drafts left in it are cleared away."""
    output = output.resolve()
    return output.with_name(f".{output.name}.job")


@contextmanager
def checkpoints(
    output: Path, fingerprint: Mapping[str, str], *, restart: bool
) -> Iterator[Checkpoints]:
    """The checkpoints of the job that writes `output`, removed when the block ends well.

    `fingerprint` holds all that the results depend on, under names that suit an error message.
    """
    saved = Checkpoints(job_folder(output))
    saved.folder.mkdir(0o700, parents=True, exist_ok=True)  # The output may be private.
    lock = FileLock(saved.folder / "job.lock", timeout=1)
    try:
        lock.acquire()
    except Timeout as error:
        raise ScriptsError(f"Another job is writing {output}. Wait for it, or stop it.") from error
    done = False
    try:
        _begin(saved, fingerprint, restart)
        yield saved
        done = True
    except ScriptsError:
        done = saved.complete  # All the results are in and were refused, so resuming cannot help.
        raise
    finally:
        lock.release()
        if done or not saved.any_finished():
            shutil.rmtree(saved.folder, ignore_errors=True)


def _begin(saved: Checkpoints, fingerprint: Mapping[str, str], restart: bool) -> None:
    manifest = saved.folder / "job.json"
    resuming = saved.any_finished() and not restart
    if resuming:
        try:
            earlier = dict(json.loads(manifest.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            earlier = {}
        if changed := [name for name in fingerprint if earlier.get(name) != fingerprint[name]]:
            raise ScriptsError(
                f"Cannot resume the unfinished job in {saved.folder}: the {' and '.join(changed)} "
                "changed. Undo the change, or give --restart to begin again."
            )
    kept = (".shard", ".json", ".lock") if resuming else (".lock",)
    for path in saved.folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.suffix not in kept:
            path.unlink()
    if not resuming:
        storage.write(manifest, json.dumps(fingerprint, indent=2))
