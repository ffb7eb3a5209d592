"""A script proposed from raw stories."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc

from ..clusters import Resolver
from ..errors import ScriptsError
from ..scripts import Script, bundled_scripts
from ..wordnet import nouns
from .census import Census, analyses
from .entries import Entry, describe
from .groups import Lexicon, Word, salience
from .layout import script_file
from .names import name_of, unused
from .protagonist import lead_among, lead_label, lead_words

SALIENT = 0.15
FREQUENT = 0.5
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
    labels, census = _labels(participants), Census()
    for analysis in analyses(docs, "induce"):
        census.add(analysis.tree, Resolver.shipped()(analysis, None, labels))
    return propose(census, f"my_{name}" if name in bundled_scripts() else name, labels)


def propose(census: Census, name: str, labels: Mapping[str, str]) -> Proposal:
    """The script for a census. `labels` has the user's own participants, each under its term."""
    lexicon = Lexicon(census, list(labels))
    cast, others = _protagonist_and_named(census, lexicon, labels)
    recurring = [group for group in others if sum(word.usage.stories for word in group) > 1]
    recurring.sort(key=salience, reverse=True)
    salient = sum(salience(group) >= SALIENT for group in recurring[: MAX_PARTICIPANTS - 1])
    if not labels and not salient:
        raise ScriptsError(
            f"No noun recurs enough in the stories ({census.stories} read) to be a participant. "
            f"Give {ENOUGH_STORIES} or more about one situation, or name the participants."
        )
    size = len(cast) if labels else 1 + salient
    for group in recurring[: size - len(cast) + SUGGESTIONS]:
        cast[name_of(group, cast)] = group
    chosen = {word.term for group in list(cast.values())[:size] for word in group}
    frequent = (w for w in lexicon.words if w.usage.stories >= FREQUENT * census.stories)
    entries = describe(cast, lexicon.words, [w for w in frequent if w.term not in chosen])
    kept, spare = entries[:size], entries[size:]
    script = Script(name, {entry.label: entry.participant for entry in kept}, kept[0].label)
    text = script_file(name, census, kept, spare)
    return Proposal(script, census.stories, _warnings(census, kept[1:]), text)


def _protagonist_and_named(
    census: Census, lexicon: Lexicon, labels: Mapping[str, str]
) -> tuple[dict[str, list[Word]], list[list[Word]]]:
    """The words of the protagonist and then of the user's participants, and the other groups."""
    leads = [word for word in lead_words(lexicon.words) if word.term not in labels]
    groups = [[word for word in group if word not in leads] for group in lexicon.groups()]
    cast = dict(zip(labels.values(), groups, strict=False))
    lead = lead_among(census, lexicon.words[: len(labels)])
    label = labels[lead.term] if lead else unused([lead_label(census, leads)], cast)
    return {label: cast.pop(label, []) + leads} | cast, groups[len(labels) :]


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


def _warnings(census: Census, entries: list[Entry]) -> list[str]:
    warnings = [
        f"No story has a word for '{entry.label}'. Add the stories' own words to it in the file."
        for entry in entries
        if not any(word.usage.stories for word in entry.words)
    ]
    if census.stories < ENOUGH_STORIES:
        warnings.append(
            f"A script needs about {ENOUGH_STORIES} stories, and this one rests on "
            f"{census.stories}. Expect to edit it more than usual."
        )
    return warnings
