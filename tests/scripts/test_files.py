import random

import pytest

from spacy_scripts import ScriptsError
from spacy_scripts.scripts import Script, bundled_scripts, load_script

CLEAN = """name: café
protagonist: guest
participants:
  guest: {synsets: [customer.n.01]}
  waiter:
    synsets: [waiter.n.01]
    words: [server, no, 747]
"""


def load(tmp_path, data):
    path = tmp_path / "script.yml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return load_script(path)


def test_the_eleven_bundled_scripts_load_and_round_trip():
    scripts = [load_script(name) for name in bundled_scripts()]
    assert [script.name for script in scripts] == bundled_scripts() and len(scripts) == 11
    assert [Script.from_dict(script.to_dict()) for script in scripts] == scripts


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("[server, no, 747]", "server, no, 747"),
        CLEAN.replace("[waiter.n.01]", "waiter.n.01"),
        CLEAN.replace("protagonist", "Protagonist").replace("words", "Words"),
        CLEAN.replace("server", "“server”"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, data):
    script = load(tmp_path, data)
    assert script == load(tmp_path, CLEAN)
    assert script.participants["waiter"].words == ("server", "no", "747")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "waiter.n.01",
            "waitor.n.01",
            r"participants\.waiter\.synsets.*Did you mean 'waiter\.n\.01'",
        ),
        ("waiter.n.01", "waiter", r"Did you mean 'waiter\.n\.01'"),
        ("    synsets", "    synset", r"participants\.waiter: unknown key 'synset'.*'synsets'"),
        ("protagonist: guest", "protagonist: gest", "protagonist.*Did you mean 'guest'"),
        ("protagonist: guest", "protagonist: WAITER", "Did you mean 'waiter'"),
        ("participants", "participant", "Did you mean 'participants'"),
        ("{synsets: [customer.n.01]}", "", "participants.guest would match nothing"),
        ("  waiter:", "  guest:", "duplicate key"),
        ("  waiter:", "\twaiter:", "not valid YAML"),
        ("name: café", "name: café\nformat: 2", "Upgrade"),
        ("name: café", "name: !!python/object/apply:os.getcwd []", "has no 'name'"),
        ("server,", "server, customer.n.01,", "belongs under 'synsets'"),
    ],
)
def test_a_mistake_names_the_file_and_the_entry(tmp_path, old, new, message):
    with pytest.raises(ScriptsError, match=f"script.yml.*{message}"):
        load(tmp_path, CLEAN.replace(old, new))


def test_a_wrong_name_offers_the_nearest():
    with pytest.raises(ScriptsError, match="Did you mean 'restaurant'"):
        load_script("resturant")


def test_an_oversized_file_is_refused(tmp_path):
    with pytest.raises(ScriptsError, match="1 MB"):
        load(tmp_path, CLEAN + "#" * 1_000_000)


@pytest.mark.parametrize("key", ["format", "name"])
def test_aliases_that_multiply_are_refused(tmp_path, key):
    levels = [f"&a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    for value in f"[&a0 x, {', '.join(levels)}]", "&loop [*loop]":
        with pytest.raises(ScriptsError, match="script.yml is over 1 MB once its aliases"):
            load(tmp_path, f"{CLEAN}{key}: {value}\n")


def test_a_plain_alias_is_read(tmp_path):
    script = load(tmp_path, "name: a\nparticipants: {b: {words: &w [x]}, c: {words: *w}}")
    assert script.participants["c"].words == ("x",)


@pytest.mark.parametrize("null", ["null", "~", "NULL", ""])
def test_null_is_no_word(tmp_path, null):
    text = CLEAN.replace("[server, no, 747]", null).replace(": guest", f": {null}")
    script = load(tmp_path, f"{text}steps: {null}\ndomains: {null}\n")
    assert script.participants["waiter"].words == script.domains == ()
    assert (script.protagonist, script.steps) == (None, {})


def test_damaged_files_give_a_script_or_a_clear_error(tmp_path):
    rng, refused = random.Random(0), 0
    for _ in range(200):
        data = bytearray(CLEAN.encode())
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.choice(b"[]{}:,&*!?-#\n \t\x00\xff'\"|%<")
        try:
            assert load(tmp_path, bytes(data)).participants
        except ScriptsError as error:
            refused += "script.yml" in str(error)
    assert refused > 50


def test_an_accent_that_is_a_character_of_its_own_is_joined_to_its_letter(tmp_path):
    path = tmp_path / "a.yml"
    path.write_text("name: a\nparticipants: {cafe\u0301: {words: [cre\u0300me]}}", "utf-8")
    assert list(load_script(path).participants["café"].words) == ["crème"]
