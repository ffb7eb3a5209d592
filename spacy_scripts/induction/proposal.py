"""A script proposed from raw stories."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc

from ..errors import ScriptsError
from ..scripts import Script, bundled_scripts
from ..wordnet import nouns
from .census import Census
from .entries import Entry, describe
from .groups import Lexicon, salience
from .layout import script_file
from .names import name_of, unused
from .protagonist import lead_among, lead_label, lead_words

SALIENT = 0.15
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
    labels = _labels(participants)
    return propose(
        Census(docs, labels), f"my_{name}" if name in bundled_scripts() else name, labels
    )


def propose(census: Census, name: str, labels: dict[str, str]) -> Proposal:
    """The script for a census. `labels` has the user's own participants, each under its term."""
    if not census.stories:
        raise ScriptsError("There is no story to induce a script from. Check the input.")
    lexicon = Lexicon(census, list(labels))
    named, groups = lexicon.words[: len(labels)], lexicon.groups()
    cast = dict(zip(labels.values(), groups, strict=False))
    leads = [word for word in lead_words(lexicon.words) if word.term not in labels]
    if lead := lead_among(census, named):
        protagonist = labels[lead.term]
    else:
        protagonist = unused([lead_label(census, leads)], cast)
    cast = {protagonist: []} | cast
    cast = {label: [w for w in group if w not in leads] for label, group in cast.items()}
    cast[protagonist] += leads
    others = ([word for word in group if word not in leads] for group in groups[len(labels) :])
    recurring = [group for group in others if sum(word.usage.stories for word in group) > 1]
    recurring.sort(key=salience, reverse=True)
    salient = 0 if labels else sum(salience(group) >= SALIENT for group in recurring)
    kept = len(cast) + min(salient, MAX_PARTICIPANTS - 1)
    if kept == 1 and not labels:
        raise ScriptsError(
            f"No noun recurs enough in the stories ({census.stories} read) to be a participant. "
            f"Give {ENOUGH_STORIES} or more about one situation, or name the participants."
        )
    for group in recurring[: kept - len(cast) + SUGGESTIONS]:
        cast[name_of(group, cast)] = group
    entries = describe(cast, lexicon.words)
    script = Script(name, {e.label: e.participant for e in entries[:kept]}, protagonist)
    text = script_file(script, census, entries[:kept], entries[kept:])
    return Proposal(script, census.stories, _warnings(census, entries[1:kept]), text)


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
