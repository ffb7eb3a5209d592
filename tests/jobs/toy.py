"""A job with no parser in it, so that faults can be tried quickly, in any process."""

import os
import signal
import sys
import time
from multiprocessing.connection import Connection
from pathlib import Path

from spacy_scripts.corpus.reader import Corpus
from spacy_scripts.errors import ScriptsError
from spacy_scripts.jobs.job import Job
from spacy_scripts.storage import atomic

STORIES = 120


def make_corpus(folder, special=None):
    """Some twelve shards. `special` gives the first word of chosen stories."""
    words = [(special or {}).get(number, "plain") for number in range(STORIES)]
    lines = (f"{number},{word} {'x' * 1950}\n" for number, word in enumerate(words))
    (folder / "in.csv").write_text("id,text\n" + "".join(lines))


def expected(without=()):
    return [number for number in range(STORIES) if number not in without]


def numbers(path):
    return [int(line.split()[0]) for line in path.read_text().splitlines()]


def task(stories):
    """Logs each story beside the corpus. A story's first word can ask for a fault."""
    for story in stories:
        folder = Path(story.place.rsplit(",", 1)[0]).parent
        with (folder / "log").open("a") as log:
            log.write(f"{story.id} {os.getpid()}\n")
        word = story.text.split()[0]
        while word == "wait" and not (folder / "go").exists():
            time.sleep(0.01)
        if word == "die" or (word == "die-once" and not (folder / "died").exists()):
            (folder / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
    return [f"{story.id} {story.text}\n".encode() for story in stories]


def die(stories):
    os.kill(os.getpid(), signal.SIGKILL)


def die_while_answering():
    def send_half(pipe, data):
        os.write(pipe.fileno(), data[: len(data) // 2])
        die([])

    Connection._send = send_half
    return bytes(100)


def run(folder, fingerprint=None, task=task, **options):
    corpus, output = Corpus(folder / "in.csv"), folder / "out"
    job = Job(**options).run(task, corpus, corpus.survey(), output, fingerprint)
    with job as results, atomic(output) as draft:
        draft.write_bytes(b"".join(results))
    return numbers(output)


if __name__ == "__main__":
    try:
        run(Path(sys.argv[1]), workers=2)
    except ScriptsError as error:
        sys.exit(str(error))
