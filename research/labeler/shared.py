"""Training what all scripts share: the classifier of mentions, and the topics."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from spacy_scripts.participants.detection import Topics, content_words
from spacy_scripts.participants.labeler import Labeler
from spacy_scripts.participants.learned.classifier import Classifier, Example
from spacy_scripts.participants.learned.labeler import columns_of
from spacy_scripts.participants.learned.mention_features import MentionFeatures
from spacy_scripts.participants.learned.training import Gold, mention_examples

# Set on InScript's development stories.
_MIN_SCRIPTS = 4  # A shared feature must occur in this many scripts.
_MIN_LABELS = 3  # A kind of label gets its own column if there are this many of it.
_L2, _ITERATIONS = 50.0, 60
_MIN_SHARE = 0.02  # No word counts as rarer than one that this share of all stories has.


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


def learn_topics(gold: Mapping[str, Sequence[Gold]]) -> Topics:
    """The typical words of each script."""
    bags = {name: [content_words(story.analysis.tree) for story in gold[name]] for name in gold}
    seen = Counter(word for group in bags.values() for bag in group for word in bag)
    words = sorted(word for word, count in seen.items() if count > 1)
    total = sum(map(len, bags.values()))
    idf = np.log(total / np.array([*(seen[word] for word in words), _MIN_SHARE * total]))
    idf = idf.clip(max=idf[-1]).astype(np.float32)
    centroids = np.zeros((len(words) + 1, len(bags)), np.float32)
    topics = Topics({"words": words, "scripts": list(bags)}, {"idf": idf, "centroids": centroids})
    for column, group in enumerate(bags.values()):
        for bag in group:
            rows, weights = topics.tf_idf(bag)
            centroids[rows, column] += weights
    centroids[-1] = 0
    centroids /= np.linalg.norm(centroids, axis=0)
    return topics
