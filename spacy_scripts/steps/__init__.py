"""The steps of a script: which verbs are steps, and which steps stories usually tell."""
