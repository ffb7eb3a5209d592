"""Event types by the verbs that a script file lists for its steps."""

from collections.abc import Mapping

from ..analysis import Analysis, Tree
from ..analysis.partitives import content
from ..analysis.predicates import Predicate
from ..chains import NOUN, SLOTS
from ..participants.labeler import UNSAID
from ..scripts import Script
from ..wordnet.verbs import verb_of_noun


class ListedSteps:
    """Finds the entry that fits a verb most closely: `bring bill` comes before `bring`."""

    def __init__(self, script: Script) -> None:
        self.steps = list(script.steps)
        self._step_of: dict[tuple[str | None, str, str | None], str] = {}
        for step, entries in script.steps.items():
            for entry in entries:
                words = entry.split()
                dobj = words.pop() if words[1:] and words[-1] in script.participants else None
                subj = words.pop(0) if words[1:] and words[0] in script.participants else None
                self._step_of.setdefault((subj, "_".join(words).lower(), dobj), step)
        self._lemmas = {verb.partition("_")[0] for _, verb, _ in self._step_of}

    def __call__(self, analysis: Analysis, labels: Mapping[int, str]) -> dict[int, str]:
        """The step of each predicate that has one. `labels` are those of `Labeling.labels`."""
        tree, found = analysis.tree, {}
        for predicate in analysis.predicates if self._step_of else ():
            clause = predicate.clause
            lemma = tree.lemmas[clause.verb]
            if predicate.kind == NOUN and lemma not in self._lemmas:
                lemma = verb_of_noun(lemma) or lemma
            if lemma in self._lemmas:
                subj, dobj, _ = slot_labels(tree, predicate, labels)
                suffixes = [clause.particle, *(prep for prep, _ in clause.preps)]
                verbs = [*(f"{lemma}_{suffix}" for suffix in suffixes if suffix), lemma]
                keys = ((s, v, o) for o in (dobj, None) for s in (subj, None) for v in verbs)
                if step := next(filter(None, map(self._step_of.get, keys)), None):
                    found[clause.verb] = step
        return found


def slot_labels(tree: Tree, predicate: Predicate, labels: Mapping[int, str]) -> list[str | None]:
    """The participant in each of a predicate's slots."""
    found = []
    for slot in SLOTS:
        noun = getattr(predicate.clause, slot)
        word = (
            UNSAID if slot == predicate.narrator else None if noun is None else content(tree, noun)
        )
        found.append(None if word is None else labels.get(word))
    return found
