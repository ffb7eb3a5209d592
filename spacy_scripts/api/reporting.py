"""`report`: a corpus as one HTML page, and as tables."""

import warnings
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.tokens import Doc
from tqdm import tqdm

from .. import storage
from ..corpus.story import Story
from ..corpus.writers import check_extension, check_output
from ..errors import ScriptsError
from ..induction import Proposal
from ..induction.sampling import sample
from ..jobs.job import Job
from ..prediction.methods import predictor_class
from ..report import Report, analyse, digest
from ..report.groups import Groups
from ..report.results import TABLES
from ..scripts import bundled_scripts, load_script
from .plan import Location, Plan, Stories, annotator_for
from .scripting import induce


def report(
    stories: Stories,
    output: Location | None = None,
    *,
    script: Location | None = None,
    by: str | None = None,
    tables: Location | None = None,
    title: str | None = None,
    method: str | None = None,
    job: Job | None = None,
) -> Report:
    """The report: its HTML, which also has its tables as attributes, such as `differences`.

    The page is written to `output`, and the CSV files into the folder `tables`. With no `script`
    one is induced, and saved beside `output`. `by` names the column that defines the groups, and
    `method` a predictor to score.
    """
    if method is not None:
        predictor_class(method)
    check_extension(output, ".html", ".htm")
    plan = Plan.of(stories, job, output, script=script, events=False, keep_analysis=True)
    if tables is not None:
        _check_folder(Path(tables), plan)
    if by is not None:  # A wrong column is found before the long work.
        Groups.by(by, [record.columns for record in plan.corpus if isinstance(record, Story)])
    proposal, saved, notes = None if plan.finds_events else _induced(plan), None, []
    with TemporaryDirectory() as scratch:
        if proposal:
            script = _save_new(str(proposal), Path(output or Path(scratch, "script.yml")))
            saved = script if output else None
            notes.append(_note_on(proposal, saved))
            annotator = annotator_for(
                plan.job, script, parsed=plan.survey.parsed, keep_analysis=True
            )
            plan = replace(plan, annotator=annotator)
        own = load_script(script) if script and script not in ("auto", *bundled_scripts()) else None
        progress = partial(tqdm, desc="Scoring", disable=not plan.job.progress, leave=False)
        with plan.run(_encode_digest) as results:
            digests = (result.decode() for result in results)
            findings = analyse(digests, by=by, script=own, method=method, progress=progress)
            page = Report.of(findings, title, notes)
            page.script_text, page.script_file = proposal.text if proposal else None, saved
            if tables is not None:
                findings.write_tables(tables)
            if output is not None:
                storage.write(output, page)
    return page


def _check_folder(folder: Path, plan: Plan) -> None:
    if folder.exists() and not folder.is_dir():
        raise ScriptsError(f"{folder} is a file. Give --tables a folder.")
    for name in TABLES:
        check_output(folder / f"{name}.csv", plan.corpus)


def _induced(plan: Plan) -> Proposal:
    """A script named after the stories' file. Only the sample that it rests on is parsed."""
    texts = (s.text for s in plan.corpus if isinstance(s, Story) and s.text.strip())
    name = plan.corpus.path.name.partition(".")[0].strip("- ") or "stories"
    # A story that fails here is reported when all are read.
    job = replace(plan.job, on_problem=lambda skipped: None)
    proposal = induce(sample(texts)[0], name=name, job=job)
    for warning in proposal.warnings:
        warnings.warn(warning, stacklevel=3)
    return proposal


def _save_new(script: str, page: Path) -> Path:
    """Save beside the page, under the first name that is free or that holds this very script."""
    page.parent.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        path = page.with_name(f"{page.stem}{f'-{number}' if number > 1 else ''}.yml")
        with suppress(FileExistsError), path.open("xb") as file:
            file.write(script.encode())
        if path.is_file() and path.read_bytes() == script.encode():
            break
    return path


def _note_on(proposal: Proposal, saved: Path | None) -> str:
    edit = f" To change them, edit {saved.name} and give it as --script." if saved else ""
    return f"The steps and participants were induced from {proposal.stories:,} stories.{edit}"


def _encode_digest(doc: Doc) -> bytes:
    return digest(doc).encode()
