"""A script proposed from raw stories."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc

from ..clusters import Resolver
from ..errors import ScriptsError
from ..scripts import Script, bundled_scripts
from ..wordnet import nouns
from .counts import NounCounts, with_words
from .entries import Entry, describe
from .groups import Noun, NounVocabulary, salience
from .layout import script_file
from .names import name_of, unused
from .protagonist import protagonist_among, protagonist_label, protagonist_nouns

MIN_SALIENCE = 0.15
FREQUENT_SHARE = 0.5
MAX_PARTICIPANTS = 20
SUGGESTIONS = 8
ENOUGH_STORIES = 15


@dataclass(frozen=True)
class Proposal:
    """An induced script. `str` gives its file, with the evidence in comments."""

    script: Script
    stories: int
    warnings: list[str]
    text: str

    def __str__(self) -> str:
        return self.text


def induce(
    docs: Iterable[Doc], name: str = "induced", participants: Sequence[str] = ()
) -> Proposal:
    """A script for parsed stories, which are read once.

    With `participants`, the script has those and a protagonist. A `name` that a bundled script
    has gains the prefix `my_`, because shipped models are found by a script's name.
    """
    if not (name := " ".join(name.split())):
        raise ScriptsError("The script's name is empty. Give it one, such as 'clinic'.")
    labels, counts = _labels(participants), NounCounts()
    for analysis in analyses(docs, "induce"):
        counts.add(analysis.tree, Resolver.shipped()(analysis, None, labels))
    return propose(counts, f"my_{name}" if name in bundled_scripts() else name, labels)


def propose(counts: NounCounts, name: str, labels: Mapping[str, str]) -> Proposal:
    """The script for a corpus. `labels` has the user's own participants, each under its term."""
    vocabulary = NounVocabulary(counts, list(labels))
    labeled, others = _protagonist_and_named(counts, vocabulary, labels)
    recurring = [group for group in others if sum(word.usage.stories for word in group) > 1]
    recurring.sort(key=salience, reverse=True)
    salient = sum(salience(group) >= MIN_SALIENCE for group in recurring[: MAX_PARTICIPANTS - 1])
    if not labels and not salient:
        raise ScriptsError(
            f"No noun recurs enough in the stories ({counts.stories} read) to be a participant. "
            f"Give {ENOUGH_STORIES} or more about one situation, or name the participants."
        )
    size = len(labeled) if labels else 1 + salient
    for group in recurring[: size - len(labeled) + SUGGESTIONS]:
        labeled[name_of(group, labeled)] = group
    chosen = {word.term for group in list(labeled.values())[:size] for word in group}
    frequent = (w for w in vocabulary.words if w.usage.stories >= FREQUENT_SHARE * counts.stories)
    entries = describe(labeled, vocabulary.words, [w for w in frequent if w.term not in chosen])
    kept, suggested = entries[:size], entries[size:]
    script = Script(name, {entry.label: entry.participant for entry in kept}, kept[0].label)
    text = script_file(name, counts, kept, suggested)
    return Proposal(script, counts.stories, _warnings(counts, kept[1:]), text)


def _protagonist_and_named(
    counts: NounCounts, vocabulary: NounVocabulary, labels: Mapping[str, str]
) -> tuple[dict[str, list[Noun]], list[list[Noun]]]:
    """The words of the protagonist and then of the user's participants, and the other groups."""
    synonyms = [word for word in protagonist_nouns(vocabulary.words) if word.term not in labels]
    groups = [[word for word in group if word not in synonyms] for group in vocabulary.groups()]
    labeled = dict(zip(labels.values(), groups, strict=False))
    named = protagonist_among(counts, vocabulary.words[: len(labels)])
    label = labels[named.term] if named else unused([protagonist_label(counts, synonyms)], labeled)
    return {label: labeled.pop(label, []) + synonyms} | labeled, groups[len(labels) :]


def _labels(participants: Sequence[str]) -> dict[str, str]:
    """Each of a user's names as a label, under the term that the corpus would have for it."""
    names = participants.split(",") if isinstance(participants, str) else participants
    labels: dict[str, str] = {}
    for label in filter(None, ("_".join(name.split()) for name in names)):
        if label == "O":
            raise ScriptsError("'O' marks an empty slot. Give that participant another name.")
        term = nouns().dictionary_form(label) or label.lower()
        if labels.setdefault(term, label) != label:
            raise ScriptsError(f"'{labels[term]}' and '{label}' are one participant. Drop one.")
    return labels


def _warnings(counts: NounCounts, entries: list[Entry]) -> list[str]:
    warnings = [
        f"No story has a word for '{entry.label}'. Add the stories' own words to it in the file."
        for entry in entries
        if not any(word.usage.stories for word in entry.words)
    ]
    if counts.stories < ENOUGH_STORIES:
        warnings.append(
            f"A script needs about {ENOUGH_STORIES} stories, and this one rests on "
            f"{counts.stories}. Expect to edit it more than usual."
        )
    return warnings
