import errno
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import psutil
import pytest
from jobs import toy
from jobs.cluster import scheduler

from spacy_scripts.corpus.reader import Corpus
from spacy_scripts.errors import ScriptsError
from spacy_scripts.jobs.job import Job, SkippedStory
from spacy_scripts.jobs.workers import LocalWorkers, WorkerDied


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def shards(folder):
    return sorted((folder / ".out.job").glob("*.shard"))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def stuck_job(folder):
    """A job in a process of its own, with five shards finished and the sixth waiting."""
    toy.make_corpus(folder, {55: "wait"})
    with subprocess.Popen(
        [sys.executable, toy.__file__, folder],
        stderr=subprocess.PIPE,
        # A shell's background job ignores SIGINT, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as job:
        try:
            until(lambda: len(shards(folder)) == 5)
            yield job
        finally:
            job.kill()


@pytest.fixture
def unfinished(tmp_path, monkeypatch):
    """A folder whose job ran out of disk after a few shards."""
    toy.make_corpus(tmp_path)
    room = iter(range(5))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(ScriptsError, match="No space.*resume"):
        patch.setattr(os, "fsync", fsync)
        toy.run(tmp_path, {"script": "a", "model": "a"})
    (tmp_path / "log").unlink()
    return tmp_path


def test_a_pool_gives_the_same_and_a_small_input_starts_none(tmp_path, monkeypatch):
    def processes(**options):
        assert toy.run(tmp_path, **options) == toy.expected()
        found = {int(line.split()[1]) for line in (tmp_path / "log").read_text().splitlines()}
        (tmp_path / "log").unlink()
        assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out"]
        return found

    monkeypatch.setattr("spacy_scripts.jobs.workers.local_cores", lambda: 2)
    toy.make_corpus(tmp_path)
    assert processes(workers=1) == {os.getpid()}
    assert os.getpid() not in processes()
    (tmp_path / "in.csv").write_text("id,text\n" + "".join(f"{n},Hi.\n" for n in toy.expected()))
    assert processes() == {os.getpid()}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_job_leaves_no_worker_and_resumes(tmp_path, how):
    with stuck_job(tmp_path) as job:
        workers = psutil.Process(job.pid).children()
        job.send_signal(how)
        until(lambda: job.poll() is not None and all(map(has_ended, workers)))
    assert len(workers) >= 2 and not (tmp_path / "out").exists()
    (tmp_path / "log").unlink()
    (tmp_path / "go").touch()
    assert toy.run(tmp_path, workers=1) == toy.expected()
    assert toy.numbers(tmp_path / "log") == toy.expected(without=range(50))


def test_two_jobs_cannot_share_an_output(tmp_path):
    def task(stories):
        if stories[0].id == "50":
            with pytest.raises(ScriptsError, match="Another job"):
                toy.run(tmp_path, restart=True)
        return toy.task(stories)

    toy.make_corpus(tmp_path)
    assert toy.run(tmp_path, task=task, workers=1) == toy.expected()


def test_a_full_disk_keeps_the_finished_shards(unfinished):
    assert not (unfinished / "out").exists() and len(shards(unfinished)) == 4
    shards(unfinished)[1].write_bytes(shards(unfinished)[1].read_bytes()[:-5])
    assert toy.run(unfinished, {"script": "a", "model": "a"}, workers=1) == toy.expected()
    assert toy.numbers(unfinished / "log") == [*range(10, 20), *range(40, toy.STORIES)]


def test_no_room_for_the_output_keeps_the_old_one(tmp_path):
    toy.make_corpus(tmp_path)
    (tmp_path / "out").write_text("old")
    job = subprocess.run(
        [sys.executable, toy.__file__, tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5)),
        capture_output=True,
        text=True,
    )
    assert job.returncode == 1 and "Cannot write" in job.stderr and "Traceback" not in job.stderr
    assert (tmp_path / "out").read_text() == "old"
    (tmp_path / "log").unlink()
    assert toy.run(tmp_path) == toy.expected()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out"]


@pytest.mark.parametrize("what", ["input", "script", "model"])
def test_a_change_is_refused_until_restart(unfinished, what):
    fingerprint = {"script": "a", "model": "a"}
    if what == "input":
        toy.make_corpus(unfinished, {toy.STORIES - 1: "other"})
    else:
        fingerprint[what] = "b"
    with pytest.raises(ScriptsError, match=f"the {what} changed.*--restart"):
        toy.run(unfinished, fingerprint)
    assert len(shards(unfinished)) == 4
    assert toy.run(unfinished, fingerprint, restart=True, workers=1) == toy.expected()
    assert toy.numbers(unfinished / "log") == toy.expected()


def test_an_input_edited_during_the_job_is_refused_and_leaves_no_trace(tmp_path):
    toy.make_corpus(tmp_path)
    corpus = Corpus(tmp_path / "in.csv")
    job = Job(workers=1).run(toy.task, corpus, corpus.survey(), tmp_path / "out")
    toy.make_corpus(tmp_path, {3: "edited"})
    with pytest.raises(ScriptsError, match="changed while it was read"), job as results:
        list(results)
    toy.make_corpus(tmp_path)
    assert toy.run(tmp_path) == toy.expected()
    assert "edited" not in (tmp_path / "out").read_text()


def test_a_killed_worker_loses_nothing(tmp_path):
    toy.make_corpus(tmp_path, {33: "die-once"})
    assert toy.run(tmp_path, workers=2) == toy.expected()
    assert (tmp_path / "died").exists()


def test_a_story_that_kills_its_worker_is_the_only_one_lost(tmp_path):
    toy.make_corpus(tmp_path, {33: "die", 47: "die"})
    with pytest.warns(SkippedStory, match="worker died") as warned:
        assert toy.run(tmp_path, workers=2) == toy.expected(without=[33, 47])
    skipped = [str(warning.message) for warning in warned if warning.category is SkippedStory]
    assert len(skipped) == 2 and "in.csv, line 35 (id 33)" in skipped[0]


def test_workers_that_always_die_stop_the_job(tmp_path):
    toy.make_corpus(tmp_path)
    with pytest.raises(ScriptsError, match="die before they read"):
        toy.run(tmp_path, task=toy.die, workers=2)


def test_a_dask_cluster_gives_the_same_though_a_worker_is_killed(tmp_path):
    toy.make_corpus(tmp_path, {33: "die-once"})
    with scheduler(tmp_path, workers=2, threads=1) as address:
        assert toy.run(tmp_path, scheduler=address) == toy.expected()
    assert (tmp_path / "died").exists()
    assert f" {os.getpid()}\n" not in (tmp_path / "log").read_text()


def test_a_worker_killed_while_it_answers_does_not_hang_the_pool():
    with closing(LocalWorkers(2)) as pool:
        with pytest.raises(WorkerDied):
            pool.submit(toy.die_while_answering).result(timeout=120)
        assert [pool.submit(abs, -n).result(timeout=120) for n in range(4)] == [0, 1, 2, 3]
