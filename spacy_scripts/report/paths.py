"""The commonest ways through the steps, and the stories that stop short of the end."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..steps.usual import Steps
from .counts import ScriptCounts
from .items import STEP, Item
from .results import Findings, StepPath

ARROW = " → "
# Set by judgement.
MOST_STEPS = 12
COMMON = 0.05
"""The share of the stories that must tell a step for it to be one of the main ones."""
MOST_PATHS = 6
MIN_PATH_STORIES = 3
KEPT_BY_EXTENSION = 0.6
"""A path gains a step if this share of its stories also take that one."""
USUAL = 0.4
"""A story breaks off only if it stops before a step that this share of the stories tell."""
MOST_BROKEN_OFF = 0.1
"""And only if no more than this share of the stories stop as early."""

Path = tuple[int, ...]


def main_steps(steps: Steps) -> list[int]:
    """The positions of the commonest steps, in their order."""
    least = max(COMMON, 2 / len(steps.stories))
    common = steps.order(least, MOST_STEPS) or steps.order(0, MOST_STEPS)
    return [steps.steps.index(step) for step in common]


def add_paths(findings: Findings, counts: ScriptCounts, steps: Steps) -> None:
    """The commonest paths of all the script's stories, and of each group's."""
    main = set(main_steps(steps))
    taken = {
        number: tuple(step for step in story if step in main)
        for number, story in zip(counts.stories, steps.stories, strict=True)
    }
    sets: dict[str | None, list[int]] = {None: counts.stories}
    if groups := findings.groups:
        for name, own in groups.contrasts(counts.stories):
            sets[name] = [n for n in counts.stories if groups.of_story[n] in own]
    for group, numbers in sets.items():
        for path in commonest_paths([taken[n] for n in numbers]):
            names = [steps.steps[step].name for step in path]
            stories = [n for n in numbers if _follows(taken[n], path)]
            share = len(stories) / len(numbers)
            row = StepPath(counts.script, group, ARROW.join(names), share, len(stories))
            places = np.concatenate([counts.index.places(Item(STEP, name)) for name in names])
            findings.paths.append(row)
            findings.places[row] = np.unique(places[np.isin(places[:, 0], stories)], axis=0)


def commonest_paths(stories: Sequence[Path]) -> list[Path]:
    """Runs of three steps, and then of two, made as long as most of their stories allow."""
    distinct = Counter(stories)
    found: dict[Path, int] = {}
    for length in 3, 2:
        counts: Counter[Path] = Counter()
        for story, copies in distinct.items():
            counts.update(dict.fromkeys(combinations(story, length), copies))
        for path, count in counts.most_common():
            if count < MIN_PATH_STORIES or len(found) == MOST_PATHS:
                break
            if not any(_follows(other, path) and 2 * n > count for other, n in found.items()):
                longer, count = _extended(path, count, distinct)
                found[longer] = count
    return sorted(found, key=lambda path: -found[path])


def _extended(path: Path, count: int, stories: Counter[Path]) -> tuple[Path, int]:
    least = max(MIN_PATH_STORIES, KEPT_BY_EXTENSION * count)
    while True:
        longer: Counter[Path] = Counter()
        for story, copies in stories.items():
            if _follows(story, path):
                for added in (step for step in story if step not in path):
                    longer[tuple(s for s in story if s == added or s in path)] += copies
        if max(longer.values(), default=0) < least:
            return path, count
        [(path, count)] = longer.most_common(1)


def _follows(story: Path, path: Path) -> bool:
    return tuple(step for step in story if step in path) == path


def breaks(steps: Steps, lengths: Sequence[int]) -> dict[int, str]:
    """The stories that break off, by position, each with its last step.

    Such a story takes two or more main steps, and none of the usual ones that come after them. One
    that is under half the median length may only be brief.
    """
    main = main_steps(steps)
    taken = [[step for step in story if step in main] for story in steps.stories]
    lasts = np.array([max(story) for story in taken if len(story) > 1])
    found, shortest = {}, np.median(lengths) / 2
    for position, story in enumerate(taken):
        if len(story) < 2 or lengths[position] < shortest:
            continue
        last = steps.steps[max(story)]
        later = [steps.steps[n] for n in main if n > max(story)]
        shares = [step.share for step in later if (last.name, step.name) in steps.supported]
        if max(shares, default=0) >= USUAL and np.mean(lasts <= max(story)) <= MOST_BROKEN_OFF:
            found[position] = last.name
    return found
