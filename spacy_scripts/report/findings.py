"""From digests to the report's result."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf

import numpy as np

from ..errors import ScriptsError
from ..prediction.methods import predictor_class
from ..scripts import Script
from ..scripts.boilerplate import certain_boilerplate
from ..steps.usual import step_of
from .comparisons import Comparer
from .counts import ScriptCounts
from .digests import Digest, DigestChains
from .groups import NO_GROUP, Groups
from .paths import ARROW, add_paths, breaks
from .ranking import Sentence, peaks
from .results import WHOLE_STORY, Findings, Part, StoryRow
from .scoring import Progress, cloze_scores
from .stories import StoryText, without_boilerplate


def analyse(
    digests: Iterable[str],
    *,
    by: str | None = None,
    script: Script | None = None,
    method: str | None = None,
    progress: Progress | None = None,
    boilerplate: Sequence[str] | None = None,
) -> Findings:
    """What usually happens, where it goes wrong, how groups differ, and what is extraordinary.

    `by` names one of the stories' columns. `script` is the file that they were read with, which
    gives the order of its steps and its boilerplate. Without either, `boilerplate` is found here.
    `method` names a predictor to score, and `progress` wraps the loop over its folds.
    """
    if method is not None:
        predictor_class(method)
    kept, names, blank, texts, columns, typed = [], [], [], [], [], set()
    for number, digest in enumerate(digests, 1):
        story = Digest.read(digest)
        name = f"story {number}" if story.id is None else story.id
        if not story.sketch.text.strip():
            blank.append(name)
            continue
        kept.append(digest)
        names.append(name)
        texts.append(story.sketch.text)
        columns.append(story.columns if by else {})
        if any(event.happened and step_of(event, True) for event in story.chain.told):
            typed.add(story.chain.script)
    if boilerplate is None:
        boilerplate = script.boilerplate if script else list(certain_boilerplate(texts))
    findings = Findings([], Groups.by(by, columns) if by else None, Counter(), blank)
    scripts: dict[str, ScriptCounts] = {}
    sentences: dict[str, list[Sentence]] = {}
    for number, (name, digest) in enumerate(zip(names, kept, strict=True)):
        story, found = without_boilerplate(Digest.read(digest), boilerplate)
        findings.boilerplate.update(found.keys())
        findings.texts.append(StoryText.of(name, story))
        sentences.setdefault(story.sketch.text, story.sentences)
        if own := story.chain.script:
            if own not in scripts:
                scripts[own] = ScriptCounts(own, own in typed)
            scripts[own].add(number, story, found)
    listed = list(script.steps) if script else []
    for counts in sorted(scripts.values(), key=lambda counts: -len(counts.stories)):
        chains = DigestChains([kept[n] for n in counts.stories])
        cloze = cloze_scores(chains, method, progress) if method else None
        part = Part(counts.script, counts.stories, counts.events, counts.steps(listed), cloze)
        _add_part(findings, part, counts, listed)
    if not findings.participants:
        raise ScriptsError(
            "No story has an event with a participant, so there is nothing to report. "
            "Check that the script fits the stories, with `spacy-scripts check`."
        )
    _add_stories(findings, sentences)
    return findings


def _add_part(findings: Findings, part: Part, counts: ScriptCounts, listed: Sequence[str]) -> None:
    findings.parts.append(part)
    counts.add_steps(findings, part.steps, listed)
    counts.add_participants(findings)
    counts.add_failures(findings)
    add_paths(findings, counts, part.steps)
    comparer = Comparer(counts, findings)
    if findings.groups:
        comparer.add_differences(findings.groups)
    comparer.add_precursors()


def _add_stories(findings: Findings, sentences: dict[str, list[Sentence]]) -> None:
    """A row for each story. `sentences` has those of each distinct text."""
    texts, groups = findings.texts, findings.groups
    of_text = dict(zip(sentences, peaks(list(sentences.values())), strict=True))
    found = [of_text[story.text] for story in texts]
    order = np.argsort([-peak.score if peak else inf for peak in found], kind="stable")
    ranks = (np.argsort(order) + 1).tolist()
    courses: dict[int, tuple[str | None, str, str | None]] = {}
    for script, numbers, _, steps, _ in findings.parts:
        broken = breaks(steps, [len(texts[n].text) for n in numbers])
        for position, (number, taken) in enumerate(zip(numbers, steps.stories, strict=True)):
            path = ARROW.join(steps.steps[step].name for step in taken)
            courses[number] = script, path, broken.get(position)
    for number, (story, peak) in enumerate(zip(texts, found, strict=True)):
        own, path, last = courses.get(number, (None, "", None))
        group = groups.of_story[number] if groups else NO_GROUP
        row = StoryRow(
            id=story.id,
            unusual_rank=ranks[number],
            score=peak.score if peak else None,
            sentence=" ".join(story.text[peak.start : peak.end].split()) if peak else "",
            script=own,
            group=groups.names[group] if groups and group != NO_GROUP else None,
            words=len(story.text.split()),
            steps=path,
            breaks_off_after=last,
        )
        findings.stories.append(row)
        findings.places[row] = np.array([[number, peak.start if peak else WHOLE_STORY]])
