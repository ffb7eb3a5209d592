import pytest
from parses import annotate, parse, ples

ENGLISH = {
    "passive with agent": (
        "soup/NN/nsubjpass/2 was=be/VBD/auxpass/2 served=serve/VBN/ROOT/2 by/IN/agent/2 "
        "waiters=waiter/NNS/pobj/3",
        ["serve(waiter, food, O)"],
    ),
    "conjoined passives": (
        "We/PRP/nsubjpass/2 were=be/VBD/auxpass/2 seated=seat/VBN/ROOT/2 and/CC/cc/2 "
        "given=give/VBN/conj/2 menus=menu/NNS/dobj/4",
        ["seat(O, customer, O)", "give(O, menu, customer)"],
    ),
    "an active after a passive": (
        "We/PRP/nsubjpass/2 were=be/VBD/auxpass/2 seated=seat/VBN/ROOT/2 and/CC/cc/2 "
        "ordered=order/VBD/conj/2 wine/NN/dobj/4",
        ["seat(O, customer, O)", "order(customer, drink, O)"],
    ),
    "participle before its subject": (
        "Once/IN/mark/1 seated=seat/VBN/advcl/3 we/PRP/nsubj/3 ordered=order/VBD/ROOT/3",
        ["seat(O, customer, O)", "order(customer, O, O)"],
    ),
    "reduced relative": (
        "I/PRP/nsubj/1 ate=eat/VBD/ROOT/1 soup/NN/dobj/1 made=make/VBN/acl/2 by/IN/agent/3 "
        "cooks=cook/NNS/pobj/4",
        ["eat(customer, food, O)", "make(cook, food, O)"],
    ),
    "gap under a second verb": (
        "steak/NN/ROOT/0 I/PRP/nsubj/2 wanted=want/VBD/relcl/0 to/TO/aux/4 order/VB/xcomp/2",
        ["want(customer, O, O)", "order(customer, food, O)"],
    ),
    "stranded preposition": (
        "table/NN/ROOT/0 we/PRP/nsubj/2 ate=eat/VBD/relcl/0 at/IN/prep/2",
        ["eat(customer, O, O)"],
    ),
    "relative adverb": (
        "restaurant/NN/ROOT/0 where/RB/advmod/3 we/PRP/nsubj/3 ate=eat/VBD/relcl/0",
        ["eat(customer, O, O)"],
    ),
    "object under the inner verb": (
        "I/PRP/nsubj/1 asked=ask/VBD/ROOT/1 waiters=waiter/NNS/nsubj/4 to/TO/aux/4 go/VB/ccomp/1",
        ["ask(customer, waiter, O)", "go(waiter, O, O)"],
    ),
    "promise with an object": (
        "waiter/NN/nsubj/1 promised=promise/VBD/ROOT/1 us/PRP/dobj/1 to/TO/aux/4 hurry/VB/xcomp/1",
        ["promise(waiter, customer, O)", "hurry(waiter, O, O)"],
    ),
    "thanks for": (
        "I/PRP/nsubj/1 thanked=thank/VBD/ROOT/1 waiters=waiter/NNS/dobj/1 for/IN/prep/1 "
        "helping=help/VBG/pcomp/3",
        ["thank(customer, waiter, O)", "help(waiter, O, O)"],
    ),
    "a place is no recipient": (
        "waiter/NN/nsubj/1 brought=bring/VBD/ROOT/1 soup/NN/dobj/1 to/IN/prep/1 table/NN/pobj/3",
        ["bring(waiter, food, O)"],
    ),
    "a person is": (
        "waiter/NN/nsubj/1 brought=bring/VBD/ROOT/1 soup/NN/dobj/1 to/IN/prep/1 us/PRP/pobj/3",
        ["bring(waiter, food, customer)"],
    ),
    "shared object": (
        "I/PRP/nsubj/1 cut/VBD/ROOT/1 and/CC/cc/1 ate=eat/VBD/conj/1 steak/NN/dobj/3",
        ["cut(customer, food, O)", "eat(customer, food, O)"],
    ),
    "conjuncts with one label": (
        "I/PRP/nsubj/1 ate=eat/VBD/ROOT/1 soup/NN/dobj/1 and/CC/cc/2 steak/NN/conj/2",
        ["eat(customer, food, O)"],
    ),
    "have to": (
        "I/PRP/nsubj/1 had=have/VBD/ROOT/1 to/TO/aux/3 pay/VB/xcomp/1",
        ["pay(customer, O, O)"],
    ),
    "having something done": (
        "I/PRP/nsubj/1 got=get/VBD/ROOT/1 steak/NN/nsubj/3 cooked=cook/VBN/ccomp/1",
        ["get(customer, O, O)", "cook(O, food, O)"],
    ),
    "an empty it": (
        "soup/NN/ROOT/0 it/PRP/nsubj/2 is=be/VBZ/ROOT/2 best/JJ/acomp/2 to/TO/aux/5 pay/VB/xcomp/2 "
        "bills=bill/NNS/dobj/5",
        ["pay(O, bill, O)"],
    ),
    "being finished": (
        "I/PRP/nsubjpass/2 was=be/VBD/auxpass/2 finished=finish/VBN/ROOT/2",
        ["finish(customer, O, O)"],
    ),
    "gap under a verb of thought": (
        "soup/NN/ROOT/0 I/PRP/nsubj/2 thought=think/VBD/relcl/0 we/PRP/nsubj/4 "
        "ordered=order/VBD/ccomp/2",
        ["think(customer, O, O)", "order(customer, food, O)"],
    ),
    "trouble doing": (
        "I/PRP/nsubj/1 had=have/VBD/ROOT/1 trouble/NN/dobj/1 finding=find/VBG/acl/2 "
        "table/NN/dobj/3",
        ["have(customer, O, O)", "find(customer, table, O)"],
    ),
    "a past form tagged as an adjective": (
        "I/PRP/nsubj/1 was=be/VBD/ROOT/1 full/JJ/acomp/1 and/CC/cc/1 paid/JJ/conj/1",
        ["pay(customer, O, O)"],
    ),
    "a quantity": (
        "I/PRP/nsubj/1 tipped=tip/VBD/ROOT/1 one/CD/dobj/1 of/IN/prep/2 waiters=waiter/NNS/pobj/3",
        ["tip(customer, waiter, O)"],
    ),
    "a line break as a head": (
        "I/PRP/nsubj/1 ate=eat/VBD/ROOT/1 hot/JJ/amod/3 \n/_SP/dep/4 dogs=dog/NNS/dobj/1",
        ["eat(customer, food, O)"],
    ),
}
UNIVERSAL = {
    "two objects": (
        "waiter/NN/nsubj/1 brought=bring/VBD/root/1 us/PRP/iobj/1 water/NN/obj/1",
        ["bring(waiter, drink, customer)"],
    ),
    "passive": (
        "soup/NN/nsubj:pass/2 was=be/VBD/aux:pass/2 served=serve/VBN/root/2 by/IN/case/4 "
        "waiters=waiter/NNS/obl:agent/2",
        ["serve(waiter, food, O)"],
    ),
    "recipient": (
        "waiter/NN/nsubj/1 handed=hand/VBD/root/1 menus=menu/NNS/obj/1 to/IN/case/4 me/PRP/obl/1",
        ["hand(waiter, menu, customer)"],
    ),
    "copula": (
        "chef/NN/nsubj/2 was=be/VBD/cop/2 angry/JJ/root/2 and/CC/cc/4 left=leave/VBD/conj/2",
        ["leave(cook, O, O)"],
    ),
    "relative and particle": (
        "plate/NN/root/0 that/WDT/obj/3 I/PRP/nsubj/3 picked=pick/VBD/acl:relcl/0 "
        "up/RP/compound:prt/3",
        ["pick_up(customer, tableware, O)"],
    ),
    "container": (
        "I/PRP/nsubj/1 drank=drink/VBD/root/1 glass/NN/obj/1 of/IN/case/4 wine/NN/nmod/2",
        ["drink(customer, drink, O)"],
    ),
    "control": (
        "I/PRP/nsubj/1 asked=ask/VBD/root/1 waiters=waiter/NNS/iobj/1 to/TO/mark/4 go/VB/xcomp/1",
        ["ask(customer, waiter, O)", "go(waiter, O, O)"],
    ),
    "participial clause": (
        "After/IN/mark/1 paying=pay/VBG/advcl/3 we/PRP/nsubj/3 left=leave/VBD/root/3",
        ["pay(customer, O, O)", "leave(customer, O, O)"],
    ),
}
CASES = {**ENGLISH, **{f"UD {name}": case for name, case in UNIVERSAL.items()}}


@pytest.mark.parametrize(("spec", "expected"), CASES.values(), ids=CASES)
def test_construction(spec, expected):
    assert ples(annotate(parse(spec))) == expected


def test_a_ple_points_back_to_its_words():
    doc = annotate(
        parse(
            "The/DT/det/1 waiter/NN/nsubj/3 never/RB/neg/3 put/VBD/ROOT/3 down/RP/prt/3 "
            "our/PRP$/poss/6 soup/NN/dobj/3 on/IN/prep/3 tables=table/NNS/pobj/7"
        )
    )
    (ple,) = doc._.ples
    assert (ple.verb, ple.particle, ple.negated, ple.token.i) == ("put", "down", True, 3)
    assert (ple.subj, ple.dobj, ple.iobj) == ("waiter", "food", None)
    assert [span and span.text for span in ple.mentions.values()] == [
        "The waiter",
        "our soup",
        None,
    ]
    assert [(p.prep, p.participant, p.mention.text) for p in ple.preps] == [
        ("on", "table", "tables")
    ]
    assert ple.surprisal is None and ple.frame is None


@pytest.mark.parametrize(
    ("spec", "negated"),
    [
        (
            "I/PRP/nsubj/3 did=do/MD/aux/3 not/RB/neg/3 eat/VB/ROOT/3 or/CC/cc/3 pay/VB/conj/3",
            [1, 1],
        ),
        (
            "I/PRP/nsubj/3 did=do/MD/aux/3 not/RB/neg/3 eat/VB/ROOT/3 but/CC/cc/3 paid/VBD/conj/3",
            [1, 0],
        ),
        ("I/PRP/nsubj/1 left/VBD/ROOT/1 without/IN/prep/1 paying=pay/VBG/pcomp/2", [0, 1]),
    ],
)
def test_negation_reaches_the_verbs_it_governs(spec, negated):
    assert [ple.negated for ple in annotate(parse(spec))._.ples] == negated
