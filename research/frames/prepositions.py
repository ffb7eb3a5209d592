"""Count which role each preposition marks after the verbs of each frame."""

from collections import Counter, defaultdict
from itertools import chain

import spacy
import typer

from research.corpora import framenet
from spacy_scripts import storage
from spacy_scripts.frames.prepositions import KIND, PATH

LEAST_USES = 3  # Set by judgement.


def main() -> None:
    """Write the commonest core role of each. Only a core role's phrase can become a subject."""
    vocab, lexicon = spacy.blank("en").vocab, framenet.load_lexicon()
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (tree, _), frames in chain(framenet.load("train", vocab), framenet.load_exemplars(vocab)):
        for found in frames:
            for name, start, *_ in found.roles if tree.pos[found.target[0]] == "VERB" else ():
                is_core, _ = lexicon.roles[found.frame][name]
                if is_core and tree.deps[start] == "prep" and tree.heads[start] == found.target[0]:
                    counts[found.frame, tree.words[start]][name] += 1
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for (frame, preposition), names in sorted(counts.items()):
        ((name, uses),) = names.most_common(1)
        if uses >= LEAST_USES:
            table[frame][preposition] = name
    storage.save(PATH, KIND, table, {})


if __name__ == "__main__":
    typer.run(main)
