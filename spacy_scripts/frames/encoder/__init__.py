"""The frame parser of `method="best"`: one pass of a small fine-tuned encoder for each sentence.

Only `network`, `losses`, `training` and `export` need PyTorch, and parsing imports none of them.
"""

from .parser import EncoderParser

__all__ = ["EncoderParser"]
