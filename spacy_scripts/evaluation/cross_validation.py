"""Cross-validation over stories. A story's copies and near copies are in its fold."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..chains import Chain
from ..errors import ScriptsError
from ..prediction.base import Predictor
from ..prediction.methods import train
from .copies import copy_groups


class TooFewStoriesError(ScriptsError):
    """The stories cannot be divided into folds."""


class Fold(NamedTuple):
    """A model, and the positions of the stories that it has not seen."""

    model: Predictor
    test: list[list[int]]
    """The fold's stories in the sample, each grouped with its copies."""
    held_out: list[int]
    """All the fold's stories."""


class CrossValidation:
    """Folds that serve any number of methods.

    Past `sample_size` stories, the models train on a fixed sample of so many, with no copies.
    """

    def __init__(
        self, chains: Sequence[Chain], n_folds: int = 5, sample_size: int | None = None
    ) -> None:
        self.groups = copy_groups(chains)
        self.n_folds = min(n_folds, len(self.groups))
        if self.n_folds < 2:
            raise TooFewStoriesError(
                "Cross-validation needs two or more folds, and two or more stories that are not "
                "copies of one another."
            )
        self._sampled = self.groups
        if sample_size and len(chains) > sample_size:
            random.Random(0).shuffle(self.groups)
            self._sampled = [group[:1] for group in self.groups[:sample_size]]
        self.sample = {position: chains[position] for group in self._sampled for position in group}
        """The stories that are trained and tested on, by their position."""

    def folds(self, method: str, **options: Any) -> Iterator[Fold]:
        """Each fold in turn, with a model of the others. `options` are the method's own."""
        for fold in range(self.n_folds):
            held_out = [n for group in self.groups[fold :: self.n_folds] for n in group]
            seen = [self.sample[n] for n in sorted(self.sample.keys() - held_out)]
            test = self._sampled[fold :: self.n_folds]
            yield Fold(train(seen, method, **options), test, held_out)
