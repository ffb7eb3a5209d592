"""Scores for each stage."""

SAMPLE = 2000
"""The most stories whose events `evaluate` hides. Their 95% intervals are about ±0.005."""
