"""Compile the log-linear frame parser's word table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import spacy
from nltk.corpus import brown, gutenberg, webtext, wordnet
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from spacy_scripts import storage
from spacy_scripts.frames.loglinear.words import KIND, PATH, RELATIONS

_CLUSTERS = (64, 400, 2000)
_COMMON_WORDS = 20_000
_PARTS_OF_SPEECH = {"n": "n", "v": "v", "a": "a", "r": "adv"}


def wordnet_graph() -> storage.Arrays:
    """Each entry's senses and each synset's edges. Phrasal nouns, mostly names, are left out."""
    synsets = list(wordnet.all_synsets())
    number = {synset: index for index, synset in enumerate(synsets)}
    senses = {
        f"{name.replace('_', ' ')}.{suffix}": [
            number[synset]
            for synset in dict.fromkeys(x.synset() for x in wordnet.lemmas(name, pos))
        ]
        for pos, suffix in _PARTS_OF_SPEECH.items()
        for name in wordnet.all_lemma_names(pos)
        if pos != "n" or "_" not in name
    }
    entries = sorted(senses)
    edges = [
        sorted(
            {(kind, number[end]) for kind, name in enumerate(RELATIONS) for end in _ends(s, name)}
        )
        for s in synsets
    ]
    return {
        "entries": _text(entries),
        "sense_counts": np.array([len(senses[entry]) for entry in entries], np.uint8),
        "senses": np.array([synset for entry in entries for synset in senses[entry]], np.int32),
        "edge_counts": np.array([len(some) for some in edges], np.uint16),
        "edge_kinds": np.array([kind for some in edges for kind, _ in some], np.uint8),
        "edge_ends": np.array([end for some in edges for _, end in some], np.int32),
    }


def _ends(synset: Any, relation: str) -> list[Any]:
    if hasattr(synset, relation):
        return getattr(synset, relation)()
    return [end.synset() for lemma in synset.lemmas() for end in getattr(lemma, relation)()]


def unlabelled_sentences() -> Iterator[list[str]]:
    """The lower-case words of each sentence of NLTK's Brown, Gutenberg and web text corpora."""
    untagged = re.sub(r"/\S+", "", brown.raw())
    for text in (untagged, gutenberg.raw(), webtext.raw()):
        for sentence in re.split(r"[.?!]\s", text.lower()):
            yield re.findall(r"[a-z]+", sentence)


def clusters() -> storage.Arrays:
    """K-means over `en_core_web_lg`'s vectors, which were learnt from unlabelled text."""
    vocab = spacy.load("en_core_web_lg").vocab
    counts = Counter(word for sentence in unlabelled_sentences() for word in sentence)
    ranked = [*dict(counts.most_common()), *sorted(filter(str.isalpha, wordnet.all_lemma_names()))]
    known = [word for word in dict.fromkeys(ranked) if vocab.has_vector(word)]
    points = normalize([vocab.get_vector(word) for word in known])
    points = normalize(PCA(100, random_state=0).fit_transform(points))
    # Only the common words shape the clusters, or most would be of rare names.
    labels = [
        KMeans(size, init="random", n_init=1, max_iter=20, random_state=0)
        .fit(points[:_COMMON_WORDS])
        .predict(points)
        for size in _CLUSTERS
    ]
    return {"clustered": _text(known), "clusters": np.array(labels, np.uint16).T + 1}


def _text(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


if __name__ == "__main__":
    storage.save(PATH, KIND, {}, wordnet_graph() | clusters())
