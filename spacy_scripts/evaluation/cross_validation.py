"""Cross-validation over stories. A story's copies and near copies are in its fold."""

import random
from collections.abc import Sequence
from typing import Any

from ..chains import Chain
from ..errors import ScriptsError
from ..prediction.base import Predictor
from ..prediction.methods import train
from .copies import copy_groups


class TooFewStoriesError(ScriptsError):
    """The stories cannot be divided into folds."""


class CrossValidation:
    """Folds that serve any number of methods.

    Past `sample_size` stories, the models train on a fixed sample of so many, with no copies. Past
    `test_size` distinct stories, they are tested on a fixed sample of those.
    """

    def __init__(
        self,
        chains: Sequence[Chain],
        n_folds: int = 5,
        sample_size: int | None = None,
        test_size: int | None = None,
    ) -> None:
        groups = copy_groups(chains)
        self.n_folds = min(n_folds, len(groups))
        if self.n_folds < 2:
            raise TooFewStoriesError(
                "Cross-validation needs two or more folds, and two or more stories that are not "
                "copies of one another."
            )
        if sample_size and len(chains) > sample_size:
            random.Random(0).shuffle(groups)
            groups = [group[:1] for group in groups[:sample_size]]
        elif test_size and len(groups) > test_size:
            random.Random(0).shuffle(groups)
        self._groups, self._tested = groups, groups[:test_size]
        self.chains = {position: chains[position] for group in groups for position in group}
        """The stories that are trained on, by their position."""

    def test(self, fold: int) -> list[list[Chain]]:
        """The stories that a fold tests on, each grouped with its copies."""
        return [[self.chains[n] for n in group] for group in self._tested[fold :: self.n_folds]]

    def model(self, fold: int, method: str, **options: Any) -> Predictor:
        """A model of the other folds' stories. `options` are the method's own."""
        held_out = {n for group in self._groups[fold :: self.n_folds] for n in group}
        seen = [self.chains[n] for n in sorted(self.chains.keys() - held_out)]
        return train(seen, method, **options)
