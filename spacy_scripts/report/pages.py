"""The HTML of a story and of a report. Neither holds a script, or loads anything."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from spacy.tokens import Doc

from ..chains import Chain
from ..errors import ScriptsError
from ..evaluation.tables import SYSTEMS, with_interval
from ..events.views import chain_of, ples_of
from ..prediction import methods
from .digests import Digest
from .findings import Findings, Unusual
from .graph import graph_of
from .picture import Row, colours, rows_of
from .scoring import Progress
from .sketch import Sketch

MOST_ROWS = 16
"""The most sentences of one story that a report shows."""


@dataclass(frozen=True, repr=False)
class Picture:
    """HTML that a notebook shows when it is the value of a cell."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


def show(doc: Doc) -> Picture:
    """The picture of one story, for a notebook or to embed in a page."""
    return Picture(_render("fragment.html", **_story(doc)))


def render_story(doc: Doc) -> str:
    """The picture of one story, as a whole page."""
    return _render("story.html", **_story(doc))


def render_report(
    digests: Iterable[str],
    *,
    title: str | None = None,
    method: str = methods.DEFAULT,
    progress: Progress | None = None,
) -> str:
    """The report on the stories, as a whole page with a part for each script.

    `method` names the predictor. `progress` wraps the loop over folds, as `tqdm` does.
    """
    methods.predictor_class(method)
    scripts: dict[str, Findings] = defaultdict(Findings)
    left_out = []
    for number, text in enumerate(digests, 1):
        story = Digest.read(text)
        name = story.chain.id or f"story {number}"
        if story.chain.script and story.chain.ples:
            scripts[story.chain.script].add(name, text, story)
        else:
            left_out.append(name)
    if not scripts:
        raise ScriptsError(
            "No story has an event with a participant, so there is nothing to report. "
            "Check that the script fits the stories, with `spacy-scripts check`."
        )
    parts = [{"script": name, **found.summary(method, progress)} for name, found in scripts.items()]
    parts.sort(key=lambda part: -part["stories"])
    return _render("report.html", title=title, parts=parts, left_out=left_out, method=method)


def _story(doc: Doc) -> dict[str, Any]:
    sketch, ples = Sketch.of(doc), ples_of(doc)
    chain = chain_of(doc) if ples else Chain("", None, ())
    styles = colours(label for label, _ in sketch.labels.most_common())
    rows = rows_of(sketch, chain, [ple.surprisal for ple in ples or ()], styles)
    return {"id": doc.user_data.get("id"), "script": doc._.script, "rows": rows, "styles": styles}


def _excerpt(unusual: Unusual, styles: Mapping[str, str]) -> tuple[list[Row], int]:
    """A story's surprising sentences and its first ones, and how many more follow them."""
    rows = rows_of(unusual.story.sketch, unusual.story.chain, unusual.bits, styles)
    dull = [not any(told.surprising for told in row.ples) for row in rows]
    kept = sorted(sorted(range(len(rows)), key=dull.__getitem__)[:MOST_ROWS])
    shown = [
        replace(rows[n].shortened(), skipped=n - last - 1) for last, n in pairwise([-1, *kept])
    ]
    return shown, len(rows) - kept[-1] - 1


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
    templates.filters.update(percent="{:.0%}".format, number="{:,}".format, bits="{:.1f}".format)
    templates.globals.update(
        colours=colours,
        excerpt=_excerpt,
        graph_of=graph_of,
        systems=SYSTEMS,
        with_interval=with_interval,
    )
    return templates
