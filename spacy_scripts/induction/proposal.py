"""A script proposed from raw stories."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from html import escape

from spacy.tokens import Doc

from ..analysis import Analysis, load_encoder
from ..clusters import resolve
from ..errors import ScriptsError
from ..participants.labeler import Labeling
from ..script_set import ScriptSet, boilerplate_in
from ..scripts import Script, bundled_scripts, find_boilerplate
from ..wordnet import nouns
from .counts import NounCounts, with_words
from .entries import Entry, describe
from .events import PhraseTable
from .groups import Noun, NounTable, prominence, salience
from .layout import script_file
from .model import Clustering, Model, shipped_model
from .names import name_of, unused
from .protagonist import is_company, protagonist_among, protagonist_label, protagonist_nouns
from .sampling import sample
from .steps import induce_steps

# Set by judgement.
MIN_SALIENCE = 0.05
FREQUENT_SHARE = 0.5
MAX_PARTICIPANTS = 24
SUGGESTIONS = 5
ENOUGH_STORIES = 15


@dataclass(frozen=True)
class Proposal:
    """An induced script. `str` gives its file, with the evidence in comments."""

    script: Script
    stories: int
    """How many stories it rests on."""
    warnings: list[str]
    text: str
    boilerplate: dict[str, int]
    """What was set aside, with the number of those stories that have it."""
    supported: frozenset[tuple[str, str]]
    """The pairs of steps for which the stories support that the first comes before the second."""

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.text)}</pre>"


def induce(
    docs: Iterable[Doc],
    name: str = "induced",
    participants: Sequence[str] = (),
    *,
    model: Model | None = None,
) -> Proposal:
    """A script for parsed stories, or for a seeded sample of them if there are over 300.

    With `participants`, the script has those and a protagonist. A `name` that a bundled script
    has gains the prefix `my_`, because shipped models are found by a script's name. The encoder
    reads a Doc once for this function and for any component that labels the same Doc afterwards.
    """
    if not (name := " ".join(name.split())):
        raise ScriptsError("The script's name is empty. Give it one, such as 'clinic'.")
    labels, model = _labels(participants), model or shipped_model()
    # Ties are broken by the order of the stories, which should not matter.
    chosen = sorted(sample(with_words(docs, "induce"))[0], key=lambda doc: doc.text)
    boilerplate = find_boilerplate(doc.text for doc in chosen)
    stories = _encoded(chosen)
    counts = count_nouns(stories, labels, list(boilerplate))
    table = NounTable(counts, model.background, list(labels))
    kept, suggested = induce_participants(table, model.participants, labels)
    script = script_of(f"my_{name}" if name in bundled_scripts() else name, kept)
    script = replace(script, boilerplate=tuple(boilerplate))
    phrases = PhraseTable(script, labeled(script, stories))
    found = induce_steps(phrases, model, script.protagonist)
    script = replace(script, steps={s.name: s.entries for s in found.steps}, asides=found.asides)
    text = script_file(script.name, counts, kept, suggested, found, boilerplate)
    warnings = _warnings(counts, kept[1:], script)
    return Proposal(script, counts.stories, warnings, text, boilerplate, found.supported)


def count_nouns(
    stories: Iterable[Analysis], terms: Iterable[str] = (), boilerplate: Sequence[str] = ()
) -> NounCounts:
    """The nouns of the stories. `terms` are known to be nouns, although WordNet may lack them."""
    counts, known = NounCounts(), set(terms)
    for story in stories:
        entities = resolve(story, None, known)
        counts.add(story, entities, boilerplate_in(story.tree, boilerplate))
    return counts


def induce_participants(
    table: NounTable, model: Clustering, labels: Mapping[str, str]
) -> tuple[list[Entry], list[Entry]]:
    """The participants with the protagonist first, and some more to suggest.

    `labels` has the user's own participants, each under its term.
    """
    counts, (words, groups) = table.counts, table.groups(model)
    named, others = _protagonist_and_named(counts, words, groups, labels)
    recurring = [group for group in others if sum(word.usage.stories for word in group) > 1]
    recurring.sort(
        key=lambda group: (salience(group) >= MIN_SALIENCE, prominence(group)), reverse=True
    )
    salient = sum(salience(group) >= MIN_SALIENCE for group in recurring[: MAX_PARTICIPANTS - 1])
    if not labels and not salient:
        raise ScriptsError(
            f"No noun recurs enough in the stories ({counts.stories} read) to be a participant. "
            f"Give {ENOUGH_STORIES} or more about one situation, or name the participants."
        )
    size = len(named) if labels else 1 + salient
    for group in recurring[: size - len(named) + SUGGESTIONS]:
        named[name_of(group, named)] = group
    chosen = {word.term for group in list(named.values())[:size] for word in group}
    frequent = (word for word in words if word.usage.stories >= FREQUENT_SHARE * counts.stories)
    entries = describe(named, words, [word for word in frequent if word.term not in chosen])
    return entries[:size], entries[size:]


def script_of(name: str, entries: Sequence[Entry]) -> Script:
    """The script that has these participants, of which the first is the protagonist."""
    return Script(name, {entry.label: entry.participant for entry in entries}, entries[0].label)


def labeled(script: Script, stories: Sequence[Analysis]) -> list[tuple[Analysis, Labeling]]:
    """Each story with the participants that a pipeline would find in it."""
    labeler = ScriptSet("best", False, {script.name: script}, [])
    return [(story, labeler(story)) for story in stories]


def _encoded(docs: Sequence[Doc]) -> list[Analysis]:
    """Most stories are one window, so the encoder's threads take a story each."""
    from ..encoder.model import threads  # ONNX Runtime is slow to import.

    encoder, parsed = load_encoder(), list(map(Analysis.of, docs))
    with ThreadPoolExecutor(threads()) as pool:
        return list(pool.map(lambda analysis: analysis.read_by(encoder), parsed))


def _protagonist_and_named(
    counts: NounCounts, words: list[Noun], groups: list[list[Noun]], labels: Mapping[str, str]
) -> tuple[dict[str, list[Noun]], list[list[Noun]]]:
    """The words of the protagonist and then of the user's participants, and the other groups."""
    synonyms = [word for word in protagonist_nouns(words) if word.term not in labels]
    terms = {word.term for word in synonyms}
    groups = [[word for word in group if word.term not in terms] for group in groups]
    given, others = dict(zip(labels.values(), groups, strict=False)), groups[len(labels) :]
    named = protagonist_among(counts, words[: len(labels)])
    label = labels[named.term] if named else unused([protagonist_label(counts, synonyms)], given)
    company = [word for group in others if is_company(counts, group) for word in group]
    own = given.pop(label, []) + synonyms + company
    return {label: own} | given, [group for group in others if not is_company(counts, group)]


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


def _warnings(counts: NounCounts, entries: list[Entry], script: Script) -> list[str]:
    warnings = [
        f"No story has a word for '{entry.label}'. Add the stories' own words to it in the file."
        for entry in entries
        if not any(word.usage.stories for word in entry.words)
    ]
    if not script.steps:
        warnings.append("No event recurs enough to be a step. Write the steps in the file.")
    if counts.stories < ENOUGH_STORIES:
        warnings.append(
            f"A script needs about {ENOUGH_STORIES} stories, and this one rests on "
            f"{counts.stories}. Expect to edit it more than usual."
        )
    return warnings
