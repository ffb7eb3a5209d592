"""Shrink a pipeline's word vectors into the labeler's own: `python -m ... [en_core_web_lg]`."""

import numpy as np
import spacy
import typer

from spacy_scripts import storage
from spacy_scripts.participants.learned.vectors import KIND, PATH, SCALE, WIDTH
from spacy_scripts.wordnet import nouns

WORDS = 32_000


def main(pipeline: str = typer.Argument("en_core_web_lg")) -> None:
    """Keep the commonest lower-case words, on the first principal components of their vectors."""
    vocab = spacy.load(pipeline, enable=["tok2vec"]).vocab
    by_frequency = sorted(vocab.vectors.key2row, key=vocab.vectors.key2row.__getitem__)
    texts = (vocab.strings[key] for key in by_frequency)
    words = [w for w in texts if w.isalpha() and w.islower() and not _is_inflected(w)][:WORDS]
    vectors = _unit(np.array([vocab.get_vector(word) for word in words]))
    vectors -= vectors.mean(axis=0)
    components = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1][:, :WIDTH]
    table = np.rint(_unit(vectors @ components) * SCALE)
    arrays = {"vectors": np.vstack([np.zeros(WIDTH), table]).astype(np.int8)}
    storage.save(PATH, KIND, {"words": " ".join(words)}, arrays)


def _is_inflected(word: str) -> bool:
    """The labeler looks up lemmas, so plurals and past forms would only take room."""
    plural = bool(nouns().singulars(word)) and len(word) > 4
    return not nouns().senses(word) and (plural or word.endswith("ed") and len(word) > 6)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


if __name__ == "__main__":
    typer.run(main)
