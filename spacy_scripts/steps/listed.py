"""Event types by the verbs that a script file lists for its steps."""

from collections.abc import Mapping

from ..analysis import Analysis
from ..analysis.partitives import content
from ..scripts import Script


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
        """The step of each verb that has one. `labels` are those of the mentions' heads."""
        tree, found = analysis.tree, {}
        for word, lemma in enumerate(tree.lemmas if self._step_of else ()):
            if lemma in self._lemmas and tree.pos[word] == "VERB":
                clause = analysis.clauses[word]
                subj, dobj = (
                    None if noun is None else labels.get(content(tree, noun))
                    for noun in (clause.subj, clause.dobj)
                )
                suffixes = [clause.particle, *(prep for prep, _ in clause.preps)]
                verbs = [*(f"{lemma}_{suffix}" for suffix in suffixes if suffix), lemma]
                keys = ((s, v, o) for o in (dobj, None) for s in (subj, None) for v in verbs)
                if step := next(filter(None, map(self._step_of.get, keys)), None):
                    found[word] = step
        return found
