"""Choosing a trained parser's settings on FrameNet's and the everyday development texts."""

from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

import numpy as np
import spacy
import typer
from scipy.optimize import minimize
from sklearn.metrics import log_loss

from research.corpora import framenet
from research.frames import everyday
from research.frames.scoring import outcomes
from spacy_scripts.evaluation.frames import Frames, Scorer, Tally, precision_recall_f1
from spacy_scripts.frames.base import Calibration, Parser
from spacy_scripts.frames.decoding import fill_roles, likely_frames
from spacy_scripts.frames.encoder import EncoderParser

FRAME_THRESHOLD = 0.4
"""With calibrated probabilities, the best threshold is half the F1, which is about 0.8. For both
parsers it is within 0.002 of the best on the development texts."""
NEAR_TIE = 0.005  # In F1. Set by judgement.


class Development:
    """A parser's scores with the settings that it has at the time. Higher is better."""

    def __init__(self, parser: Parser, inscript: Path, corpora: Path) -> None:
        sentences, self.gold = zip(*framenet.load("dev", spacy.blank("en").vocab), strict=True)
        self.targets = [[one.target for one in frames] for frames in self.gold]
        self.parser, self.scorer = parser, Scorer(parser.lexicon)
        self.uses = everyday.load("dev", inscript, corpora)
        self.documents = parser.prepare(sentences)
        self.everyday = parser.prepare([use.sentence for use in self.uses])

    def accuracy(self) -> float:
        """Of the frames of FrameNet's gold targets."""
        return self._f1(self.scorer.frames, self.documents.frames(self.targets))

    def roles(self) -> float:
        """The F1 of FrameNet's arguments, given the gold frames."""
        return self._f1(self.scorer.roles, fill_roles(self.documents, self.gold))

    def end_to_end(self) -> float:
        """The F1 of FrameNet's frames and roles."""
        found = likely_frames(self.parser, self.documents)
        return self._f1(self.scorer.structures, fill_roles(self.documents, found))

    def everyday_f1(self) -> float:
        """That of the frames of the everyday words."""
        given = everyday.answers(likely_frames(self.parser, self.everyday), self.uses)
        return everyday.scores(given, self.uses)["f"] or 0.0

    def calibrate(self) -> None:
        """Fit the probabilities to both kinds of text alike."""
        words = [
            [(use.word,)] if (use.word,) in targets else []
            for use, targets in zip(self.uses, self.everyday.targets(), strict=True)
        ]

        def loss(values: np.ndarray) -> float:
            self.parser.calibration = Calibration(*values.tolist())
            given = everyday.answers(self.everyday.frames(words), self.uses)
            parts = [
                outcomes(self.documents.frames(self.targets), self.gold),
                everyday.outcomes(given, self.uses),
            ]
            return sum(log_loss(rows[:, 1], rows[:, 0]) for rows in parts)

        bounds = [(0.05, 10), (0.05, 10), (-10, 10)]
        fitted = minimize(loss, [2, 0.5, 1], bounds=bounds, options={"eps": 1e-3, "ftol": 1e-4})
        temperature, fit_scale, fit_bias = fitted.x.round(2).tolist()
        self.parser.calibration = Calibration(temperature, fit_scale, fit_bias, FRAME_THRESHOLD)
        typer.echo(self.parser.calibration)

    def _f1(self, tally: Callable[[Frames, Frames], Tally], answers: Iterable[Frames]) -> float:
        return precision_recall_f1(list(map(tally, answers, self.gold)))["f"] or 0.0


def tune_encoder(parser: EncoderParser, inscript: Path, corpora: Path) -> None:
    """Give each of the parser's settings in turn its best value."""
    dev = Development(parser, inscript, corpora)

    def choose(setting: str, values: Iterable[float], measure: Callable[[], float]) -> None:
        before, scores = parser.settings, {}
        for value in values:
            parser.settings = before._replace(**{setting: value})
            scores[value] = measure()
        parser.settings = before._replace(**{setting: max(scores, key=scores.__getitem__)})
        typer.echo(f"{setting}: " + ", ".join(f"{v} gives {x:.4f}" for v, x in scores.items()))

    choose("prior_weight", (0, 0.5, 1, 1.5, 2, 3), dev.accuracy)
    choose("unlisted_prior", (-6, -8, -10, -14), dev.accuracy)
    choose("role_threshold", (0.2, 0.25, 0.3, 0.35, 0.4, 0.5), dev.roles)
    dev.calibrate()  # Targets are judged by the frames that they keep, so the two take turns.
    # Only FrameNet says which words are no targets, so the everyday texts only break near ties.
    results = {}
    for weight, least in product((0.2, 0.4, 0.6), (0.2, 0.25, 0.3, 0.35, 0.4)):
        parser.settings = parser.settings._replace(rate_weight=weight, target_threshold=least)
        results[parser.settings] = dev.end_to_end(), dev.everyday_f1()
    best, _ = max(results.values())
    tied = (settings for settings, (f1, _) in results.items() if f1 > best - NEAR_TIE)
    parser.settings = max(tied, key=lambda settings: results[settings][1])
    typer.echo(f"{parser.settings} gives {results[parser.settings]}")
    dev.calibrate()
