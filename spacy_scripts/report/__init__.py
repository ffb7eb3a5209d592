"""Pictures: one story in a notebook or a page, and the report on a corpus."""

from .digests import digest
from .findings import analyse
from .pages import Report, render_report, render_story, show
from .results import Findings

__all__ = ["Findings", "Report", "analyse", "digest", "render_report", "render_story", "show"]
