"""The default predictor: small neural networks that reweigh counts by the context of a gap."""

from .predictor import NeuralPredictor

__all__ = ["NeuralPredictor"]
