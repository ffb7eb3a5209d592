"""Compiling the shipped WordNet tables."""
