"""The slides' questions, answered on the development set."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import srsly
import typer
from sklearn.feature_extraction.text import CountVectorizer
from spacy.strings import get_string_id

from research.frames.splits import Splits, summary
from research.frames.train_loglinear import (
    EXEMPLAR_WEIGHT,
    GROUPS,
    fit_frames,
    untrained_frames,
    untrained_roles,
)
from research.frames.word_table import unlabelled_sentences
from spacy_scripts.frames.loglinear.arguments import RoleExample, span_features
from spacy_scripts.frames.loglinear.candidates import Candidates, SpanAtoms
from spacy_scripts.frames.loglinear.columns import Columns
from spacy_scripts.frames.loglinear.frames import FrameExample, TargetWord
from spacy_scripts.frames.loglinear.hashing import code, extract
from spacy_scripts.frames.loglinear.training import (
    SpanFeatures,
    fit,
    frame_examples,
    passes,
    role_examples,
)


class Cooccurrence:
    """Adds features of how often a span's head shares a sentence with the target in raw text."""

    def __init__(self, describe: SpanFeatures) -> None:
        self._describe = describe
        counter = CountVectorizer(analyzer=list, binary=True, min_df=5, dtype=np.float32)
        found = counter.fit_transform(unlabelled_sentences())
        self._numbers = {get_string_id(word): n for word, n in counter.vocabulary_.items()}
        self._sentences = found.shape[0]
        self._together = (found.T @ found).tocsr().sorted_indices()
        self._alone = self._together.diagonal()

    def __call__(self, columns: Columns, candidates: Candidates) -> np.ndarray:
        atoms = SpanAtoms(columns, candidates)
        numbers = np.array([self._numbers.get(word, -1) for word in columns["word"].tolist()])
        target, head = numbers[atoms["target"]], numbers[atoms["content"]]
        expected = self._alone[target] * self._alone[head] / self._sentences
        pmi = np.log2((np.ravel(self._together[target, head]) + 1) / (expected + 1))
        atoms["pmi"] = np.where((target < 0) | (head < 0), 0, pmi.round().clip(-2, 5) + 3)
        extra = extract(("pmi position", "pmi route", "pmi content_pos"), atoms)
        return np.c_[self._describe(columns, candidates), extra]


def try_roles(
    splits: Splits,
    groups: Sequence[str],
    exemplars: Sequence[RoleExample] = (),
    describe: SpanFeatures | None = None,
) -> np.ndarray:
    """The development tallies of a role model trained so."""
    describe = describe or partial(span_features, groups=groups)
    model = untrained_roles(splits.lexicon, groups)
    fit(model, passes([*role_examples(splits["train"], splits.pruner, describe), *exemplars]))
    examples = role_examples(splits["dev"], splits.pruner, describe)
    scored = (
        model.roles(example.gold.frame, example.spans, example.features) for example in examples
    )
    return splits.role_tallies("dev", examples, scored)


def try_frames(
    splits: Splits, groups: Sequence[str], exemplars: Sequence[FrameExample] = ()
) -> np.ndarray:
    """The development tallies of a frame model trained so."""
    model = untrained_frames(splits.lexicon)
    fit_frames(model, [*frame_examples(splits["train"], model, groups), *exemplars])
    examples = frame_examples(splits["dev"], model, groups)
    return splits.frame_tallies("dev", examples, lambda x: model.best(x.word, x.context)[0])


def features(splits: Splits) -> dict[str, dict[str, str]]:
    """Each kind of feature taken from, or added to, models of the full text alone."""
    roles, frames = try_roles(splits, GROUPS), try_frames(splits, GROUPS)
    table = {"all": {"roles": summary(roles), "frames": summary(frames)}}
    for name, groups in {
        **{f"without {left}": [x for x in GROUPS if x != left] for left in GROUPS[1:]},
        "basic alone": ["basic"],
    }.items():
        table[name] = {"roles": summary(try_roles(splits, groups), roles)}
        if not {"ontology", "distributional"} <= set(groups):
            table[name]["frames"] = summary(try_frames(splits, groups), frames)
    more = Cooccurrence(partial(span_features, groups=GROUPS))
    table["with co-occurrence"] = {"roles": summary(try_roles(splits, GROUPS, (), more), roles)}
    return table


def exemplars(splits: Splits) -> dict[str, dict[str, str]]:
    """Ways to add the exemplars to the full text."""
    reader = untrained_frames(splits.lexicon)
    role_sets: list[list[RoleExample]] = [[], []]
    frame_sets: list[list[FrameExample]] = [[], []]
    for batch in splits.exemplars():
        for source in (0, 1):
            describe = partial(span_features, groups=GROUPS, source=source)
            role_sets[source] += role_examples([batch], splits.pruner, describe)
            frame_sets[source] += frame_examples([batch], reader, GROUPS, source)
    roles, frames = try_roles(splits, GROUPS), try_frames(splits, GROUPS)
    table = {"none": {"roles": summary(roles), "frames": summary(frames)}}
    for name, source, weight in [
        ("as they are", 0, 1),
        ("down-weighted", 0, EXEMPLAR_WEIGHT),
        ("down-weighted, with features of their own", 1, EXEMPLAR_WEIGHT),
    ]:
        more_roles = [example._replace(weight=weight) for example in role_sets[source]]
        more_frames = [example._replace(weight=weight) for example in frame_sets[source]]
        table[name] = {
            "roles": summary(try_roles(splits, GROUPS, more_roles), roles),
            "frames": summary(try_frames(splits, GROUPS, more_frames), frames),
        }
    return table


def unseen_words(splits: Splits) -> dict[str, dict[str, str]]:
    """A third of all words taken out of training and of the lexicon, as few targets are unseen."""

    def is_out(example: FrameExample) -> bool:
        return code(example.word.entry.rpartition(".")[0]) % 3 == 0

    model = untrained_frames(splits.lexicon)
    fit_frames(model, [x for x in frame_examples(splits["train"], model, GROUPS) if not is_out(x)])
    examples = [
        example for example in frame_examples(splits["dev"], model, GROUPS) if is_out(example)
    ]
    table = {}
    for name, spell in {"with WordNet": str, "without WordNet": lambda _: "?.x"}.items():
        answers = (model.best(TargetWord(spell(x.word.entry), ()), x.context)[0] for x in examples)
        tallies = [
            (frame == example.frame, 1, 1) for frame, example in zip(answers, examples, strict=True)
        ]
        table[name] = {"frames": summary(np.array(tallies)), "targets": str(len(examples))}
    return table


def main(output: Path = Path("metrics/frames-ablations.json")) -> None:
    """Write each table, with intervals."""
    splits, tables = Splits(), {}
    output.parent.mkdir(parents=True, exist_ok=True)
    for question in (features, unseen_words, exemplars):
        tables[question.__name__] = question(splits)
        srsly.write_json(output, tables)
    typer.echo(srsly.json_dumps(tables, indent=2))


if __name__ == "__main__":
    typer.run(main)
