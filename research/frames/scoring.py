"""A parser's scores on gold sentences: exact and partial, for each stage and end to end."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import Any

import numpy as np
import typer
from spacy.util import minibatch

from spacy_scripts import storage
from spacy_scripts.evaluation.frames import Frames, Scorer, Tally, precision_recall_f1, target_tally
from spacy_scripts.frames.base import Parser
from spacy_scripts.frames.decoding import fill_roles, likely_frames
from spacy_scripts.frames.lexicon import Lexicon
from spacy_scripts.frames.types import Annotated, Annotation

DECAY = 0.8  # SemEval-2007's.


class PartialScorer(Scorer):
    """Gives related frames and roles a share of the credit."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self._neighbours: dict[Hashable, set[Hashable]] = defaultdict(set)
        for kind, parent, child, roles in lexicon.relations:
            if kind != "See_also":
                for one, other in [(parent, child), *(((parent, a), (child, b)) for a, b in roles)]:
                    self._neighbours[one].add(other)
                    self._neighbours[other].add(one)

    def share(self, answer: Hashable, gold: Hashable) -> float:
        """0.8 to the power of the relations between two frames, or two (frame, role) pairs."""
        reached, edge, share = {answer}, {answer}, 1.0
        while edge and gold not in edge:
            edge = {far for near in edge for far in self._neighbours.get(near, ())} - reached
            reached |= edge
            share *= DECAY
        return share if edge else 0.0


def tally(parser: Parser, sentences: Iterable[Annotated]) -> dict[str, list[Tally]]:
    """Every measure's tallies. "frames" are given gold targets, and "roles" gold frames.

    A target is seen if the parser's lexicon has it, and ambiguous if it has several frames there.
    """
    exact, partial = Scorer(parser.lexicon), PartialScorer(parser.lexicon)
    tallies = defaultdict(list)
    for batch in minibatch(sentences, 64):
        stages = parser.prepare([sentence for sentence, _ in batch])
        parsed = fill_roles(stages, likely_frames(parser, stages))
        named = stages.frames([[one.target for one in gold] for _, gold in batch])
        bare = [[Annotation(one.target, one.frame) for one in gold] for _, gold in batch]
        filled = fill_roles(stages, bare)
        for (sentence, gold), whole, frames, roles in zip(
            batch, parsed, named, filled, strict=True
        ):
            tallies["targets"].append(target_tally(whole, gold))
            for mode, scorer in (("", exact), ("_partial", partial)):
                tallies[f"frames{mode}"].append(scorer.frames(frames, gold))
                tallies[f"targets_and_frames{mode}"].append(scorer.frames(whole, gold))
                tallies[f"end_to_end{mode}"].append(scorer.structures(whole, gold))
            tallies["roles"].append(exact.roles(roles, gold))
            for answer, wanted in zip(frames, gold, strict=True):
                units = parser.lexicon.units_for(sentence.tree, wanted.target)
                choices = len(parser.lexicon.frames_with(units))
                row = exact.frames([answer], [wanted])
                tallies["frames_seen" if choices else "frames_unseen"].append(row)
                if choices > 1:
                    tallies["frames_ambiguous"].append(row)
    return dict(tallies)


def evaluate(parser: Parser, sentences: Iterable[Annotated]) -> dict[str, dict[str, Any]]:
    """Precision, recall, F1 and the gold's worth for each measure. For "frames" F1 is accuracy."""
    return {
        measure: {**precision_recall_f1(rows), "gold": sum(row[2] for row in rows)}
        for measure, rows in sorted(tally(parser, sentences).items())
    }


def outcomes(answers: Iterable[Frames], gold: Iterable[Frames]) -> np.ndarray:
    """A row for the answer to each gold target: its probability, and whether it is right."""
    pairs = zip(chain.from_iterable(answers), chain.from_iterable(gold), strict=True)
    return np.array([(one.probability, one.frame == wanted.frame) for one, wanted in pairs])


def calibration(rows: np.ndarray) -> dict[str, float]:
    """Of some `outcomes`: the expected calibration error in ten equal bins, and the Brier score."""
    probabilities, right = rows.T
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return {
        "mean_probability": probabilities.mean(),
        "right": right.mean(),
        "error": abs(np.bincount(bins, probabilities - right)).sum() / len(rows),
        "brier": np.square(probabilities - right).mean(),
    }


def publish(metrics: dict[str, dict[str, Any]], name: str) -> None:
    """Print the figures, and write them to metrics/NAME.json."""
    for measure, figures in metrics.items():
        shown = (f"{key} {value:.4g}" for key, value in figures.items() if value is not None)
        typer.echo(f"{measure:28}{'  '.join(shown)}")
    storage.write(f"metrics/{name}.json", json.dumps(metrics, indent=2))
