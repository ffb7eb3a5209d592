"""`induce` and `check`: finding a corpus's script, and help with editing it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .. import induction, storage
from ..corpus.writers import check_extension
from ..induction import Coverage, Proposal
from ..induction.sampling import sample
from ..jobs.job import Job
from ..scripts import bundled_scripts, load_script
from .plan import Location, Plan, Stories


def induce(
    stories: Stories,
    output: Location | None = None,
    *,
    participants: Sequence[str] = (),
    name: str | None = None,
    job: Job | None = None,
) -> Proposal:
    """A script proposed from raw stories, and written to `output` if that is given.

    With `participants` it has those, and takes only their senses from the stories. Of a corpus of
    over 300 stories, only a seeded sample is parsed.
    """
    check_extension(output, ".yml", ".yaml", ".txt")
    plan = Plan.of(stories, job, output, events=False)
    with replace(plan, only=frozenset(sample(range(plan.survey.records))[0])).docs() as docs:
        name = name or Path(output or "induced").stem
        proposal = induction.induce(docs, name, participants)
        if output is not None:
            storage.write(output, str(proposal))
    return proposal


def check(script: Location, stories: Stories, *, job: Job | None = None) -> Coverage:
    """What each participant and step catches, and the frequent nouns and events that none does."""
    loaded, job = load_script(script), job or Job()
    plan = Plan.of(stories, job, events=False, many=False)
    boilerplate = plan.boilerplate() if script in bundled_scripts() else ()
    with plan.docs() as docs:
        return induction.check(loaded, docs, job.labeller, boilerplate)
