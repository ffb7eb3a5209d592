"""InScript, parsed once on its gold tokens, with its annotation moved onto head tokens."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from research.corpora.inscript import InScriptStory, Label, read_inscript
from spacy_scripts.analysis import Analysis, Tree, load_encoder
from spacy_scripts.chains import Chain
from spacy_scripts.clusters import Given, Mention
from spacy_scripts.clusters.given import token_heads
from spacy_scripts.events import chain_of
from spacy_scripts.events.extraction import extract_events
from spacy_scripts.participants import views
from spacy_scripts.participants.labeler import Labeling
from spacy_scripts.participants.learned.training import Gold
from spacy_scripts.participants.reason import Reason
from spacy_scripts.script_set import ScriptSet
from spacy_scripts.storage import atomic

DEFAULT_PATH = "../shared/inscript"
PARSER = "en_core_web_md"
FIRST_PERSON = dict.fromkeys("i me my mine myself".split(), "I")
FIRST_PERSON |= dict.fromkeys("we us our ours ourselves".split(), "We")
CACHE = Path("corpus")


@dataclass
class GoldStory:
    """A parsed story. The keys of `participants` and `events` are head tokens."""

    id: str
    scenario: str
    split: str
    doc: Doc
    participants: dict[int, str | None]
    """Every annotated mention, with its label if it is a participant of the script."""
    events: dict[int, str | None]
    """Every annotated verb, with its event type if it is a step of the script."""
    clusters: list[list[int]]
    """The identity chains, and every other mention alone."""

    @cached_property
    def analysis(self) -> Analysis:
        """What the stages read."""
        return Analysis(self.doc)

    def read(self, method: str) -> Analysis:
        """The analysis that one of the labeler's methods reads."""
        return self.analysis.read_by(load_encoder() if method == "best" else None)

    @property
    def tree(self) -> Tree:
        """The parse as lists."""
        return self.analysis.tree

    @cached_property
    def gold(self) -> Gold:
        """The labels by the tree's words, which are not always the tokens."""
        words = token_heads(self.tree)
        participants, events = (
            {words[token]: label for token, label in labels.items() if token in words}
            for labels in (self.participants, self.events)
        )
        return Gold(self.analysis, participants, events or None)


def load_stories(path: str | Path = DEFAULT_PATH) -> list[GoldStory]:
    """All stories of InScript, parsed."""
    stories = read_inscript(path)
    docs = cached_parses("inscript", stories)
    return [align(story, doc) for story, doc in zip(stories, docs, strict=True)]


def cached_parses(corpus: str, stories: Sequence[InScriptStory]) -> list[Doc]:
    """The stories' parses, which are kept under `corpus/` for the next call."""
    digest = hashlib.sha256(repr([story.words for story in stories]).encode()).hexdigest()
    parses = CACHE / f"{corpus}-{digest[:12]}.spacy"
    if not parses.exists():
        nlp = spacy.load(PARSER, exclude=["ner"])
        with atomic(parses) as draft:
            DocBin(docs=parse(nlp, stories)).to_disk(draft)
    return list(DocBin().from_disk(parses).get_docs(spacy.blank("en").vocab))


def parse(nlp: Language, stories: Sequence[InScriptStory]) -> Iterator[Doc]:
    """The stories' parses, on their gold tokens and sentences."""
    docs = (Doc(nlp.vocab, s.words, sent_starts=list(s.sentence_starts)) for s in stories)
    return nlp.pipe(docs, batch_size=32)


def align(story: InScriptStory, doc: Doc) -> GoldStory:
    """The story with each annotated span reduced to its head token in `doc`."""
    heads = _heads(story.participants, doc)
    clusters: list[set[int]] = []
    for chain in [*story.chains, *([n] for n in range(len(heads)))]:
        cluster = {heads[n] for n in chain}
        joined = [other for other in clusters if other & cluster]
        clusters = [other for other in clusters if not other & cluster] + [cluster.union(*joined)]
    return GoldStory(
        story.id,
        story.scenario,
        story.split,
        doc,
        _names(story.participants, heads),
        _names(story.events, _heads(story.events, doc)),
        sorted(sorted(cluster) for cluster in clusters if cluster),
    )


def _heads(labels: list[Label], doc: Doc) -> list[int]:
    """Each label's head: the one token that is labelled alike inside it, or else its root."""
    single = {(label.start, label.name) for label in labels if label.end - label.start == 1}
    heads = []
    for label in labels:
        root = doc[label.start : max(label.end, label.start + 1)].root.i
        inner = [i for i in range(label.start, label.end) if (i, label.name) in single]
        heads.append(inner[-1] if inner and root not in inner else root)
    return heads


def _names(labels: list[Label], heads: list[int]) -> dict[int, str | None]:
    names: dict[int, str | None] = {}
    for label, head in zip(labels, heads, strict=True):
        names[head] = names.get(head) or label.name
    return names


def annotate(story: GoldStory, clusters: str, participants: str) -> Doc:
    """The story's Doc with events, from "gold" or "automatic" clusters and from "gold", "wordnet"
    or "best" participants. Gold participants come with gold event types."""
    labeler = _script_set(story.scenario, "wordnet" if participants == "gold" else participants)
    given = Given.of_tokens(story.tree, story.clusters) if clusters == "gold" else None
    analysis = story.read(labeler.method)
    labeling = labeler(analysis, given)
    if participants == "gold":
        labeling = _with_gold_labels(labeling, story)
    views.store(story.doc, analysis, labeling)
    extract_events(story.doc, analysis)
    return story.doc


def chain(story: GoldStory, clusters: str = "automatic", participants: str = "best") -> Chain:
    """The story's events under one condition of `annotate`."""
    return chain_of(annotate(story, clusters, participants), story.id)


@cache
def _script_set(scenario: str, method: str) -> ScriptSet:
    return ScriptSet.load(scenario, method)


def _with_gold_labels(labeling: Labeling, story: GoldStory) -> Labeling:
    """An entity whose mentions have several gold labels is split, so each keeps its own."""
    participants, events = story.gold.participants or {}, story.gold.steps or {}
    entities, reasons = [], []
    for entity in labeling.entities:
        parts: dict[str | None, list[Mention]] = {}
        for mention in entity.mentions:
            parts.setdefault(participants.get(mention.head), []).append(mention)
        for label, mentions in parts.items():
            entities.append(replace(entity, mentions=mentions))
            reasons.append(Reason(label, 1.0, mentions[0].term, rule="gold") if label else None)
    steps = {verb: step for verb, step in events.items() if step}
    return labeling._replace(entities=entities, reasons=reasons, steps=steps)
