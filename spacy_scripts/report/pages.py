"""The HTML of a story and of a report. Neither loads anything."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from spacy.tokens import Doc

from ..chains import Chain
from ..evaluation.tables import SYSTEMS, with_interval
from ..events.views import chain_of, events_of, ples_of
from ..participants.views import script_of
from .findings import analyse
from .page_data import PageData
from .picture import colours, rows_of, slots
from .results import TABLES, Findings
from .scoring import Progress
from .selection import PartView, most_unusual
from .sketch import Sketch


@dataclass(frozen=True, repr=False)
class Picture:
    """HTML that a notebook shows when it is the value of a cell."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


class Report(str):
    """The page's HTML. It also has the attributes of its `findings`, such as `differences`."""

    findings: Findings
    script_text: str | None = None
    """The file of the script that was induced for it, if one was."""
    script_file: Path | None = None
    """Where that was saved."""

    @classmethod
    def of(
        cls, findings: Findings, title: str | None = None, notes: Iterable[str] = ()
    ) -> "Report":
        """The page, with a part for each script. `notes` are added at its end."""
        code = (files(__package__) / "templates" / "report.js").read_text(encoding="utf-8")
        html = _render(
            "report.html",
            title=title,
            notes=notes,
            findings=findings,
            parts=[PartView(findings, part) for part in findings.parts],
            unusual=most_unusual(findings),
            styles=colours(dict.fromkeys(row.participant for row in findings.participants)),
            data=PageData(findings),
            code=code,
            code_hash=base64.b64encode(hashlib.sha256(code.encode()).digest()).decode(),
        )
        report = cls(html)
        report.findings = findings
        return report

    def __getattr__(self, name: str) -> Any:
        if name in (*TABLES, "evidence", "write_tables"):
            return getattr(self.findings, name)
        raise AttributeError(f"A report has no '{name}'. Its tables are: {', '.join(TABLES)}.")

    def __repr__(self) -> str:
        return f"<Report on {len(self.findings.stories):,} stories: {', '.join(TABLES)}>"

    def _repr_html_(self) -> str:
        style = "width:100%;height:720px;border:0"
        return f'<iframe title="Report" style="{style}" srcdoc="{escape(self)}"></iframe>'


def show(docs: Doc | Iterable[Doc]) -> Picture:
    """The picture of a story, or of several in the same colours, for a notebook or to embed."""
    return Picture(_render("fragment.html", stories=_stories(docs)))


def render_story(docs: Doc | Iterable[Doc]) -> str:
    """The same picture, as a whole page."""
    return _render("story.html", stories=_stories(docs))


def render_report(
    digests: Iterable[str],
    *,
    title: str | None = None,
    by: str | None = None,
    method: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """The report on the stories, as a whole page. All but `title` are as for `analyse`."""
    return Report.of(analyse(digests, by=by, method=method, progress=progress), title)


def _stories(docs: Doc | Iterable[Doc]) -> list[dict[str, Any]]:
    docs = [docs] if isinstance(docs, Doc | str) else list(docs)
    sketches = [Sketch.of(doc) for doc in docs]
    labels = Counter(mention.label for sketch in sketches for mention in sketch.mentions)
    styles = colours(label for label, _ in labels.most_common())
    return [_story(doc, sketch, styles) for doc, sketch in zip(docs, sketches, strict=True)]


def _story(doc: Doc, sketch: Sketch, styles: Mapping[str, str]) -> dict[str, Any]:
    bits = [ple.surprisal for ple in ples_of(doc) or ()]
    chain = chain_of(doc) if events_of(doc) else Chain("", None, ())
    labels = sketch.labels
    return {
        "id": doc.user_data.get("id"),
        "script": script_of(doc),
        "rows": rows_of(sketch, chain, bits, styles),
        "styles": {label: style for label, style in styles.items() if label in labels},
    }


def _render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(
        # Halves go up, as they do in the page's script.
        percent=lambda share: f"{int(100 * share + 0.5)}%",
        points=lambda share: f"{round(100 * share):+d}".replace("-", "−"),
        words=lambda name: name.replace("_", " "),
        number="{:,}".format,
        bits="{:.1f}".format,
    )
    templates.globals.update(slots=slots, systems=SYSTEMS, with_interval=with_interval)
    return templates
