"""The slides' two earlier systems, beside the log-linear one.

All three learn from the full text, over the same candidates, and end with the same beam search.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import srsly
import typer
from scipy.sparse import csr_matrix
from scipy.special import logit
from sklearn.svm import LinearSVC

from research.frames.study import Study, f1, summary
from spacy_scripts.frames.loglinear import LogLinearParser
from spacy_scripts.frames.loglinear.arguments import RoleCase, RoleModel, span_features
from spacy_scripts.frames.loglinear.candidates import Candidates, Description, fillers
from spacy_scripts.frames.loglinear.frames import FrameCase, FrameModel, Word
from spacy_scripts.frames.loglinear.hashing import code, extract
from spacy_scripts.frames.loglinear.training import GROUPS, fit, fit_frames, frame_cases, role_cases
from spacy_scripts.frames.loglinear.trees import Trees
from spacy_scripts.frames.types import Role

Scored = list[list[Role]]


def _labels(case: RoleCase) -> list[str]:
    """Each candidate's role, or ""."""
    roles = dict(fillers(case.spans, case.gold))
    return [roles.get(row, "") for row in range(len(case.spans))]


class GildeaJurafsky:
    """Relative frequencies: interpolated to find the arguments, and backed off to label them."""

    # A dependency parse has no phrase types: the head's part of speech and the cut stand for them.
    FINDING = ("path cut target_lemma", "path cut", "lemma cut position target_lemma")
    LATTICE = (
        ("content_lemma pos target_lemma", "pos dep target_lemma",
         "pos position voice target_lemma"),
        ("content_lemma target_lemma", "pos target_lemma", "content_lemma", "pos position voice"),
        ("position", "target_lemma"),
    )  # fmt: skip

    def __init__(self, cases: Iterable[RoleCase]) -> None:
        self._finding: dict[int, Counter[bool]] = defaultdict(Counter)
        self._labeling: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        for case in cases:
            for row, role in zip(case.features.tolist(), _labels(case), strict=True):
                for feature in row[:3]:
                    self._finding[feature][bool(role)] += 1
                for feature in row[3:] if role else ():
                    self._labeling[case.gold.frame, feature][role] += 1

    @classmethod
    def describe(cls, trees: Trees, candidates: Candidates) -> np.ndarray:
        """The features that the distributions are conditioned on."""
        return extract(sum(cls.LATTICE, cls.FINDING), Description(trees, candidates))

    def __call__(self, cases: Sequence[RoleCase]) -> Scored:
        return [list(self._roles(case)) for case in cases]

    def _roles(self, case: RoleCase) -> Iterable[Role]:
        for span, row in zip(case.spans, case.features.tolist(), strict=True):
            finding = _interpolate(self._finding.get(feature) for feature in row[:3])
            levels = (
                _interpolate(self._labeling.get((case.gold.frame, feature)) for feature in level)
                for level in (row[3:6], row[6:10], row[10:])
            )
            for role, probability in next(filter(None, levels), {}).items():
                yield Role(role, *span, logit(0.99 * finding.get(True, 0) * probability))


def _interpolate(counts: Iterable[Counter | None]) -> dict:
    """The mean of the distributions that have any data."""
    known = [some for some in counts if some]
    outcomes = dict.fromkeys(outcome for some in known for outcome in some)
    return {x: sum(some[x] / some.total() for some in known) / len(known) for x in outcomes}


class JohanssonNugues:
    """A pipeline of linear SVMs: one finds the arguments, then one for each frame labels them."""

    def __init__(self, cases: Sequence[RoleCase]) -> None:
        labels = np.array([role for case in cases for role in _labels(case)])
        frames = np.array([case.gold.frame for case in cases for _ in case.spans])
        features = np.concatenate([case.features for case in cases])
        self._finder = LinearSVC(C=0.01, random_state=0).fit(self._with_frames(cases), labels != "")
        self._labelers = {
            frame: _svm(features[rows], labels[rows])
            for frame in set(frames[labels != ""])
            for rows in [(frames == frame) & (labels != "")]
        }

    def __call__(self, cases: Sequence[RoleCase]) -> Scored:
        margins = iter(self._finder.decision_function(self._with_frames(cases)).tolist())
        names = {}
        for frame in {case.gold.frame for case in cases if case.spans} & set(self._labelers):
            rows = np.concatenate([case.features for case in cases if case.gold.frame == frame])
            names[frame] = iter(self._labelers[frame](rows))
        return [
            [
                Role(next(names[case.gold.frame]), *span, margin)
                for span, margin in zip(case.spans, margins, strict=False)
                if case.gold.frame in names
            ]
            for case in cases
        ]

    @staticmethod
    def _with_frames(cases: Sequence[RoleCase]) -> csr_matrix:
        """Each feature alone, and paired with the frame."""
        rows = [np.c_[x.features, x.features ^ code(x.gold.frame)] for x in cases]
        return _one_hot(np.concatenate(rows), 1 << 22)


def _one_hot(features: np.ndarray, size: int = 1 << 17) -> csr_matrix:
    starts = np.arange(len(features) + 1) * features.shape[1]
    entries = (np.ones(features.size), features.ravel() % size, starts)
    return csr_matrix(entries, (len(features), size))


def _svm(features: np.ndarray, labels: np.ndarray) -> Callable[[np.ndarray], list[str]]:
    """A function from rows of features to their labels."""
    if len(set(labels)) == 1:
        return lambda rows: [str(labels[0])] * len(rows)
    svm = LinearSVC(C=0.1, random_state=0).fit(_one_hot(features), labels).sparsify()
    return lambda rows: svm.predict(_one_hot(rows)).tolist()


def compare_roles(study: Study, split: str) -> dict[str, str]:
    """Argument F1 with gold frames. Each system's threshold is chosen on the development set."""

    def loglinear(cases: Sequence[RoleCase]) -> Callable[[Sequence[RoleCase]], Scored]:
        model = RoleModel.untrained(study.lexicon, GROUPS)
        fit(model.learn, cases)
        return lambda some: [model.roles(x.gold.frame, x.spans, x.features) for x in some]

    def tallies(name: str, cases: Sequence[RoleCase], scored: Scored, bias: float) -> np.ndarray:
        moved = ([role._replace(score=role.score + bias) for role in roles] for roles in scored)
        return study.role_tallies(name, cases, moved)

    shared = partial(span_features, groups=GROUPS)
    systems: list[tuple[str, Callable, Callable, Iterable[float]]] = [
        ("log-linear", loglinear, shared, [0.0]),
        ("Gildea and Jurafsky", GildeaJurafsky, GildeaJurafsky.describe, np.arange(0, 2.1, 0.25)),
        ("Johansson and Nugues", JohanssonNugues, shared, np.arange(0, 0.6, 0.1)),
    ]
    results = {}
    for name, train, describe, biases in systems:
        cases = {x: role_cases(study[x], study.pruner, describe) for x in ("train", "dev", split)}
        system = train(cases["train"])
        on_dev = partial(tallies, "dev", cases["dev"], system(cases["dev"]))
        bias = max((f1(on_dev(bias)), bias) for bias in biases)[1]
        results[name] = tallies(split, cases[split], system(cases[split]), bias)
    ours = results.pop("log-linear")
    return {"log-linear": summary(ours)} | {name: summary(x, ours) for name, x in results.items()}


def compare_frames(study: Study, split: str) -> dict[str, str]:
    """Frame accuracy with gold targets. Gildea and Jurafsky take the frame as given."""
    model = FrameModel.untrained(study.lexicon)
    train, cases = (frame_cases(study[name], model, GROUPS) for name in ("train", split))
    fit_frames(model, train)
    uses = defaultdict(list)
    for case in train:
        uses[case.word.entry].append(case)
    counts = {entry: Counter(case.frame for case in some) for entry, some in uses.items()}
    svms = {
        entry: _svm(
            np.array([x.context for x in uses[entry]]), np.array([x.frame for x in uses[entry]])
        )
        for entry in {case.word.entry for case in cases}
        if len(counts.get(entry, ())) > 1
    }

    def most_frequent(case: FrameCase) -> str:
        entry, units = case.word
        listed = study.lexicon.frames_of_unit.get(
            entry if entry in units else [*units, ""][0], [""]
        )
        return counts[entry].most_common(1)[0][0] if entry in counts else listed[0]

    def by_svm(case: FrameCase) -> str:
        svm = svms.get(case.word.entry)
        return svm(case.context[None])[0] if svm else most_frequent(case)

    ours = study.frame_tallies(split, cases, lambda x: model.best((), x.word, x.context).frame)
    return {
        "log-linear": summary(ours),
        "most frequent": summary(study.frame_tallies(split, cases, most_frequent), ours),
        "Johansson and Nugues": summary(study.frame_tallies(split, cases, by_svm), ours),
    }


def with_gold_units(study: Study, split: str) -> dict[str, str]:
    """Frame accuracy as it is usually published, with each target's lexical unit given."""
    parser = LogLinearParser.shipped()
    model = parser.frame_model
    units = (found.unit for batch in study[split] for found in batch.frames)
    cases = [
        case._replace(word=Word(unit, (unit,) if unit in study.lexicon.frames_of_unit else ()))
        for case, unit in zip(frame_cases(study[split], model, parser.groups), units, strict=True)
    ]
    counts = Counter((x.unit, x.frame) for batch in study["train"] for x in batch.frames)

    def most_frequent(case: FrameCase) -> str:
        frames = study.lexicon.frames_of_unit.get(case.word.entry, [""])
        return max(frames, key=lambda frame: counts[case.word.entry, frame])

    ours = study.frame_tallies(split, cases, lambda x: model.best((), x.word, x.context).frame)
    baseline = study.frame_tallies(split, cases, most_frequent)
    return {"shipped": summary(ours), "most frequent": summary(baseline, ours)}


def candidate_recall(study: Study, split: str) -> dict[str, float]:
    """The share of gold arguments among the candidates, and how many a target has."""
    cases = role_cases(study[split], study.pruner, GildeaJurafsky.describe)
    found = sum(len(fillers(case.spans, case.gold)) for case in cases)
    return {
        "recall": found / sum(len(case.gold.roles) for case in cases),
        "spans_a_target": sum(len(case.spans) for case in cases) / len(cases),
    }


def main(split: str = "test") -> None:
    """Write metrics/frames-baselines-SPLIT.json."""
    study = Study()
    tables = {
        "candidates": candidate_recall(study, split),
        "frames": compare_frames(study, split),
        "frames_given_units": with_gold_units(study, split),
        "roles": compare_roles(study, split),
    }
    Path("metrics").mkdir(exist_ok=True)
    srsly.write_json(f"metrics/frames-baselines-{split}.json", tables)
    typer.echo(srsly.json_dumps(tables, indent=2))


if __name__ == "__main__":
    typer.run(main)
