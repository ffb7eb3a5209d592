"""Classes of English verbs whose arguments the tree alone does not settle."""


def _class(lemmas: str) -> frozenset[str]:
    return frozenset(lemmas.split())


# Whatever follows "to" receives something.
GIVING = _class(
    """give hand offer serve pay tell explain sell lend loan say recommend suggest present owe
    describe mention feed read promise teach award grant donate"""
)
# "She referred it to a lawyer": even a person after "to" receives nothing.
RELATING = _class("apply attach attribute compare connect direct do link prefer refer relate")
# What follows "to" is a recipient if it is a person, and otherwise a place.
SENDING = _class("bring take send return pass deliver carry mail throw toss slide write issue show")
# "I asked him to go": the doer of the second verb is also the object of the first.
OBJECT_CONTROL = _class(
    """ask tell order invite allow remind beg urge persuade convince encourage advise instruct force
    warn teach permit signal direct help let watch see hear"""
)
# "I promised him to go": the subject goes, though there is an object.
SUBJECT_CONTROL = _class("promise offer vow threaten use take spend have find")
# "I thanked him for coming", "I kept him from going": the object comes or goes.
JUDGING = _class(
    """accuse admire applaud arrest berate blame charge chide cite commend compliment congratulate
    criticise criticize discipline fault fine fire forgive hate keep mock penalize praise prevent
    punish reprimand reward sack scold stop sue talk thank tip"""
)
# "I had my hair cut": what follows is done to the noun.
CAUSATIVE = _class("get have want keep need")
# These seldom stand alone, so in "I cut and ate the steak" the first shares the second's object.
TRANSITIVE = _class(
    """add bring buy carry check choose chop clean clear collect comb cook cut dry fetch fill find
    fold grab greet grill heat lift mix open order pack patch peel pour prepare print remove repair
    replace rinse scan seat select serve shampoo sign slice style take trim wash weigh wipe wrap"""
)
# These take no object, so "the table we sat" has no gap for one.
INTRANSITIVE = _class(
    "arrive be come dine fall go happen live look sit sleep stand stay talk wait walk work"
)
# Only people and firms do these, so their subject "they" is no tickets and no plates.
DELIBERATE = _class(
    """accept apologise assure blame book cancel care charge claim confirm decide deny email forget
    ignore inform know lie listen pay refund refuse think try understand want"""
)
SPEAKING = _class(
    """add admit agree announce answer apologize ask beg call complain continue cry declare demand
    exclaim explain insist joke laugh mumble murmur mutter offer promise protest remark repeat reply
    respond say shout sigh snap suggest tell warn whisper wonder yell"""
)
