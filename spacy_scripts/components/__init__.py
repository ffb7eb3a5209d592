"""The spaCy components: thin shells over the stages."""
