"""Scores for each stage."""
