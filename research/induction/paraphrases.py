"""Script files such as a user writes, made from gold steps, to train and score paraphrases."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from research.corpora.gold import GoldStory
from research.induction.fitting import Examples
from spacy_scripts.chains import VERB
from spacy_scripts.script_set import ScriptSet
from spacy_scripts.scripts import Script
from spacy_scripts.steps.paraphrases import ParaphrasedSteps
from spacy_scripts.steps.phrases import occurrences
from spacy_scripts.steps.verbs import LIGHT_VERBS, NON_STEP_VERBS

# Set by judgement: how many phrases a step has, and what share of the steps a file has.
_FILES = ((1, 1.0), (3, 1.0), (2, 0.5), (6, 0.8))

Labels = list[dict[int, str]]


def participant_labels(script: Script, stories: Sequence[GoldStory], method: str) -> Labels:
    """Each story's participants under a script that has only a file."""
    labeler = ScriptSet(method, False, {script.name: replace(script, steps={})}, [])
    return [labeler(story.read(method)).labels() for story in stories]


def written_steps(
    script: Script, stories: Sequence[GoldStory], labels: Labels, method: str, size: int
) -> dict[str, tuple[str, ...]]:
    """For each gold step, its `size` commonest phrases in some stories."""
    counts: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for story, own in zip(stories, labels, strict=True):
        for event in occurrences(story.read(method), own):
            phrase = str(event.phrase(script.protagonist))
            if event.kind == VERB and phrase not in LIGHT_VERBS | NON_STEP_VERBS:
                counts[phrase][story.events.get(story.tree.tokens[event.word])] += 1
    steps: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for phrase, own_steps in counts.items():
        step, count = own_steps.most_common(1)[0]
        if step:
            steps[step][phrase] = count
    return {step: tuple(p for p, _ in own.most_common(size)) for step, own in steps.items()}


def paraphrase_examples(script: Script, stories: Sequence[GoldStory], method: str) -> Examples:
    """For several files, a choice among the entries for each verb that no entry fits."""
    labels, random = participant_labels(script, stories, method), Random(0)
    rows, right, sizes, names = [], [], [], []
    for number, (size, share) in enumerate(_FILES):
        half = slice(number % 2, None, 2)
        steps = written_steps(script, stories[half], labels[half], method, size)
        kept = {step: entries for step, entries in steps.items() if random.random() < share}
        tagger = ParaphrasedSteps(replace(script, steps=kept))
        for story, own in list(zip(stories, labels, strict=True))[1 - number % 2 :: 2]:
            analysis = story.read(method)
            if events := [e for e in tagger.split(analysis, own)[1] if e.kind == VERB]:
                features = tagger.features(analysis, events)
                names, columns = list(features), np.broadcast_arrays(*features.values())
                rows.append(np.stack(columns, axis=-1, dtype=np.float32).reshape(-1, len(names)))
                gold = [story.events.get(story.tree.tokens[event.word]) for event in events]
                right += [step == wanted for wanted in gold for step in tagger.steps]
                sizes += [len(tagger.steps)] * len(events)
    return Examples(
        names, np.concatenate(rows), np.array(right), np.ones(len(sizes)), np.array(sizes)
    )
