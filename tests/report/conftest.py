import json

import pytest
import spacy
from spacy.tokens import Doc

SHOP = {
    "name": "shop",
    "protagonist": "buyer",
    "participants": {
        "buyer": {"words": ["buyer"]},
        "goods": {"words": ["apple", "pear"]},
        "cart": {"words": ["cart"]},
        "bill": {"words": ["bill"]},
    },
}


@pytest.fixture(scope="session")
def teller(tmp_path_factory):
    """Builds a function from ("push cart", ...) to the annotated Doc "I push the cart . ..."."""

    def build(**changes):
        path = tmp_path_factory.mktemp("script") / "script.yml"
        path.write_text(json.dumps(SHOP | changes), encoding="utf-8")
        nlp = spacy.blank("en")
        nlp.add_pipe("participant_labeler", config={"script": str(path), "method": "wordnet"})
        nlp.add_pipe("ple_extractor")

        def tell(*clauses, id=None):
            pairs = [clause.split(" ", 1) for clause in clauses]
            words = [word for verb, noun in pairs for word in ("I", verb, "the", noun, ".")]
            doc = Doc(
                nlp.vocab,
                words=words,
                lemmas=words,
                pos=["PRON", "VERB", "DET", "NOUN", "PUNCT"] * len(pairs),
                tags=["PRP", "VBD", "DT", "NN", "."] * len(pairs),
                deps=["nsubj", "ROOT", "det", "dobj", "punct"] * len(pairs),
                heads=[5 * n + head for n in range(len(pairs)) for head in (1, 1, 3, 1, 1)],
            )
            if id is not None:
                doc.user_data["id"] = id
            return nlp(doc)

        return tell

    return build


@pytest.fixture(scope="session")
def tell(teller):
    return teller()
