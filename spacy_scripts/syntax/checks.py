"""What a Doc must have before our components can read it. spaCy does not enforce `requires`."""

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
    for attribute, (what, source) in _NEEDS.items():
        # Some is not enough: the attribute ruler gives pronouns their lemmas without a lemmatizer.
        values = doc.to_array([attribute, "IS_ALPHA"]).reshape(-1, 2)
        if (values[:, 1] > values[:, 0]).any():
            raise ScriptsError(
                f"'{component}' needs the Doc's {what}, which its words lack. Put it after {source} "
                "in a trained pipeline such as en_core_web_md, and do not disable or exclude "
                f"{source}."
            )
