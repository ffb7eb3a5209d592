"""Shrink a pipeline's word vectors into the labeler's own: `python -m ... [en_core_web_lg]`."""

import numpy as np
import spacy
import typer

from spacy_scripts import storage
from spacy_scripts.participants.learned.vectors import KIND, PATH, SCALE, WIDTH, unit
from spacy_scripts.wordnet import nouns
from spacy_scripts.wordnet.verbs import is_verb

WORDS = 32_000
_ANY_WORDS = 12_000  # Among rarer words, only WordNet's nouns and verbs are worth the room.


def main(pipeline: str = typer.Argument("en_core_web_lg")) -> None:
    """Keep the commonest lower-case words, on the first principal components of the vectors."""
    vocab = spacy.load(pipeline, enable=["tok2vec"]).vocab
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    # The keys are in order of frequency. The rows are in no order.
    common = [w for w in rows if w.isalpha() and w.islower() and not _is_inflected(w)]
    known = [w for w in common[_ANY_WORDS:] if nouns().senses(w) or is_verb(w)]
    words = (common[:_ANY_WORDS] + known)[:WORDS]
    # Saved labelers have weights for the components of this sample, so it must not change.
    sample = sorted(common, key=rows.__getitem__)[:WORDS]
    fitted, kept = (unit(np.array(list(map(vocab.get_vector, own)))) for own in (sample, words))
    mean = fitted.mean(axis=0)
    fitted -= mean
    components = np.linalg.eigh(fitted.T @ fitted).eigenvectors[:, ::-1][:, :WIDTH]
    table = np.rint(unit((kept - mean) @ components) * SCALE)
    arrays = {"vectors": np.vstack([np.zeros(WIDTH), table]).astype(np.int8)}
    storage.save(PATH, KIND, {"words": " ".join(words)}, arrays)


def _is_inflected(word: str) -> bool:
    """The labeler looks up lemmas, so plurals and past forms would only take room."""
    plural = bool(nouns().singulars(word)) and len(word) > 4
    return not nouns().senses(word) and (plural or word.endswith("ed") and len(word) > 6)


if __name__ == "__main__":
    typer.run(main)
