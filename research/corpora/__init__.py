"""Readers of the annotated corpora."""
