"""The slides' questions, answered on the development set."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import srsly
import typer
from sklearn.feature_extraction.text import CountVectorizer

from research.frames.study import Study, summary
from research.frames.word_table import unlabelled_sentences
from spacy_scripts.frames.loglinear.arguments import RoleCase, RoleModel, span_features
from spacy_scripts.frames.loglinear.candidates import Candidates, Description
from spacy_scripts.frames.loglinear.frames import FrameCase, FrameModel, Word
from spacy_scripts.frames.loglinear.hashing import code, extract
from spacy_scripts.frames.loglinear.training import (
    EXEMPLAR_WEIGHT,
    GROUPS,
    fit,
    fit_frames,
    frame_cases,
    role_cases,
)
from spacy_scripts.frames.loglinear.trees import Trees

Describe = Callable[[Trees, Candidates], np.ndarray]
_ALL = ("basic", "types", "ontology", "distributional", "relations")


class Cooccurrence:
    """Adds features of how often a span's head shares a sentence with the target in raw text."""

    def __init__(self, describe: Describe) -> None:
        self._describe = describe
        counter = CountVectorizer(analyzer=list, binary=True, min_df=5, dtype=np.float32)
        found = counter.fit_transform(unlabelled_sentences())
        self._columns, self._sentences = counter.vocabulary_, found.shape[0]
        self._together = (found.T @ found).tocsr().sorted_indices()
        self._alone = self._together.diagonal()

    def __call__(self, trees: Trees, candidates: Candidates) -> np.ndarray:
        atoms = Description(trees, candidates)
        columns = np.array([self._columns.get(token.lower_, -1) for token in trees.tokens])
        target, head = columns[atoms["target"]], columns[atoms["content"]]
        expected = self._alone[target] * self._alone[head] / self._sentences
        pmi = np.log2((np.ravel(self._together[target, head]) + 1) / (expected + 1))
        atoms["pmi"] = np.where((target < 0) | (head < 0), 0, pmi.round().clip(-2, 5) + 3)
        extra = extract(("pmi position", "pmi route", "pmi content_pos"), atoms)
        return np.c_[self._describe(trees, candidates), extra]


def try_roles(
    study: Study,
    groups: Sequence[str],
    exemplars: Sequence[RoleCase] = (),
    describe: Describe | None = None,
) -> np.ndarray:
    """The development tallies of a role model trained so."""
    describe = describe or partial(span_features, groups=groups)
    model = RoleModel.untrained(study.lexicon, groups)
    fit(model.learn, [*role_cases(study["train"], study.pruner, describe), *exemplars])
    cases = role_cases(study["dev"], study.pruner, describe)
    scored = (model.roles(case.gold.frame, case.spans, case.features) for case in cases)
    return study.role_tallies("dev", cases, scored)


def try_frames(
    study: Study, groups: Sequence[str], exemplars: Sequence[FrameCase] = ()
) -> np.ndarray:
    """The development tallies of a frame model trained so."""
    model = FrameModel.untrained(study.lexicon)
    fit_frames(model, [*frame_cases(study["train"], model, groups), *exemplars])
    cases = frame_cases(study["dev"], model, groups)
    return study.frame_tallies("dev", cases, lambda x: model.best((), x.word, x.context).frame)


def features(study: Study) -> dict[str, dict[str, str]]:
    """Each kind of feature taken from, or added to, models of the full text alone."""
    roles, frames = try_roles(study, _ALL), try_frames(study, _ALL)
    table = {"all": {"roles": summary(roles), "frames": summary(frames)}}
    for name, groups in {
        **{f"without {left}": [x for x in _ALL if x != left] for left in _ALL[1:]},
        "basic alone": ["basic"],
    }.items():
        table[name] = {"roles": summary(try_roles(study, groups), roles)}
        if not {"ontology", "distributional"} <= set(groups):
            table[name]["frames"] = summary(try_frames(study, groups), frames)
    more = Cooccurrence(partial(span_features, groups=_ALL))
    table["with co-occurrence"] = {"roles": summary(try_roles(study, _ALL, (), more), roles)}
    return table


def exemplars(study: Study) -> dict[str, dict[str, str]]:
    """Ways to add the exemplars to the full text."""
    reader = FrameModel.untrained(study.lexicon)
    role_sets: list[list[RoleCase]] = [[], []]
    frame_sets: list[list[FrameCase]] = [[], []]
    for batch in study.exemplars():
        for source in (0, 1):
            describe = partial(span_features, groups=GROUPS, source=source)
            role_sets[source] += role_cases([batch], study.pruner, describe)
            frame_sets[source] += frame_cases([batch], reader, GROUPS, source)
    roles, frames = try_roles(study, GROUPS), try_frames(study, GROUPS)
    table = {"none": {"roles": summary(roles), "frames": summary(frames)}}
    for name, source, weight in [
        ("as they are", 0, 1),
        ("down-weighted", 0, EXEMPLAR_WEIGHT),
        ("down-weighted, with features of their own", 1, EXEMPLAR_WEIGHT),
    ]:
        more_roles = [case._replace(weight=weight) for case in role_sets[source]]
        more_frames = [case._replace(weight=weight) for case in frame_sets[source]]
        table[name] = {
            "roles": summary(try_roles(study, GROUPS, more_roles), roles),
            "frames": summary(try_frames(study, GROUPS, more_frames), frames),
        }
    return table


def unseen_words(study: Study) -> dict[str, dict[str, str]]:
    """A third of all words taken out of training and of the lexicon, as few targets are unseen."""

    def is_out(case: FrameCase) -> bool:
        return code(case.word.entry.rpartition(".")[0]) % 3 == 0

    model = FrameModel.untrained(study.lexicon)
    fit_frames(model, [x for x in frame_cases(study["train"], model, GROUPS) if not is_out(x)])
    cases = [case for case in frame_cases(study["dev"], model, GROUPS) if is_out(case)]
    table = {}
    for name, spell in {"with WordNet": str, "without WordNet": lambda _: "?.x"}.items():
        answers = (model.best((), Word(spell(x.word.entry), ()), x.context).frame for x in cases)
        tallies = [(frame == case.frame, 1, 1) for frame, case in zip(answers, cases, strict=True)]
        table[name] = {"frames": summary(np.array(tallies)), "targets": str(len(cases))}
    return table


def main(output: Path = Path("metrics/frames-ablations.json")) -> None:
    """Write each table, with intervals."""
    study, tables = Study(), {}
    output.parent.mkdir(parents=True, exist_ok=True)
    for question in (features, unseen_words, exemplars):
        tables[question.__name__] = question(study)
        srsly.write_json(output, tables)
    typer.echo(srsly.json_dumps(tables, indent=2))


if __name__ == "__main__":
    typer.run(main)
