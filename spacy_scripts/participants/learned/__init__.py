"""The learned labeler: WordNet's evidence and the context, weighed by a linear model."""
