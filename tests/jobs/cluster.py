from contextlib import contextmanager
from pathlib import Path

from distributed import LocalCluster


@contextmanager
def scheduler(folder, workers, threads):
    """The address of a real Dask scheduler on loopback, with worker processes."""
    with LocalCluster(
        n_workers=workers,
        threads_per_worker=threads,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=folder / "dask",
        env={"PYTHONPATH": str(Path(__file__).parents[1])},
    ) as cluster:
        yield cluster.scheduler_address
