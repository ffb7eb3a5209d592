"""The HTML of a story and of a report. Neither holds a script, or loads anything."""

from collections import Counter, defaultdict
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
from ..participants.views import script_of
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


def _stories(docs: Doc | Iterable[Doc]) -> list[dict[str, Any]]:
    docs = [docs] if isinstance(docs, Doc | str) else list(docs)
    sketches = [Sketch.of(doc) for doc in docs]
    labels = Counter(mention.label for sketch in sketches for mention in sketch.mentions)
    styles = colours(label for label, _ in labels.most_common())
    return [_story(doc, sketch, styles) for doc, sketch in zip(docs, sketches, strict=True)]


def _story(doc: Doc, sketch: Sketch, styles: Mapping[str, str]) -> dict[str, Any]:
    bits = [ple.surprisal for ple in ples_of(doc) or ()]
    chain = chain_of(doc) if bits else Chain("", None, ())
    labels = sketch.labels
    return {
        "id": doc.user_data.get("id"),
        "script": script_of(doc),
        "rows": rows_of(sketch, chain, bits, styles),
        "styles": {label: style for label, style in styles.items() if label in labels},
    }


def _excerpt(unusual: Unusual, styles: Mapping[str, str]) -> tuple[list[Row], int]:
    """A story's surprising sentences and its first ones, and how many more follow them."""
    rows = rows_of(unusual.story.sketch, unusual.story.chain, unusual.bits, styles)
    dull = [not any(surprising for _, _, surprising in row.ples) for row in rows]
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
