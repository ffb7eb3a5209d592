"""The features of each mention, from which the learned labeler tells its participant."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...analysis import Analysis, Tree
from ...clusters import Entity, Mention
from ...scripts import Script
from ...wordnet import nouns
from ..hypernyms import THRESHOLD, Hypernyms
from ..labeler import Labeling
from ..reason import Reason
from .classifier import Inputs, blocks
from .vectors import WIDTH, bag_vectors, directions

_ANAPHORS = ("he", "it", "they", "one")
_OBJECTS = ("dobj", "attr", "acomp")
_SUBJECTS = ("nsubj", "nsubjpass")
# Set on InScript's development stories.
_VECTOR_SCALES = np.repeat(np.array([3, 1.5], "f"), WIDTH)  # the noun, the word that uses it
_STATE_SCALE = 0.1
_MIN_WU_PALMER = 0.6  # For a sense to count as near a participant's synset.
# The cosine between a word and a participant's own words, in tenths. Set by judgement.
_MIN_COSINE = 4  # For a feature.
_SUPPORTING_COSINE = 7  # For the script file to support the label.
_SUPPORTING_REFERENT = 6  # The same, for what the encoder takes an unknown word to be.


class MentionInputs(NamedTuple):
    """A block of a text's mentions as the items of a classifier."""

    mentions: list[tuple[Mention, int]]
    """The mentions in text order, each with the number of its entity."""
    inputs: Inputs
    supported: list[tuple[int, int]]
    """The items and labels that the script file supports, by a word or through an antecedent."""


class MentionFeatures:
    """Describes mentions for one script. Label numbers follow the script's order, from 1."""

    def __init__(self, hypernyms: Hypernyms) -> None:
        self.hypernyms = hypernyms
        script, table = hypernyms.script, nouns()
        self.numbers = {label: n for n, label in enumerate(script.participants, 1)}
        self.kinds = ["none", *hypernyms.kinds.values()]
        """What sort of thing each label is, which is all that other scripts know of it."""
        self._relatives: dict[int, dict[int, int]] = {}
        for label, anchors in hypernyms.anchors.items():
            for anchor in anchors:
                for ancestor, steps in table.ancestors(anchor).items():
                    nearest = self._relatives.setdefault(ancestor, {})
                    nearest[self.numbers[label]] = min(steps, nearest.get(self.numbers[label], 99))
        examples = [(w, n) for label, n in self.numbers.items() for w in _examples(script, label)]
        self._examples = directions(bag_vectors([word.split("_") for word, _ in examples]))
        self._example_labels = np.array([number for _, number in examples], np.intp)
        self._word_features = lru_cache(maxsize=50_000)(self._find_word_features)

    def __call__(self, analysis: Analysis, draft: Labeling) -> Iterator[MentionInputs]:
        """The features of the mentions that the heuristic has labelled in `draft`, in blocks."""
        tree, entities, reasons = analysis.tree, draft.entities, draft.reasons
        mentions = [(m, number) for number, entity in enumerate(entities) for m in entity.mentions]
        mentions.sort(key=lambda item: item[0].head)
        labels = [self.numbers[reason.label] if reason else 0 for reason in reasons]
        label_at = {mention.head: labels[n] for mention, n in mentions}
        names = [next((m.term for m in e.mentions if m.kind == "noun"), "") for e in entities]
        term_at = {mention.head: names[n] or mention.kind for mention, n in mentions}
        counts = Counter(label_at[m.head] for m, _ in mentions if m.kind == "noun")
        narrated = any(entity.narrator for entity in entities)
        common = [(label, min(n, 6)) for label, n in counts.most_common(4) if label]

        recent: dict[int, Entity] = {}  # The last entity with each label, the latest last.
        use_at: dict[int, str] = {}  # A conjunct is used as the first of its list is.
        label_by_use: dict[tuple[str, str], int] = {}
        for block in blocks(len(mentions)):
            own = mentions[block.start : block.stop]
            inputs = Inputs([], [], _vectors(analysis, own, names))
            supported: list[tuple[int, int]] = []
            referents = self._referents(analysis, own)
            for item, (mention, number) in enumerate(own):
                entity, reason, label = entities[number], reasons[number], labels[number]
                kind = "he" if mention.kind == "she" else mention.kind
                row = _context(tree, mention, kind, term_at)
                row += (
                    f"entity {kind} {names[number]}",
                    f"entity {kind} {entity.category} {narrated}",
                    f"size {kind} {min(len(entity.mentions), 5)} {bool(label)}",
                    f"heuristic {kind == 'noun'} {reason and reason.label}",
                )
                pairs: list[tuple[int, str]] = []
                if reason:
                    pairs.append((label, f"cluster {kind} {reason.rule}"))
                    pairs.append((label, f"as {kind} {mention.role}"))
                    supported.append((item, label))
                if kind in ("noun", "name"):
                    last = mention.term.rpartition("_")[2]
                    row += f"last {last}", f"start {last[:4]}"
                    word_pairs, matching = self._word_features(
                        mention.term, self.hypernyms.of(mention)
                    )
                    pairs += word_pairs
                    supported += [(item, other) for other in matching]
                    for child in tree.children[mention.head]:
                        if label_at.get(child):
                            pairs.append(
                                (label_at[child], f"over {tree.deps[child]} {bool(label)}")
                            )
                if kind not in ("noun", "i") or not label:
                    pairs += [(other, f"common {kind} {n} {bool(label)}") for other, n in common]
                    alike = [n for n, e in reversed(recent.items()) if e.person == entity.person]
                    for rank, other in enumerate(alike[:3]):
                        agrees = not recent[other].pronouns.isdisjoint(entity.pronouns)
                        pairs.append((other, f"recent {kind} {rank} {agrees} {bool(label)}"))
                        if kind in _ANAPHORS:
                            supported.append((item, other))
                if referents and (kind not in ("noun", "i", "we") or not label):
                    known = mention.profile.synset is not None
                    for rank, (other, level) in enumerate(referents[item]):
                        pairs.append(
                            (other, f"referent {kind} {known} {rank == 0} {level} {bool(label)}")
                        )
                        if level >= _SUPPORTING_REFERENT and not known and not rank:
                            supported.append((item, other))
                if mention.governor != mention.head and (above := label_at.get(mention.governor)):
                    pairs.append((above, f"under {mention.role} {bool(label)}"))
                    pairs.append((0, f"under {mention.role}"))
                use = mention.role, tree.lemmas[mention.governor]
                if mention.role == "conj":
                    row.append(f"use {use_at.get(mention.governor)}")
                    use_at[mention.head] = use_at.get(mention.governor, "")
                else:
                    use_at[mention.head] = " ".join(use)
                if use in label_by_use:
                    pairs.append((label_by_use[use], f"same use {kind} {mention.role == 'nsubj'}"))
                if label and not entity.narrator:
                    recent.pop(label, None)
                    recent[label], label_by_use[use] = entity, label
                inputs.features.append(row)
                inputs.pair_features.extend([(item, other, name) for other, name in pairs])
            yield MentionInputs(own, inputs, supported)

    def _referents(
        self, analysis: Analysis, mentions: list[tuple[Mention, int]]
    ) -> list[list[tuple[int, int]]]:
        """The two labels whose words are most like what the encoder takes each mention to be.

        Each comes with the cosine in tenths. This is all that is known of a word like "bibimbap".
        """
        if not analysis.encoding or not mentions:
            return []
        heads = np.array([mention.head for mention, _ in mentions])
        cosines = np.zeros((len(self.kinds), len(heads)))
        vectors = directions(analysis.encoding.of_words("referent", heads)[0])
        np.maximum.at(cosines, self._example_labels, self._examples @ vectors.T)
        best = np.argsort(-cosines, axis=0, kind="stable")[:2]
        levels = (np.take_along_axis(cosines, best, 0) * 10).astype(int)
        return [
            list(zip(*own, strict=True))
            for own in zip(best.T.tolist(), levels.T.tolist(), strict=True)
        ]

    def _find_word_features(
        self, term: str, matches: tuple[Reason, ...]
    ) -> tuple[list[tuple[int, str]], list[int]]:
        """The features that tie a word to labels, and the labels that it matches well enough."""
        table = nouns()
        pairs: list[tuple[int, str]] = []
        matching = []
        for rank, reason in enumerate(matches[:4]):
            label, level = self.numbers[reason.label], int(reason.score * 10)
            pairs += (label, f"{reason.rule} {level}"), (label, f"match {rank} {level > 5}")
            matching.append(label)
        matched = bool(matches) and matches[0].score >= THRESHOLD
        unmatched = "none" if table.senses(term) else "unknown word"
        pairs.append((0, f"best match {int(matches[0].score * 5) if matches else unmatched}"))
        for rank, sense in enumerate(table.senses(term)[:3]):
            near: dict[int, float] = {}
            for ancestor, up in table.ancestors(sense.synset).items():
                depth = table.depth(ancestor) + 1
                for label, down in self._relatives.get(ancestor, {}).items():
                    wu_palmer = 2 * depth / (2 * depth + up + down)
                    near[label] = max(wu_palmer, near.get(label, 0))
            for label, value in near.items():
                if value >= _MIN_WU_PALMER:
                    pairs.append((label, f"near {min(rank, 1)} {int(value * 12)} {matched}"))
        cosines = np.zeros(len(self.kinds))
        vector = directions(bag_vectors([term.split("_")]))[0]
        np.maximum.at(cosines, self._example_labels, self._examples @ vector)
        for rank, label in enumerate(np.argsort(-cosines, kind="stable")[:3].tolist()):
            level = int(cosines[label] * 10)
            if level >= _MIN_COSINE:
                pairs.append((label, f"similar {level} {rank == 0} {matched}"))
            if level >= _SUPPORTING_COSINE:
                matching.append(label)
        for word in term.split("_")[:-1]:
            for reason in self.hypernyms.matches(word, "")[:1]:
                pairs.append((self.numbers[reason.label], f"part of term {matched}"))
        return pairs, matching


def _vectors(
    analysis: Analysis, mentions: list[tuple[Mention, int]], names: list[str]
) -> np.ndarray:
    """For each mention, the vectors of its noun or its entity's, and of the word that uses it.

    With the encoder, its head's state follows them.
    """
    tree, bags = analysis.tree, []
    for mention, number in mentions:
        bags.append((mention.term if mention.kind == "noun" else names[number]).split("_"))
        bags.append([] if mention.kind == "i" else [tree.lemmas[mention.governor]])
    vectors = bag_vectors(bags).reshape(len(mentions), 2 * WIDTH) * _VECTOR_SCALES
    if not analysis.encoding:
        return vectors
    states = analysis.encoding.states[[mention.head for mention, _ in mentions]]
    return np.hstack([vectors, _STATE_SCALE * states])


def _examples(script: Script, label: str) -> set[str]:
    """The words by which a script file describes a participant."""
    participant = script.participants[label]
    synsets = [name.rpartition(".n.")[0] for name in participant.synsets]
    return {w.lower().replace(" ", "_") for w in (*synsets, *participant.words, *label.split("/"))}


def _context(tree: Tree, mention: Mention, kind: str, term_at: dict[int, str]) -> list[str]:
    words, lemmas, head = tree.words, tree.lemmas, mention.head
    term, role, governor = mention.term, mention.role, mention.governor
    use = f"{role} {lemmas[governor]}"
    stage = 5 * head // len(tree)
    pronoun = kind not in ("noun", "name")
    row = [
        f"kind {kind} {mention.measure}",
        f"term {term}",
        f"term {term} {mention.determiner}",
        f"term {term} {role}",
        f"term {term} {use}",
        f"role {kind} {role}",
    ]
    if kind == "i":
        return row
    row += (
        f"use {use}",
        f"use {pronoun and kind} {use}",
        f"verb {lemmas[governor]}",
        f"known {mention.profile.synset is not None} {pronoun} {role}",
        f"stage {stage}",
        f"stage {stage} {term_at[head]}",
        f"category {mention.profile.category} {mention.plural}",
        f"determiner {mention.determiner} {mention.profile.person}",
        f"before {words[head - 1] if head else ''}",
        f"after {words[head + 1] if head + 1 < len(tree) else ''}",
        f"pos {tree.pos[head]} {tree.deps[head]}",
    )
    for modifier in mention.modifiers[-3:]:
        row += f"modifier {modifier}", f"modifier {modifier} {term}"
    for prep, noun in tree.prepositions(head):
        row += f"with {prep}", f"with {prep} {term_at.get(noun or -1)}"
    if tree.pos[governor] in ("VERB", "AUX"):
        for child in tree.children[governor][:8]:
            dep = tree.deps[child]
            if child != head and (dep in _OBJECTS or dep in _SUBJECTS or dep in ("prt", "prep")):
                word = term_at.get(child) or lemmas[child]
                row += f"beside {role} {dep} {word}", f"beside {use} {word}"
            elif dep in ("xcomp", "ccomp"):
                row.append(f"clause {kind} {role} {dep}")
    return row
