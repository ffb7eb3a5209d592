"""Where shards run: this process, a pool of local ones, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from threadpoolctl import threadpool_limits

from ..errors import ScriptsError

# The least text for which a worker is started, set by judgement. A spawned one must load spaCy.
_CHARACTERS_IF_FORKED = 25_000
_CHARACTERS_IF_SPAWNED = 250_000


def local_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worker_count(asked: int | None, characters: int) -> int:
    """How many local workers to use: those asked for, or as many as the text keeps busy."""
    if multiprocessing.current_process().daemon:
        return 1  # Python lets a worker of `multiprocessing.Pool` start no processes.
    method = multiprocessing.get_start_method(True) or multiprocessing.get_all_start_methods()[0]
    share = _CHARACTERS_IF_FORKED if method == "fork" else _CHARACTERS_IF_SPAWNED
    return asked or min(local_cores(), characters // share)


class Workers:
    """Runs each call at once, in this process. The subclasses run them elsewhere.

    `shared` are the first arguments of every call, which a worker gets only once.
    """

    crash: tuple[type[Exception], ...] = ()
    """What a future raises when its worker has died."""

    def __init__(self, *shared: Any) -> None:
        self._shared = shared

    def capacity(self) -> int:
        """How many calls to keep under way."""
        return 1

    def submit(self, function: Callable[..., Any], *args: Any) -> Future:
        future: Future = Future()
        future.set_result(function(*self._shared, *args))
        return future

    def close(self) -> None:
        """Stop all work."""


class WorkerDied(Exception):
    """A local worker ended in the middle of a call."""


class LocalWorkers(Workers):
    """Local processes. Where they are forked, they share the pipeline that is already loaded.

    Each has a pipe of its own, which its death closes. The executors of Python and of loky share
    one pipe, and wait for ever if a worker is killed halfway through sending a result.
    """

    crash = (WorkerDied,)

    def __init__(self, size: int, *shared: Any) -> None:
        super().__init__(*shared)
        self._size = size
        self._processes: dict[Any, multiprocessing.Process] = {}
        self._idle: SimpleQueue = SimpleQueue()
        self._lock = threading.Lock()
        self._closed = False
        for _ in range(size):
            self._idle.put(self._start())
        self._threads = ThreadPoolExecutor(size)

    def capacity(self) -> int:
        return 3 * self._size

    def submit(self, function: Callable[..., Any], *args: Any) -> Future:
        return self._threads.submit(self._call, function, args)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in list(self._processes.values()):
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for pipe, process in self._processes.items():
            process.join()
            pipe.close()

    def _start(self) -> Any:
        pipe, far_end = multiprocessing.Pipe()
        process = multiprocessing.Process(target=_serve, args=(far_end, self._shared), daemon=True)
        process.start()
        self._processes[pipe] = process
        far_end.close()
        return pipe

    def _call(self, function: Callable[..., Any], args: tuple) -> Any:
        pipe = self._idle.get()
        try:
            pipe.send((function, args))
            result, error = pipe.recv()
        except (EOFError, OSError) as ended:
            with self._lock:
                if not self._closed:
                    dead, pipe = pipe, self._start()
                    self._processes.pop(dead).kill()
            raise WorkerDied from ended
        finally:
            self._idle.put(pipe)
        if error:
            raise error
        return result


class DaskWorkers(Workers):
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


def _serve(pipe: Any, shared: tuple) -> None:
    """A worker's loop. It ignores Ctrl-C, and exits when its parent does, even on a kill."""
    threadpool_limits(1)  # The other workers have the other cores.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent: Any = multiprocessing.parent_process()

    def end_with_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            function, args = pipe.recv()
            try:
                answer = function(*shared, *args), None
            except Exception as error:
                answer = None, error  # type: ignore[assignment]
            pipe.send(answer)
