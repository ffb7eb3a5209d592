"""The features of each verb, from which the tagger tells its step."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ..analysis import Analysis
from ..analysis.partitives import content
from ..participants.labeler import UNSAID
from ..participants.learned.classifier import Inputs, blocks
from ..participants.learned.vectors import WIDTH, bag_vectors

_CLAUSAL = ("xcomp", "ccomp", "advcl", "conj", "acomp", "advmod", "aux", "mark", "neg", "auxpass")
# Set on InScript's development stories.
_STATE_SCALE = 0.1
_STAGES = 8  # The equal parts into which a story is divided.
_VECTOR_SCALES = np.repeat(np.array([2.5, 2, 1.2], "f"), WIDTH)  # verb, arguments, neighbours


def verb_inputs(
    analysis: Analysis, labels: Mapping[int, str], listed: Mapping[int, str], verbless: bool
) -> Iterator[tuple[list[int], Inputs]]:
    """Blocks of the verbs, with the event nouns and states if `verbless`, and their features.

    `labels` are those of `Labeling.labels`, and `listed` has the steps that the script file gives.
    """
    tree = analysis.tree
    deps, sentences = tree.deps, tree.sentences
    verbs = [
        word
        for word, pos in enumerate(tree.pos)
        if pos in ("VERB", "AUX") and deps[word] not in ("aux", "auxpass")
    ]
    if verbless:
        verbs = sorted({*verbs, *(predicate.clause.verb for predicate in analysis.predicates)})
    present: dict[int, dict[str, None]] = {}
    for word, name in sorted(labels.items()):
        if word != UNSAID:
            present.setdefault(sentences[word], {})[name] = None
    for block in blocks(len(verbs)):
        # A verb's features tell of its neighbours, so one more is described on each side.
        first = max(block.start - 1, 0)
        rows, _, vectors = _inputs(analysis, verbs[first : block.stop + 1], labels, listed, present)
        own = slice(block.start - first, block.stop - first)
        yield verbs[block.start : block.stop], Inputs(rows[own], [], vectors[own])


def _inputs(
    analysis: Analysis,
    verbs: list[int],
    labels: Mapping[int, str],
    listed: Mapping[int, str],
    present: Mapping[int, Iterable[str]],
) -> Inputs:
    """`present` has the labels in each sentence."""
    tree, clauses = analysis.tree, analysis.clauses
    lemmas, deps, sentences = tree.lemmas, tree.deps, tree.sentences
    rows, summaries = [], []
    bags: list[list[str]] = []
    for verb in verbs:
        clause, lemma = clauses[verb], lemmas[verb]
        stage = _STAGES * verb // len(tree)
        row = [
            f"verb {lemma}",
            f"verb {lemma} {clause.particle}",
            f"particle {clause.particle}",
            f"form {tree.tags[verb]} {deps[verb]}",
            f"word {tree.words[verb]}",
            f"under {deps[verb]} {lemmas[tree.heads[verb]]}",
            f"next {lemma} {tree.words[min(verb + 1, len(tree) - 1)]}",
            f"stage {stage}",
            f"stages {stage} {stage + 1}",
            f"stages {stage - 1} {stage}",
            f"third {3 * verb // len(tree)} {lemma}",
            f"sentence {min(sentences[verb], 3)}",
            f"to end {min(sentences[-1] - sentences[verb], 2)}",
        ]
        if verb in listed:
            row += f"listed {listed[verb]}", "listed"
        slots = [("subj", clause.subj), ("dobj", clause.dobj), ("iobj", clause.iobj)]
        filled, arguments = [], []
        for slot, noun in slots + clause.preps[:4]:
            if noun is not None:
                noun = content(tree, noun)
                label = labels.get(noun)
                filled.append(f"{slot} {label}")
                row += f"{slot} is {label}", f"{lemma} {slot} is {label}", f"{slot} {lemmas[noun]}"
                if slot != "subj":
                    row += f"with {label}", f"with word {lemmas[noun]}", f"{lemma} {lemmas[noun]}"
                    arguments.append(lemmas[noun])
        row.append(f"frame {filled}")
        for child in tree.children[verb][:10]:
            if deps[child] in _CLAUSAL:
                row.append(f"over {deps[child]} {lemmas[child]}")
        window = range(max(verb - 3, 0), min(verb + 7, len(tree)))
        near = [lemmas[w] for w in window if w != verb and sentences[w] == sentences[verb]]
        row += [f"near {word}" for word in near]
        bags += [lemma], arguments, near
        row += [f"in sentence {label}" for label in present.get(sentences[verb], ())]
        rows.append(row)
        summaries.append((lemma, filled[-1] if filled else ""))
    for number, row in enumerate(rows):
        for side, other in (("before", number - 1), ("after", number + 1)):
            if 0 <= other < len(summaries):
                row += [f"{side} {part}" for part in summaries[other]]
    vectors = bag_vectors(bags).reshape(len(verbs), 3 * WIDTH) * _VECTOR_SCALES
    if analysis.encoding:
        vectors = np.hstack([vectors, _STATE_SCALE * analysis.encoding.states[verbs]])
    return Inputs(rows, [], vectors)
