"""The frame parser of Schneider's 2009 slides: rules for targets, then two log-linear models."""

from .parser import LogLinearParser
from .training import train

__all__ = ["LogLinearParser", "train"]
