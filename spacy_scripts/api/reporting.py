"""`report`: a corpus as one HTML page."""

from functools import partial

from spacy.tokens import Doc
from tqdm import tqdm

from .. import storage
from ..corpus.writers import check_extension
from ..jobs.job import Job
from ..prediction.methods import DEFAULT, predictor_class
from ..report import digest, render_report
from .plan import Location, Plan, Stories


def report(
    stories: Stories,
    output: Location | None = None,
    *,
    script: Location | None = None,
    title: str | None = None,
    method: str = DEFAULT,
    job: Job | None = None,
) -> str:
    """The report's HTML, also written to `output` if that is given. `method` is the predictor's."""
    predictor_class(method)
    check_extension(output, ".html", ".htm")
    plan = Plan.of(stories, job, output, script=script)
    progress = partial(tqdm, desc="Scoring", disable=not plan.job.progress, leave=False)
    with plan.run(_encode_digest) as results:
        digests = (result.decode() for result in results)
        page = render_report(digests, title=title, method=method, progress=progress)
        if output is not None:
            storage.write(output, page)
    return page


def _encode_digest(doc: Doc) -> bytes:
    return digest(doc).encode()
