import json

import pytest

from spacy_scripts.corpus.language import foreign_language

FOREIGN = {
    "Spanish": "Fuimos al restaurante y el camarero nos trajo la cuenta.",
    "French": "Nous avons attendu une heure et le serveur a oublié notre commande.",
    "German": "Das Essen war kalt und der Kellner war sehr unfreundlich.",
    "Dutch": "Het eten was koud en de ober was erg onbeleefd.",
    "Russian": "Мы заплатили по счёту и ушли из ресторана.",
    "Japanese": "私たちはレストランで夕食を食べました。",
}
ENGLISH = [
    "",
    "ok",
    "gr8 food thx",
    "Unbeatable sushi!",
    "wuz gud lol srsly da bomb yo",
    "me n da fam luv dis place fo sho dey got da best wingz",
    "pt c/o abd pain, n/v x3d, dx gastro, rx zofran, f/u prn",
    "Not Verified | Rio de Janeiro to London.",
    "spaghetti alla carbonara, tiramisu, espresso. perfetto",
    "Gnocchi al pesto, risotto ai funghi, vitello tonnato, panna cotta. Delicious!",
    "Dinner at 北京烤鸭店. Ate duck.",
    'The waiter said "Muchas gracias por su visita, vuelvan pronto" and we left him a tip.',
    "We paid\x07 the bill\ufffe and left\x85.",
]


@pytest.mark.parametrize("language", FOREIGN)
def test_another_language_is_listed_and_left_out(read, language):
    texts = ["We paid.", FOREIGN[language], FOREIGN[language].upper()]
    kept, *others = read("a.json", json.dumps(texts))
    assert kept.text == "We paid."
    assert [f"is in {language}," in skipped.cause for skipped in others] == [True, True]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("French", "Nous sommes allés au restaurant hier et le serveur nous a donné la carte."),
        ("French", "Le service est excellent, la table est propre et le menu change souvent."),
        ("Spanish", "El hotel es ideal, el personal es muy amable y la paella del bar es buena."),
        ("Dutch", "De service was top en het hotel had een prima bar met een mooi terras."),
    ],
)
def test_nouns_that_english_shares_do_not_hide_a_language(language, text):
    assert foreign_language(text) == language


@pytest.mark.parametrize("text", ENGLISH)
def test_terse_or_sloppy_english_is_kept(text):
    assert [foreign_language(form) for form in (text, text.upper(), text.lower())] == [None] * 3
