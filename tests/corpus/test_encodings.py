import pytest

from spacy_scripts import ScriptsError

WESTERN = ["We didn’t pay the bill.", "José brought the piña colada.", "She said “thanks” – twice…"]
CASES = [
    *((encoding, text) for encoding in ("cp1252", "mac_roman", "utf-16") for text in WESTERN),
    ("cp1251", "We ordered борщ and пельмени, and said спасибо."),
    ("koi8_r", "We ordered борщ and пельмени, and said спасибо."),
    ("shift_jis", "私たちはレストランで夕食を食べました。"),
]


@pytest.mark.parametrize("sentences", [0, 20_000])
@pytest.mark.parametrize(("encoding", "text"), CASES)
def test_the_encoding_is_found_wherever_it_first_shows(read, encoding, text, sentences):
    content = f'note,text\r\n,{"We sat down. " * sentences}\r\n"{text}",Hi.\r\n'
    assert read("a.csv", content.encode(encoding))[-1].columns == {"note": text}


@pytest.mark.filterwarnings("ignore:.*--encoding")
@pytest.mark.parametrize(
    "text",
    [
        "It cost £20.",
        "½ a pint",
        "I paid the bill. José",
        "café",
        "It was 30° outside.",
        "Wait… what?",
    ],
)
def test_excels_files_with_one_sign(read, text):
    assert read("a.csv", f"id,text\r\n1,{text}\r\n".encode("cp1252"))[0].text == text


def test_doubt_names_the_option(read, monkeypatch):
    def close_call(*encodings):
        guesses = [{"encoding": encoding, "confidence": 0.5} for encoding in encodings]
        monkeypatch.setattr("chardet.detect_all", lambda *_, **__: guesses)

    content = "id,text\r\n1,It was 30° outside.\r\n".encode("mac_roman")
    close_call("mac-roman", "cp1251")
    with pytest.raises(ScriptsError, match="several ways.*name its --encoding"):
        read("a.csv", content)
    close_call("cp1252", "mac-roman")
    with pytest.warns(UserWarning, match="'30¡' in cp1252.*'30°' in mac-roman.*--encoding"):
        read("a.csv", content)
