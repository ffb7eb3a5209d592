"""`spacy_wordnet`, made fit to serialise."""

from spacy.tokens import Doc, Token

from .. import layers
from ..wordnet import domains

LAYER = "wordnet"


class WordnetSenses:
    """Gives `token._.wordnet` as spacy-wordnet does, but on demand, so nothing is stored.

    It also marks the Doc, which tells `participant_labeler` to use spacy-wordnet's senses.
    """

    def __init__(self) -> None:
        domains.library()
        Token.set_extension("wordnet", getter=domains.entry, force=True)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return WordnetSenses, ()  # Another process needs the extension too.

    def __call__(self, doc: Doc) -> Doc:
        layers.write(doc, LAYER, {})
        return doc


def has_run(doc: Doc) -> bool:
    """Whether this component or spacy-wordnet's own, which stores on each token, saw the Doc."""
    return ("._.", "wordnet", 0, None) in doc.user_data or bool(layers.read(doc, LAYER))
