"""`induce`, `senses` and `check`: finding a corpus's script, and help with editing it.

Induction is imported at its first use, so that the other commands do not wait for SciPy.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..jobs.job import Job
from ..scripts import load_script
from .plan import Location, Plan, Stories, write_text

if TYPE_CHECKING:
    from ..induction import Coverage, Proposal, Senses


def induce(
    stories: Stories,
    output: Location | None = None,
    *,
    participants: Sequence[str] = (),
    name: str | None = None,
    job: Job | None = None,
) -> "Proposal":
    """A script proposed from raw stories, and written to `output` if that is given.

    With `participants` it has those, and takes only their senses from the stories.
    """
    from .. import induction

    with Plan.of(stories, job, output, events=False).docs() as docs:
        name = name or Path(output or "induced").stem
        proposal = induction.induce(docs, name, participants)
        if output is not None:
            write_text(output, str(proposal))
    return proposal


def senses(word: str) -> "Senses":
    """A noun's synsets, each with its gloss and hypernyms."""
    from .. import induction

    return induction.senses(word)


def check(script: Location, stories: Stories, *, job: Job | None = None) -> "Coverage":
    """What each of the script's labels catches, and the frequent nouns that none does."""
    from .. import induction

    loaded, job = load_script(script), job or Job()
    with Plan.of(stories, job, events=False).docs() as docs:
        return induction.check(loaded, docs, job.labeller)
