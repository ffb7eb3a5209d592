"""Scoring induced scripts."""
