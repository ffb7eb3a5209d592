"""Status, states, event nouns and dropped subjects, by rule, on hand-built parses."""

import pytest
from parses import annotate, parse, ples

STATUS = {
    "plain": ("we/PRP/nsubj/1 paid=pay/VBD/ROOT/1", ["happened"]),
    "not only": (
        "we/PRP/nsubj/3 not/RB/neg/3 only/RB/advmod/3 paid=pay/VBD/ROOT/3",
        ["happened"],
    ),
    "neither nor": (
        "we/PRP/nsubj/2 neither/CC/preconj/2 ate=eat/VBD/ROOT/2 nor/CC/cc/2 paid=pay/VBD/conj/2",
        ["negated", "negated"],
    ),
    "nobody": ("Nobody/NN/nsubj/1 brought=bring/VBD/ROOT/1 bill/NN/dobj/1", ["negated"]),
    "no waiter": ("No/DT/det/1 waiter/NN/nsubj/2 came=come/VBD/ROOT/2", ["negated"]),
    "no object": ("we/PRP/nsubj/1 got=get/VBD/ROOT/1 no/DT/det/3 soup/NN/dobj/1", ["negated"]),
    "refuse": (
        "waiter/NN/nsubj/1 refused=refuse/VBD/ROOT/1 to/TO/aux/3 refund/VB/xcomp/1",
        ["happened", "failed"],
    ),
    "never fail": (
        "chef/NN/nsubj/2 never/RB/neg/2 fails=fail/VBZ/ROOT/2 to/TO/aux/4 please/VB/xcomp/2",
        ["negated", "happened"],
    ),
    "manage": (
        "we/PRP/nsubj/1 managed=manage/VBD/ROOT/1 to/TO/aux/3 pay/VB/xcomp/1",
        ["happened", "happened"],
    ),
    "not manage": (
        "we/PRP/nsubj/3 did=do/MD/aux/3 not/RB/neg/3 manage/VB/ROOT/3 to/TO/aux/5 pay/VB/xcomp/3",
        ["negated", "negated"],
    ),
    "unable": (
        "we/PRP/nsubj/1 were=be/VBD/ROOT/1 unable/JJ/acomp/1 to/TO/aux/4 pay/VB/xcomp/2",
        ["negated"],
    ),
    "almost": ("we/PRP/nsubj/2 almost/RB/advmod/2 left=leave/VBD/ROOT/2", ["failed"]),
    "want": (
        "we/PRP/nsubj/1 wanted=want/VBD/ROOT/1 to/TO/aux/3 eat/VB/xcomp/1 and/CC/cc/3 "
        "pay/VB/conj/3",
        ["happened", "wanted", "wanted"],
    ),
    "would have": (
        "we/PRP/nsubj/3 would/MD/aux/3 have/VB/aux/3 paid=pay/VBN/ROOT/3",
        ["hypothetical"],
    ),
    "could see": ("we/PRP/nsubj/2 could/MD/aux/2 see/VB/ROOT/2 chef/NN/dobj/2", ["happened"]),
    "if": (
        "If/IN/mark/2 we/PRP/nsubj/2 return/VBP/advcl/5 we/PRP/nsubj/5 will/MD/aux/5 "
        "book/VB/ROOT/5",
        ["hypothetical", "future"],
    ),
    "question": ("Did=do/VBD/aux/2 we/PRP/nsubj/2 pay/VB/ROOT/2 ?/./punct/2", ["hypothetical"]),
    "how": (
        "How/WRB/advmod/3 did=do/VBD/aux/3 we/PRP/nsubj/3 pay/VB/ROOT/3 ?/./punct/3",
        ["happened"],
    ),
    "nothing but": (
        "we/PRP/nsubj/1 ate=eat/VBD/ROOT/1 nothing/NN/dobj/1 but/IN/prep/2 soup/NN/pobj/3",
        ["happened"],
    ),
    "advice": ("Try/VB/ROOT/0 soup/NN/dobj/0", ["hypothetical"]),
    "going to": (
        "we/PRP/nsubj/2 are=be/VBP/aux/2 going=go/VBG/ROOT/2 to/TO/aux/4 pay/VB/xcomp/2",
        ["future"],
    ),
    "went to": (
        "we/PRP/nsubj/1 went=go/VBD/ROOT/1 to/TO/aux/3 pay/VB/advcl/1",
        ["happened", "happened"],
    ),
}


@pytest.mark.parametrize(("spec", "expected"), STATUS.values(), ids=STATUS)
def test_status(spec, expected):
    found = annotate(parse(spec))._.ples
    assert [ple.status for ple in found] == expected
    assert [ple.happened for ple in found] == [status == "happened" for status in expected]


VERBLESS = {
    "predicative": (
        "soup/NN/nsubj/1 was=be/VBD/ROOT/1 cold/JJ/acomp/1 and/CC/cc/2 salty/JJ/conj/2",
        [("cold(food)", "state", "happened"), ("salty(food)", "state", "happened")],
    ),
    "negated, then contrasted": (
        "soup/NN/nsubj/1 was=be/VBD/ROOT/1 not/RB/neg/1 hot/JJ/acomp/1 but/CC/cc/3 good/JJ/conj/3",
        [("hot(food)", "state", "negated"), ("good(food)", "state", "happened")],
    ),
    "attributive": (
        "rude/JJ/amod/1 waiter/NN/ROOT/1 and/CC/cc/1 other/JJ/amod/4 cook/NN/conj/1",
        [("rude(waiter)", "state", "happened")],
    ),
    "hyphenated": (
        "waiter/NN/nsubj/1 was=be/VBD/ROOT/1 non~/AFX/dep/4 -~/HYPH/punct/4 existent/JJ/acomp/1",
        [("non-existent(waiter)", "state", "happened")],
    ),
    "noun": (
        "the/DT/det/1 arrival/NN/ROOT/1 of/IN/prep/1 food/NN/pobj/2",
        [("arrival(food)", "noun", "happened")],
    ),
    "noun asked for": (
        "I/PRP/nsubj/1 asked=ask/VBD/ROOT/1 for/IN/prep/1 a/DT/det/4 refund/NN/pobj/2",
        [("ask(customer, O, O)", "verb", "happened"), ("refund(O)", "noun", "wanted")],
    ),
    "noun not got": (
        "I/PRP/nsubj/2 never/RB/neg/2 got=get/VBD/ROOT/2 my/PRP$/poss/4 refund/NN/dobj/2",
        [("get(customer, payment, O)", "verb", "negated"), ("refund(customer)", "noun", "negated")],
    ),
    "noun taken for granted": (
        "I/PRP/nsubj/2 never/RB/neg/2 minded=mind/VBD/ROOT/2 the/DT/det/4 delay/NN/dobj/2",
        [("mind(customer, O, O)", "verb", "negated"), ("delay(O)", "noun", "happened")],
    ),
    "noun that a wound required": (
        "burns=burn/NNS/nsubj/1 required=require/VBD/ROOT/1 hospitalization/NN/dobj/1",
        [
            ("burn(O)", "noun", "happened"),
            ("require(O, O, O)", "verb", "happened"),
            ("hospitalization(O)", "noun", "happened"),
        ],
    ),
    "noun still required": (
        "rules=rule/NNS/nsubj/1 require/VBP/ROOT/1 inspection/NN/dobj/1",
        [("require(O, O, O)", "verb", "happened"), ("inspection(O)", "noun", "wanted")],
    ),
    "noun that a rule required": (
        "policy/NN/nsubj/1 required=require/VBD/ROOT/1 inspection/NN/dobj/1",
        [("require(O, O, O)", "verb", "happened"), ("inspection(O)", "noun", "wanted")],
    ),
    "noun not needed": (
        "I/PRP/nsubj/2 never/RB/neg/2 needed=need/VBD/ROOT/2 treatment/NN/dobj/2",
        [("need(customer, O, O)", "verb", "negated"), ("treatment(O)", "noun", "negated")],
    ),
    "a method and a place are no events": (
        "procedure/NN/ROOT/0 at/IN/prep/0 residence/NN/pobj/1",
        [],
    ),
    "a noun in an idiom": (
        "I/PRP/nsubj/1 paid=pay/VBD/ROOT/1 in/IN/prep/1 advance/NN/pobj/2",
        [("pay(customer, O, O)", "verb", "happened")],
    ),
    "a noun that the text uses for a thing": (
        "I/PRP/nsubj/1 lowered=lower/VBD/ROOT/1 the/DT/det/3 lift/NN/dobj/1 "
        "the/DT/det/5 lift/NN/nsubj/6 stopped=stop/VBD/ROOT/6",
        [("lower(customer, O, O)", "verb", "happened"), ("stop(O, O, O)", "verb", "happened")],
    ),
    "the same noun for an event": (
        "the/DT/det/1 lift/NN/nsubj/2 began=begin/VBD/ROOT/2",
        [("lift(O)", "noun", "happened"), ("begin(O, O, O)", "verb", "happened")],
    ),
    "verb with no participant": (
        "music/NN/nsubj/1 stopped=stop/VBD/ROOT/1",
        [("stop(O, O, O)", "verb", "happened")],
    ),
}


@pytest.mark.parametrize(("spec", "expected"), VERBLESS.values(), ids=VERBLESS)
def test_events_of_all_kinds(spec, expected):
    doc = annotate(parse(spec))
    assert [(str(event), event.kind, event.status) for event in doc._.events] == expected
    assert doc._.ples == [e for e in doc._.events if e.kind == "verb" and any(e.event.labels)]


def test_an_event_noun_can_be_a_step():
    doc = annotate(parse("the/DT/det/1 arrival/NN/ROOT/1 of/IN/prep/1 food/NN/pobj/2"))
    assert [event.event_type for event in doc._.events] == ["serve_food"]


WHO = {
    "dropped narrator": (
        "Ordered=order/VBD/ROOT/0 fish/NN/dobj/0 and/CC/cc/0 left=leave/VBD/conj/0",
        ["order(customer, food, O)", "leave(customer, O, O)"],
    ),
    "dropped passive subject": (
        "Was=be/VBD/auxpass/1 given=give/VBN/ROOT/1 soup/NN/dobj/1",
        ["give(O, food, customer)"],
    ),
    "the one just spoken of": (
        "waiter/NN/nsubj/1 came=come/VBD/ROOT/1 Brought=bring/VBD/ROOT/2 us/PRP/dative/2 "
        "soup/NN/dobj/2",
        ["come(waiter, O, O)", "bring(waiter, food, customer)"],
    ),
    "an imperative": ("Try/VB/ROOT/0 soup/NN/dobj/0", ["try(O, food, O)"]),
    "a narrator who serves": (
        "I/PRP/nsubj/1 work/VBP/ROOT/1 as/IN/prep/1 waiter/NN/pobj/2 I/PRP/nsubj/5 "
        "served=serve/VBD/ROOT/5 guests=guest/NNS/dobj/5",
        ["work(waiter, O, O)", "serve(waiter, customer, O)"],
    ),
    "they for the staff": (
        "I/PRP/nsubj/1 sat=sit/VBD/ROOT/1 They/PRP/nsubj/3 forgot=forget/VBD/ROOT/3 me/PRP/dobj/3",
        ["sit(customer, O, O)", "forget(waiter, customer, O)"],
    ),
    "you for the staff": (
        "Dear/JJ/amod/1 manager/NN/npadvmod/4 ,/,/punct/4 you/PRP/nsubj/4 "
        "ignored=ignore/VBD/ROOT/4 us/PRP/dobj/4",
        ["ignore(manager, customer, O)"],
    ),
    "speech with no marks": (
        "Waiter/NN/dep/3 :/:/punct/3 I/PRP/nsubj/3 dropped=drop/VBD/ROOT/3 soup/NN/dobj/3 "
        "././punct/3",
        ["drop(waiter, food, O)"],
    ),
    "an epithet": (
        "chef/NN/nsubj/1 came=come/VBD/ROOT/1 The/DT/det/3 man/NN/nsubj/4 baked=bake/VBD/ROOT/4",
        ["come(cook, O, O)", "bake(cook, O, O)"],
    ),
    "an empty it": (
        "cake/NN/nsubj/1 came=come/VBD/ROOT/1 It/PRP/nsubj/3 got=get/VBD/ROOT/3 late/JJ/acomp/3",
        ["come(food, O, O)"],
    ),
    "a new verb of sending": (
        "chef/NN/nsubj/1 texted=text/VBD/ROOT/1 bill/NN/dobj/1 to/IN/prep/1 me/PRP/pobj/3",
        ["text(cook, bill, customer)"],
    ),
}


@pytest.mark.parametrize(("spec", "expected"), WHO.values(), ids=WHO)
def test_who_takes_part(spec, expected):
    assert ples(annotate(parse(spec))) == expected


def test_an_unsaid_narrator_has_no_mention():
    (ple,) = annotate(parse("Ordered=order/VBD/ROOT/0 fish/NN/dobj/0"))._.ples
    assert (ple.subj, ple.mentions["subj"], ple.event.subj.label) == ("customer", None, "customer")


def test_numbered_people_are_people_and_are_kept_apart():
    def employee(number, at):
        return f"Waiter/NNP/compound/{at + 2} #~/SYM/nmod/{at + 2} {number}/CD/nsubj/{at + 3}"

    spec = " ".join(
        f"{employee(n, 4 * i)} fell=fall/VBD/ROOT/{4 * i + 3}" for i, n in enumerate("121")
    )
    doc = annotate(parse(spec))
    assert ples(doc) == ["fall(waiter, O, O)"] * 3
    assert [[span.text for span in cluster.mentions] for cluster in doc._.clusters] == [
        ["Waiter #1", "Waiter #1"],
        ["Waiter #2"],
    ]


def test_every_conjunct_can_be_read():
    spec = "I/PRP/nsubj/1 had=have/VBD/ROOT/1 soup/NN/dobj/1 wine/NN/conj/2 steak/NN/conj/3"
    found = [[span.text for span in ple.conjuncts["dobj"]] for ple in annotate(parse(spec))._.ples]
    assert found == [["soup", "steak"], ["wine"]]


def test_no_reaches_across_or_but_not_across_and():
    for joint, status in (("or", "negated"), ("and", "happened")):
        doc = annotate(
            parse(f"no/DT/det/1 water/NN/ROOT/1 {joint}/CC/cc/1 rude/JJ/amod/4 waiter/NN/conj/1")
        )
        assert [event.status for event in doc._.events if event.verb == "rude"] == [status]


def test_an_adjective_within_a_term_is_no_state():
    doc = annotate(parse("hot/JJ/amod/1 dog/NN/ROOT/1 and/CC/cc/1 hot/JJ/amod/4 soup/NN/conj/1"))
    assert [event.token.i for event in doc._.events] == [3]


def test_away_after_an_object_is_a_particle():
    doc = annotate(parse("waiter/NN/nsubj/1 took=take/VBD/ROOT/1 soup/NN/dobj/1 away/RB/advmod/1"))
    assert [str(ple) for ple in doc._.ples] == ["take_away(waiter, food, O)"]


def test_a_distance_is_no_object():
    spec = "waiter/NN/nsubj/1 fell=fall/VBD/ROOT/1 8/CD/nummod/3 feet=foot/NNS/dobj/1"
    (ple,) = annotate(parse(spec))._.ples
    assert ple.mentions["dobj"] is None


def test_a_named_building_is_no_recipient():
    spec = (
        "we/PRP/nsubj/1 took=take/VBD/ROOT/1 soup/NN/dobj/1 to/IN/prep/1 "
        "Highland/NNP/compound/5 Hospital/NNP/pobj/3"
    )
    (ple,) = annotate(parse(spec))._.ples
    assert ple.mentions["iobj"] is None and ple.preps[0].mention.text == "Highland Hospital"


def test_a_comparative_is_not_its_base():
    doc = annotate(parse("better=good/JJR/amod/1 soup/NN/ROOT/1"))
    assert [str(event) for event in doc._.events] == ["better(food)"]
