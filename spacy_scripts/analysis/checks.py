"""What a Doc must have before our components can read it. spaCy does not enforce `requires`."""

import numpy as np
from spacy.tokens import Doc

from ..errors import ScriptsError

_NEEDS = {
    "DEP": ("dependency parse", "'parser'"),
    "POS": ("parts of speech", "'tagger' and 'attribute_ruler'"),
    "LEMMA": ("lemmas", "'lemmatizer'"),
}


def require_english(lang: str, component: str) -> None:
    """Refuse any language but English."""
    if lang != "en":
        raise ScriptsError(
            f"'{component}' reads English only, and this pipeline's language is '{lang}'. "
            "Add it to an English pipeline, such as spacy.load('en_core_web_md')."
        )


def require_parse(doc: Doc, component: str) -> None:
    """Refuse a Doc that is not English, or lacks a parse, parts of speech or lemmas."""
    require_english(doc.lang_ or "en", component)  # A Doc on a bare Vocab has no language.
    # Some is not enough: the attribute ruler alone gives pronouns their lemmas.
    table = doc.to_array(["IS_ALPHA", *_NEEDS]).reshape(-1, 1 + len(_NEEDS))
    lacking = np.any(table[:, :1] > table[:, 1:], axis=0)
    for lacks, (what, source) in zip(lacking.flat, _NEEDS.values(), strict=True):
        if lacks:
            raise ScriptsError(
                f"'{component}' needs the Doc's {what}, which it lacks. Put it after {source} "
                "in a trained pipeline such as en_core_web_md, and do not disable or exclude "
                f"{source}."
            )
