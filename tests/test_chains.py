from typing import NamedTuple

from synthetic import random_chains

from spacy_scripts.chains import PLE, Argument, Chain, Event, decode, encode


def test_a_ple_is_an_event_that_its_key_rebuilds():
    event = PLE("pick", "customer", None, "waiter", "up")
    assert event == Event("pick", Argument("customer"), None, Argument("waiter"), "up")
    assert (str(event), PLE(*event.key)) == ("pick_up(customer, O, waiter)", event)


def test_chains_survive_encoding():
    seat = Event("sit", preps=(("at", Argument("table", 3, "tablé \ud83d")),), frame="Posture")
    for chain in [*random_chains(0), Chain("a", None, (seat,))]:
        assert repr(decode(Chain, encode(chain).encode())) == repr(chain)


def test_the_codec_follows_the_annotation_of_any_new_field():
    class Extended(NamedTuple):
        event: Event
        status: str = "happened"
        conjuncts: tuple[tuple[str, tuple[Argument, ...]], ...] = ()

    value = Extended(PLE("eat", "guest"), "wanted", (("dobj", (Argument("food"), Argument(None))),))
    assert repr(decode(Extended, encode(value))) == repr(value)
