"""`report`: a corpus as one HTML page, and as tables."""

import warnings
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.tokens import Doc
from tqdm import tqdm

from .. import induction, storage
from ..corpus.story import Story
from ..corpus.writers import check_extension, check_output
from ..errors import ScriptsError
from ..induction.sampling import sample
from ..jobs.annotator import reusing
from ..jobs.job import Job
from ..prediction.methods import predictor_class
from ..report import Report, analyse, digest
from ..report.groups import Groups
from ..report.results import TABLES
from ..scripts import bundled_scripts, load_script
from .plan import Location, Plan, Stories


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
        Groups.by(by, [r.columns for r in plan.corpus if isinstance(r, Story) and r.text.strip()])
    proposal, saved, notes = None, None, []
    with ExitStack() as stack:
        if not plan.finds_events:
            proposal, docs = _induced(plan)
            stack.enter_context(reusing(plan.annotator, docs))
            beside = output or Path(stack.enter_context(TemporaryDirectory()), "script")
            script = _save_new(proposal.text, Path(beside))
            saved = script if output else None
            notes.append(_note_on(proposal, saved))
            plan = replace(plan, annotator=replace(plan.annotator, script=str(script.resolve())))
        own = load_script(script) if script and script not in ("auto", *bundled_scripts()) else None
        progress = partial(tqdm, desc="Scoring", disable=not plan.job.progress, leave=False)
        digests = (result.decode() for result in stack.enter_context(plan.run(_encode_digest)))
        # The boilerplate of a DocBin's or a saved pipeline's script is not known, and is sought.
        is_known = not own and (script or plan.job.keep_boilerplate)
        aside = plan.annotator.boilerplate if is_known else None
        findings = analyse(
            digests, by=by, script=own, method=method, progress=progress, boilerplate=aside
        )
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


def _induced(plan: Plan) -> tuple[induction.Proposal, list[Doc]]:
    """The script that `induce` gives, named after the stories' file, and the Docs of its sample."""
    only = frozenset(sample(range(plan.survey.records))[0])
    # A record that is left out here is reported when all are read.
    job = replace(plan.job, on_problem=lambda skipped: None)
    with replace(plan, job=job, output=None, only=only).docs() as parsed:
        docs = list(parsed)
    name = plan.corpus.path.name.partition(".")[0].strip("- ") or "stories"
    proposal = induction.induce(docs, name)
    for warning in proposal.warnings:
        warnings.warn(warning, stacklevel=3)
    return proposal, docs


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


def _note_on(proposal: induction.Proposal, saved: Path | None) -> str:
    edit = f" To change them, edit {saved.name} and give it as --script." if saved else ""
    return f"The steps and participants were induced from {proposal.stories:,} stories.{edit}"


def _encode_digest(doc: Doc) -> bytes:
    return digest(doc).encode()
