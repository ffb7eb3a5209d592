"""Hand-built Docs, so that rule tests do not depend on a statistical parser."""

from spacy.lang.en import English
from spacy.tokens import Doc

from spacy_scripts.components.participant_labeler import ParticipantLabeler
from spacy_scripts.components.ple_extractor import PLEExtractor

NLP = English()
_POS = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "PRP": "PRON", "W": "PRON", "MD": "AUX"}
_POS |= {"DT": "DET", "IN": "ADP", "RP": "ADP", "JJ": "ADJ", "RB": "ADV", "CC": "CCONJ"}
_POS |= {"TO": "PART", "CD": "NUM", "_SP": "SPACE"}
_LABELERS = {}


def parse(spec):
    """A Doc from tokens written `word[=lemma]/TAG/dep/head`. A word that ends in ~ has no space."""
    words, lemmas, tags, deps, heads = [], [], [], [], []
    for token in spec.split(" "):
        form, tag, dep, head = token.rsplit("/", 3)
        word, _, lemma = form.partition("=")
        words.append(word)
        lemmas.append(lemma or word.rstrip("~").lower())
        tags.append(tag)
        deps.append(dep)
        heads.append(int(head))
    pos = [next((p for t, p in _POS.items() if tag.startswith(t)), "PUNCT") for tag in tags]
    pos = ["AUX" if lemma == "be" else p for lemma, p in zip(lemmas, pos, strict=True)]
    spaces = [not word.endswith("~") for word in words]
    words = [word.rstrip("~") for word in words]
    return Doc(NLP.vocab, words, spaces, lemmas=lemmas, tags=tags, pos=pos, deps=deps, heads=heads)


def annotate(doc, script="restaurant", method="wordnet"):
    if (script, method) not in _LABELERS:
        _LABELERS[script, method] = ParticipantLabeler(NLP, "x", script=script, method=method)
    return PLEExtractor(NLP, "y")(_LABELERS[script, method](doc))


def ples(doc):
    return [str(ple) for ple in doc._.ples]
