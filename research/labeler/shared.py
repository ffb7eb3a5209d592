"""Training what all scripts share: the classifier of mentions."""

from collections import Counter
from collections.abc import Sequence

from spacy_scripts.participants.labeler import Labeler
from spacy_scripts.participants.learned.classifier import Classifier, Example
from spacy_scripts.participants.learned.labeler import columns_of
from spacy_scripts.participants.learned.mention_features import MentionFeatures
from spacy_scripts.participants.learned.training import Gold, mention_examples

# Set on InScript's development stories.
_MIN_SCRIPTS = 4  # A shared feature must occur in this many scripts.
_MIN_LABELS = 3  # A kind of label gets its own column if there are this many of it.
_L2, _ITERATIONS = 50.0, 60


def shared_examples(labeler: Labeler, stories: Sequence[Gold]) -> tuple[list[str], list[Example]]:
    """One script's data for the shared classifier: its kinds of label, and its mentions."""
    features = MentionFeatures(labeler.hypernyms)
    return features.kinds, mention_examples(labeler, features, stories)


def train_shared(scripts: Sequence[tuple[list[str], list[Example]]]) -> Classifier:
    """The classifier that carries over to scripts that it has not seen."""
    counts = Counter(kind for kinds, _ in scripts for kind in kinds)
    names = [kind for kind, n in sorted(counts.items()) if n >= _MIN_LABELS and kind != "unknown"]
    groups = (examples for _, examples in scripts)
    shared = Classifier.blank([*names, "unknown"], groups, _MIN_SCRIPTS)
    batches = [shared.choices(examples, columns_of(shared, kinds)) for kinds, examples in scripts]
    shared.fit(batches, _L2, _ITERATIONS)
    return shared
