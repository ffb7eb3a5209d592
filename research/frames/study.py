"""What the frame baselines and ablations share: the data, tallies by sentence, and intervals."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np
import spacy
from scipy.stats import bootstrap

from research.corpora import framenet
from spacy_scripts.evaluation.frames import Scorer, Tally
from spacy_scripts.frames.decoding import beam_search
from spacy_scripts.frames.loglinear.arguments import RoleCase
from spacy_scripts.frames.loglinear.candidates import Pruner
from spacy_scripts.frames.loglinear.frames import FrameCase
from spacy_scripts.frames.loglinear.trees import Batch, batches
from spacy_scripts.frames.types import Role


class Study:
    """FrameNet's splits as batches, with one lexicon and one set of candidates for all systems."""

    def __init__(self) -> None:
        self.vocab = spacy.blank("en").vocab
        sentences = list(framenet.load("train", self.vocab))
        self.lexicon = framenet.load_lexicon().including(sentences)
        self.splits = {"train": list(batches(sentences))}
        self.pruner = Pruner.train(self.splits["train"])

    def __getitem__(self, split: str) -> list[Batch]:
        if split not in self.splits:
            self.splits[split] = list(batches(framenet.load(split, self.vocab)))
        return self.splits[split]

    def exemplars(self) -> Iterable[Batch]:
        """The 30,000 most useful exemplars, which keeps each ablation short."""
        return batches(islice(framenet.load_exemplars(self.vocab), 30_000))

    def role_tallies(
        self, split: str, cases: Sequence[RoleCase], scored: Iterable[Iterable[Role]]
    ) -> np.ndarray:
        """The tallies of a system's scored spans for the split's cases."""
        scorer = Scorer(self.lexicon)
        rows = [
            scorer.roles([case.gold._replace(roles=beam_search(roles))], [case.gold])
            for case, roles in zip(cases, scored, strict=True)
        ]
        return self._by_sentence(split, rows)

    def frame_tallies(
        self, split: str, cases: Sequence[FrameCase], answer: Callable[[FrameCase], str]
    ) -> np.ndarray:
        """The tallies of a system's frames for the split's cases."""
        return self._by_sentence(split, [(answer(case) == case.frame, 1, 1) for case in cases])

    def _by_sentence(self, split: str, rows: Sequence[Tally]) -> np.ndarray:
        sizes = np.array([len(some) for batch in self[split] for some in batch.targets])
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
