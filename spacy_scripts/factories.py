"""The entry points of an environment that was installed before they moved."""

from spacy_scripts_factories import *  # noqa: F403
