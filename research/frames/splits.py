"""What the frame baselines and ablations share: the data, tallies by sentence, and intervals."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np
import spacy
from scipy.stats import bootstrap

from research.corpora import framenet
from research.frames.train_loglinear import train_pruner
from spacy_scripts.evaluation.frames import Scorer, Tally
from spacy_scripts.frames.decoding import beam_search
from spacy_scripts.frames.loglinear.arguments import RoleExample
from spacy_scripts.frames.loglinear.frames import FrameExample
from spacy_scripts.frames.loglinear.training import Batch, batches
from spacy_scripts.frames.types import Role


class Splits:
    """FrameNet's splits as batches, with one lexicon and one set of candidates for all systems."""

    def __init__(self) -> None:
        self.vocab = spacy.blank("en").vocab
        sentences = list(framenet.load("train", self.vocab))
        self.lexicon = framenet.load_lexicon().including(sentences)
        self._batches = {"train": list(batches(sentences))}
        self.pruner = train_pruner(self._batches["train"])

    def __getitem__(self, split: str) -> list[Batch]:
        if split not in self._batches:
            self._batches[split] = list(batches(framenet.load(split, self.vocab)))
        return self._batches[split]

    def exemplars(self) -> Iterable[Batch]:
        """The 30,000 most useful exemplars, which keeps each ablation short."""
        return batches(islice(framenet.load_exemplars(self.vocab), 30_000))

    def role_tallies(
        self, split: str, examples: Sequence[RoleExample], scored: Iterable[Iterable[Role]]
    ) -> np.ndarray:
        """The tallies of a system's scored spans for the split's examples."""
        scorer = Scorer(self.lexicon)
        rows = [
            scorer.roles([example.gold._replace(roles=beam_search(roles))], [example.gold])
            for example, roles in zip(examples, scored, strict=True)
        ]
        return self._by_sentence(split, rows)

    def frame_tallies(
        self, split: str, examples: Sequence[FrameExample], answer: Callable[[FrameExample], str]
    ) -> np.ndarray:
        """The tallies of a system's frames for the split's examples."""
        return self._by_sentence(
            split, [(answer(example) == example.frame, 1, 1) for example in examples]
        )

    def _by_sentence(self, split: str, rows: Sequence[Tally]) -> np.ndarray:
        sizes = np.array([len(some) for batch in self[split] for _, some in batch.sentences])
        return np.add.reduceat(np.array(rows, float), sizes.cumsum() - sizes)


def f1(tallies: np.ndarray) -> float:
    """The F1 of the tallies, which for frames is accuracy."""
    credit, answered, wanted = tallies.sum(axis=0)
    return 2 * credit / (answered + wanted)


def summary(tallies: np.ndarray, against: np.ndarray | None = None) -> str:
    """F1, and its paired difference from another system's, with a 95% interval over sentences."""

    def statistic(rows: np.ndarray) -> float:
        return f1(tallies[rows]) - (0 if against is None else f1(against[rows]))

    rows = np.arange(len(tallies))
    random = np.random.default_rng(0)
    low, high = bootstrap(
        [rows], statistic, n_resamples=2000, method="percentile", random_state=random
    ).confidence_interval
    if against is None:
        return f"{f1(tallies):.3f} ({low:.3f} to {high:.3f})"
    return f"{f1(tallies):.3f}, {statistic(rows):+.3f} ({low:+.3f} to {high:+.3f})"
