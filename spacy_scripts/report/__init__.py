"""Pictures: one story in a notebook or a page, and the report on a corpus."""

from .digests import digest
from .pages import render_report, render_story, show

__all__ = ["digest", "render_report", "render_story", "show"]
