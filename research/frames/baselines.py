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

from research.frames.splits import Splits, f1, summary
from research.frames.train_loglinear import GROUPS, fit_frames, untrained_frames, untrained_roles
from spacy_scripts.frames.loglinear import LogLinearParser
from spacy_scripts.frames.loglinear.arguments import RoleExample, span_features
from spacy_scripts.frames.loglinear.candidates import Candidates, SpanAtoms, fillers
from spacy_scripts.frames.loglinear.columns import Columns
from spacy_scripts.frames.loglinear.frames import FrameExample, TargetWord
from spacy_scripts.frames.loglinear.hashing import code, extract
from spacy_scripts.frames.loglinear.training import fit, frame_examples, passes, role_examples
from spacy_scripts.frames.types import Role

Scored = list[list[Role]]


def _labels(example: RoleExample) -> list[str]:
    """Each candidate's role, or ""."""
    roles = dict(fillers(example.spans, example.gold))
    return [roles.get(row, "") for row in range(len(example.spans))]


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

    def __init__(self, examples: Iterable[RoleExample]) -> None:
        self._finding: dict[int, Counter[bool]] = defaultdict(Counter)
        self._labeling: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        for example in examples:
            for row, role in zip(example.features.tolist(), _labels(example), strict=True):
                for feature in row[:3]:
                    self._finding[feature][bool(role)] += 1
                for feature in row[3:] if role else ():
                    self._labeling[example.gold.frame, feature][role] += 1

    @classmethod
    def describe(cls, columns: Columns, candidates: Candidates) -> np.ndarray:
        """The features that the distributions are conditioned on."""
        return extract(sum(cls.LATTICE, cls.FINDING), SpanAtoms(columns, candidates))

    def __call__(self, examples: Sequence[RoleExample]) -> Scored:
        return [list(self._roles(example)) for example in examples]

    def _roles(self, example: RoleExample) -> Iterable[Role]:
        for span, row in zip(example.spans, example.features.tolist(), strict=True):
            finding = _interpolate(self._finding.get(feature) for feature in row[:3])
            levels = (
                _interpolate(self._labeling.get((example.gold.frame, feature)) for feature in level)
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

    def __init__(self, examples: Sequence[RoleExample]) -> None:
        labels = np.array([role for example in examples for role in _labels(example)])
        frames = np.array([example.gold.frame for example in examples for _ in example.spans])
        features = np.concatenate([example.features for example in examples])
        self._finder = LinearSVC(C=0.01, random_state=0).fit(
            self._with_frames(examples), labels != ""
        )
        self._labelers = {
            frame: _svm(features[rows], labels[rows])
            for frame in set(frames[labels != ""])
            for rows in [(frames == frame) & (labels != "")]
        }

    def __call__(self, examples: Sequence[RoleExample]) -> Scored:
        margins = iter(self._finder.decision_function(self._with_frames(examples)).tolist())
        names = {}
        for frame in {example.gold.frame for example in examples if example.spans} & set(
            self._labelers
        ):
            rows = np.concatenate(
                [example.features for example in examples if example.gold.frame == frame]
            )
            names[frame] = iter(self._labelers[frame](rows))
        return [
            [
                Role(next(names[example.gold.frame]), *span, margin)
                for span, margin in zip(example.spans, margins, strict=False)
                if example.gold.frame in names
            ]
            for example in examples
        ]

    @staticmethod
    def _with_frames(examples: Sequence[RoleExample]) -> csr_matrix:
        """Each feature alone, and paired with the frame."""
        rows = [np.c_[x.features, x.features ^ code(x.gold.frame)] for x in examples]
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


def compare_roles(splits: Splits, split: str) -> dict[str, str]:
    """Argument F1 with gold frames. Each system's threshold is chosen on the development set."""

    def loglinear(examples: Sequence[RoleExample]) -> Callable[[Sequence[RoleExample]], Scored]:
        model = untrained_roles(splits.lexicon, GROUPS)
        fit(model, passes(examples))
        return lambda some: [model.roles(x.gold.frame, x.spans, x.features) for x in some]

    def tallies(
        name: str, examples: Sequence[RoleExample], scored: Scored, bias: float
    ) -> np.ndarray:
        moved = ([role._replace(score=role.score + bias) for role in roles] for roles in scored)
        return splits.role_tallies(name, examples, moved)

    shared = partial(span_features, groups=GROUPS)
    systems: list[tuple[str, Callable, Callable, Iterable[float]]] = [
        ("log-linear", loglinear, shared, [0.0]),
        ("Gildea and Jurafsky", GildeaJurafsky, GildeaJurafsky.describe, np.arange(0, 2.1, 0.25)),
        ("Johansson and Nugues", JohanssonNugues, shared, np.arange(0, 0.6, 0.1)),
    ]
    results = {}
    for name, train, describe, biases in systems:
        examples = {
            x: role_examples(splits[x], splits.pruner, describe) for x in ("train", "dev", split)
        }
        system = train(examples["train"])
        on_dev = partial(tallies, "dev", examples["dev"], system(examples["dev"]))
        bias = max((f1(on_dev(bias)), bias) for bias in biases)[1]
        results[name] = tallies(split, examples[split], system(examples[split]), bias)
    ours = results.pop("log-linear")
    return {"log-linear": summary(ours)} | {name: summary(x, ours) for name, x in results.items()}


def compare_frames(splits: Splits, split: str) -> dict[str, str]:
    """Frame accuracy with gold targets. Gildea and Jurafsky take the frame as given."""
    model = untrained_frames(splits.lexicon)
    train, examples = (frame_examples(splits[name], model, GROUPS) for name in ("train", split))
    fit_frames(model, train)
    uses = defaultdict(list)
    for example in train:
        uses[example.word.entry].append(example)
    counts = {entry: Counter(example.frame for example in some) for entry, some in uses.items()}
    svms = {
        entry: _svm(
            np.array([x.context for x in uses[entry]]), np.array([x.frame for x in uses[entry]])
        )
        for entry in {example.word.entry for example in examples}
        if len(counts.get(entry, ())) > 1
    }

    def most_frequent(example: FrameExample) -> str:
        entry, units = example.word
        listed = splits.lexicon.frames_of_unit.get(
            entry if entry in units else [*units, ""][0], [""]
        )
        return counts[entry].most_common(1)[0][0] if entry in counts else listed[0]

    def by_svm(example: FrameExample) -> str:
        svm = svms.get(example.word.entry)
        return svm(example.context[None])[0] if svm else most_frequent(example)

    ours = splits.frame_tallies(split, examples, lambda x: model.best(x.word, x.context)[0])
    return {
        "log-linear": summary(ours),
        "most frequent": summary(splits.frame_tallies(split, examples, most_frequent), ours),
        "Johansson and Nugues": summary(splits.frame_tallies(split, examples, by_svm), ours),
    }


def with_gold_units(splits: Splits, split: str) -> dict[str, str]:
    """Frame accuracy as it is usually published, with each target's lexical unit given."""
    parser = LogLinearParser.shipped()
    model = parser.frame_model
    units = (found.unit for batch in splits[split] for found in batch.frames)
    examples = [
        example._replace(
            word=TargetWord(unit, (unit,) if unit in splits.lexicon.frames_of_unit else ())
        )
        for example, unit in zip(
            frame_examples(splits[split], model, parser.groups), units, strict=True
        )
    ]
    counts = Counter((x.unit, x.frame) for batch in splits["train"] for x in batch.frames)

    def most_frequent(example: FrameExample) -> str:
        frames = splits.lexicon.frames_of_unit.get(example.word.entry, [""])
        return max(frames, key=lambda frame: counts[example.word.entry, frame])

    ours = splits.frame_tallies(split, examples, lambda x: model.best(x.word, x.context)[0])
    baseline = splits.frame_tallies(split, examples, most_frequent)
    return {"shipped": summary(ours), "most frequent": summary(baseline, ours)}


def candidate_recall(splits: Splits, split: str) -> dict[str, float]:
    """The share of gold arguments among the candidates, and how many a target has."""
    examples = role_examples(splits[split], splits.pruner, GildeaJurafsky.describe)
    found = sum(len(fillers(example.spans, example.gold)) for example in examples)
    return {
        "recall": found / sum(len(example.gold.roles) for example in examples),
        "spans_a_target": sum(len(example.spans) for example in examples) / len(examples),
    }


def main(split: str = "test") -> None:
    """Write metrics/frames-baselines-SPLIT.json."""
    splits = Splits()
    tables = {
        "candidates": candidate_recall(splits, split),
        "frames": compare_frames(splits, split),
        "frames_given_units": with_gold_units(splits, split),
        "roles": compare_roles(splits, split),
    }
    Path("metrics").mkdir(exist_ok=True)
    srsly.write_json(f"metrics/frames-baselines-{split}.json", tables)
    typer.echo(srsly.json_dumps(tables, indent=2))


if __name__ == "__main__":
    typer.run(main)
