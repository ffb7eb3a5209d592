"""Event types by the verbs that a script file lists for its steps."""

from collections.abc import Mapping

from ..scripts import Script
from ..syntax.clauses import Clauses
from ..syntax.partitives import content
from ..syntax.tree import Tree


class ListedSteps:
    """Looks a verb up with its particle and its object's label, then without each."""

    def __init__(self, script: Script) -> None:
        self._steps: dict[tuple[str, str | None], str] = {}
        for step, entries in script.steps.items():
            for entry in entries:
                verb, label = script.step_entry(entry)
                self._steps.setdefault((verb, label), step)
        self._lemmas = {verb.partition("_")[0] for verb, _ in self._steps}

    def __call__(self, tree: Tree, labels: Mapping[int, str]) -> dict[int, str]:
        """The step of each verb that has one. `labels` are those of the mentions' heads."""
        clauses, found = Clauses(tree), {}
        for word, lemma in enumerate(tree.lemmas if self._steps else ()):
            if lemma in self._lemmas and tree.pos[word] == "VERB":
                clause = clauses[word]
                label = None if clause.dobj is None else labels.get(content(tree, clause.dobj))
                suffixes = [clause.particle, *(prep for prep, _ in clause.preps)]
                verbs = [*(f"{lemma}_{suffix}" for suffix in suffixes if suffix), lemma]
                keys = ((verb, wanted) for wanted in (label, None) for verb in verbs)
                if step := next(filter(None, map(self._steps.get, keys)), None):
                    found[word] = step
        return found
