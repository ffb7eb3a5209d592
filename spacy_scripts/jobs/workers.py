"""Where shards run: this process, a pool of local ones, or a Dask cluster."""

import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from threadpoolctl import threadpool_limits

from ..errors import ScriptsError


def local_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Runs each call at once, in this process. The subclasses run them elsewhere."""

    crash: tuple[type[Exception], ...] = ()
    """What a future raises when its worker has died."""

    def capacity(self) -> int:
        """How many calls to keep under way."""
        return 1

    def submit(self, function: Callable[..., Any], *args: Any) -> Future:
        future: Future = Future()
        future.set_result(function(*args))
        return future

    def close(self) -> None:
        """Stop all work. A local pool starts afresh at the next call."""


class Pool(Workers):
    """Local processes. Where they are forked, they share the pipeline that is already loaded."""

    crash = (BrokenProcessPool,)

    def __init__(self, size: int) -> None:
        self.size = size
        self._pool: ProcessPoolExecutor | None = None

    def capacity(self) -> int:
        return 3 * self.size

    def submit(self, function: Callable[..., Any], *args: Any) -> Future:
        if self._pool is not None:
            try:
                return self._pool.submit(function, *args)
            except BrokenProcessPool:
                self.close()
        self._stop, self._stopper = multiprocessing.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self.size, initializer=_serve, initargs=(self._stop,))
        return self._pool.submit(function, *args)

    def close(self) -> None:
        if self._pool is not None:
            self._stopper.send(None)
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


class Cluster(Workers):
    """The workers of a Dask scheduler, which itself moves the work of one that dies."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError as error:
            raise ScriptsError(
                "A scheduler needs Dask. Install it with: pip install 'spacy-scripts[dask]'"
            ) from error
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ScriptsError(
                f"No Dask scheduler answers at {address} ({error}). Check the address, which "
                "looks like tcp://127.0.0.1:8786."
            ) from error
        self.crash = (KilledWorker,)
        self._executor = self._client.get_executor(pure=False)

    def capacity(self) -> int:
        # Asked each time, and generously, because an adaptive cluster grows with its backlog.
        return 3 * sum(self._client.nthreads().values()) + 8

    def submit(self, function: Callable[..., Any], *args: Any) -> Future:
        return self._executor.submit(function, *args)

    def close(self) -> None:
        self._client.close()


def _serve(stop: Any) -> None:
    """Make a worker end with its job, even one killed outright, and leave Ctrl-C to the job."""
    threadpool_limits(1)  # The other workers have the other cores.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent: Any = multiprocessing.parent_process()

    def watch() -> None:
        multiprocessing.connection.wait([parent.sentinel, stop])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
